"""The base of the actions that the roles run once for each host."""

from __future__ import annotations

from typing import Any

from ..collect.workspace import Workspace
from .action import Action
from .old_become import honour_old_become


class HostAction(Action):
    """Saves what it collects in the workspace, and returns nothing."""

    def collect(self, host: str, workspace: Workspace, task_vars: dict[str, Any]) -> None:
        raise NotImplementedError

    def perform(self, options: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        workspace = Workspace(options["workspace"])
        workspace.recall_secrets()
        honour_old_become(self, task_vars)
        self.collect(task_vars["inventory_hostname"], workspace, task_vars)
        return {}
