"""Writes the evidence of a job and evaluates it, once for the check_* tasks and the report."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.action import Result, TaskVars, WorkspaceAction
from ..plugin_utils.ansible_adapter.finished_evidence import finished_evidence
from ..plugin_utils.ansible_adapter.saved_findings import save_findings
from ..plugin_utils.collect.workspace import Workspace


class ActionModule(WorkspaceAction):
    def perform(self, workspace: Workspace, task_vars: TaskVars) -> Result:
        workspace.publish(evidence := finished_evidence(workspace))
        if evidence.KIND == "preflight":  # the other jobs have a single task that evaluates the evidence
            save_findings(workspace)
        return {}
