"""Plans the connectivity test on the controller."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.action import Result, TaskVars, WorkspaceAction
from ..plugin_utils.collect.connectivity import plan_jobs
from ..plugin_utils.collect.workspace import Workspace


class ActionModule(WorkspaceAction):
    def perform(self, workspace: Workspace, task_vars: TaskVars) -> Result:
        return {"hosts": (hosts := plan_jobs(workspace)), "no_hosts": not hosts}
