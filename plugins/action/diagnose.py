"""Finds the cause of a failed install."""

from __future__ import annotations

from glob import escape
from typing import Any

from ..plugin_utils.ansible_adapter.action import ModuleAction
from ..plugin_utils.ansible_adapter.run_secrets import learn_secrets
from ..plugin_utils.ansible_adapter.task_host import TaskHost
from ..plugin_utils.checks.diagnosis.conclusion import diagnose
from ..plugin_utils.collect.install_secrets import learn_install_secrets
from ..plugin_utils.errors import InputError, ProbeFailed
from ..plugin_utils.evidence.document import DiagnosisEvidence, Evidence
from ..plugin_utils.evidence.storage import load_evidence, with_secrets_hidden
from ..plugin_utils.jobs.diagnose import logs_evidence, read_logs, require_input
from ..plugin_utils.model.diagnosis import Case
from ..plugin_utils.model.stage import stage
from ..plugin_utils.option_values import user_path
from ..plugin_utils.options import Options
from ..plugin_utils.readers.installer.state import LOG_FILE
from ..plugin_utils.report.verdict import failure_summary


class ActionModule(ModuleAction):
    def perform(self, options: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        try:
            evidence = (
                load_evidence(user_path(options["evidence"]))
                if options["evidence"]
                else self._collect(options, task_vars)
            )
        except ProbeFailed as failure:
            return {"unreachable": True, "msg": str(failure), "findings": []}
        if not isinstance(evidence, DiagnosisEvidence):
            raise InputError(f"{options['evidence']} is the evidence of a preflight run, and has no logs")
        case = Case(evidence)
        findings = diagnose(case, options["skip"])
        summary = failure_summary(findings, options["fail_on"])
        result = {"findings": [finding.as_data() for finding in findings], "stage": stage(case)}
        return {**result, "failed": True, "msg": summary} if summary else result

    def _collect(self, options: dict[str, Any], task_vars: dict[str, Any]) -> Evidence:
        learn_secrets(self, options, task_vars)
        is_local = self._connection.transport == "local"
        reader = read_logs(Options.of(options if is_local else {"output": options["output"]}))
        paths = [
            *options["logs"],
            *([f"{escape(options['install_dir'])}/{LOG_FILE}"] if options["install_dir"] else []),
        ]
        if paths and not is_local:
            host = TaskHost(self, task_vars, str(self._task.delegate_to or task_vars["inventory_hostname"]))
            learn_install_secrets(host, [escape(host.path(options["install_dir"]))] if options["install_dir"] else [])
            reader.read_remote(host, paths)
        require_input(reader, has_site=False)
        return with_secrets_hidden(logs_evidence(reader))
