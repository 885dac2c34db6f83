"""The base of the actions that the roles run once for each host."""

from __future__ import annotations

from .action import Result, WorkspaceAction
from .legacy_become import apply_legacy_become


class HostAction(WorkspaceAction):
    """Saves what it collects in the workspace, and returns nothing."""

    def collect(self, host: str) -> None:
        raise NotImplementedError

    def perform(self) -> Result:
        apply_legacy_become(self, self.task_vars)
        self.collect(self.task_vars["inventory_hostname"])
        return {}
