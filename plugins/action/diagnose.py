# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Finds the cause of a failed install."""

from __future__ import annotations

from glob import escape

from ..plugin_utils.ansible_adapter.action import Result
from ..plugin_utils.ansible_adapter.module_action import ModuleAction
from ..plugin_utils.ansible_adapter.task_host import TaskHost
from ..plugin_utils.checks.diagnosis.conclusion import diagnose
from ..plugin_utils.collect.install_secrets import learn_install_secrets
from ..plugin_utils.errors import InputError
from ..plugin_utils.evidence.document import DiagnosisEvidence
from ..plugin_utils.jobs.diagnose import logs_evidence, read_logs, require_input
from ..plugin_utils.model.diagnosis import Case
from ..plugin_utils.model.finding import Finding
from ..plugin_utils.model.stage import stage
from ..plugin_utils.options import Options
from ..plugin_utils.readers.installer.state import LOG_FILE
from ..plugin_utils.report.verdict import failure_summary


class ActionModule(ModuleAction):
    failure = staticmethod(failure_summary)
    reads_all_hosts = True

    def evaluate(self) -> tuple[list[Finding], Result]:
        if not isinstance(evidence := self.evidence(), DiagnosisEvidence):
            raise InputError(f"{self.options.evidence} is the evidence of a preflight run, and has no logs")
        case = Case(evidence)
        return diagnose(case, self.options.skip), {"stage": stage(case)}

    def collect(self) -> DiagnosisEvidence:
        options, is_local = self.options, self._connection.transport == "local"
        reader = read_logs(options if is_local else Options(output=options.output))
        if not is_local and (options.logs or options.install_dir):
            host = TaskHost(self, self.task_vars, self.host)
            folders = [escape(host.path(options.install_dir))] if options.install_dir else []
            learn_install_secrets(host, folders)
            reader.read_remote(host, [*options.logs, *(f"{folder}/{LOG_FILE}" for folder in folders)])
        require_input(reader, has_site=False)
        return logs_evidence(reader)
