# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Writes the evidence of a job and evaluates it, once for the check_* tasks and the report."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.action import Result, WorkspaceAction
from ..plugin_utils.ansible_adapter.finishing import finished_evidence, save_findings


class ActionModule(WorkspaceAction):
    def perform(self) -> Result:
        self.workspace.publish(evidence := finished_evidence(self.workspace))
        if evidence.KIND == "preflight":  # the other jobs have a single task that evaluates the evidence
            save_findings(self.workspace)
        return {}
