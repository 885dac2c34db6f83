"""Plans the connectivity test on the controller."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.action import Result, WorkspaceAction
from ..plugin_utils.collect.connectivity import plan_jobs


class ActionModule(WorkspaceAction):
    def perform(self) -> Result:
        return {"hosts": (hosts := plan_jobs(self.workspace)), "no_hosts": not hosts}
