# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Writes the evidence of an install, with that of the job that followed the installer."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.action import Result, WorkspaceAction
from ..plugin_utils.ansible_adapter.finishing import finished_evidence
from ..plugin_utils.ansible_adapter.live import warn
from ..plugin_utils.collect.workspace import Workspace
from ..plugin_utils.evidence.document import InstallEvidence
from ..plugin_utils.jobs.install import add_phase, hide_new_secrets, next_job
from ..plugin_utils.readers.known_secrets import KNOWN_SECRETS


class ActionModule(WorkspaceAction):
    def perform(self) -> Result:
        evidence, known_before = self.workspace.evidence_as(InstallEvidence), list(KNOWN_SECRETS.values)
        latest = Workspace(self._task.args["latest"])  # the report task reads this one
        if next_job(evidence.install.run):
            latest.recall_secrets()  # it may have read those of the vantage host
            add_phase(evidence, finished_evidence(latest))
            hide_new_secrets(evidence.install.run, known_before, warn)
        latest.publish(evidence)
        return {}
