"""The base of the actions that the roles run once for each host."""

from __future__ import annotations

from ..collect.workspace import Workspace
from .action import Result, TaskVars, WorkspaceAction
from .old_become import honour_old_become


class HostAction(WorkspaceAction):
    """Saves what it collects in the workspace, and returns nothing."""

    def collect(self, host: str, workspace: Workspace, task_vars: TaskVars) -> None:
        raise NotImplementedError

    def perform(self, workspace: Workspace, task_vars: TaskVars) -> Result:
        honour_old_become(self, task_vars)
        self.collect(task_vars["inventory_hostname"], workspace, task_vars)
        return {}
