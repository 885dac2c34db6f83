"""Plans the connectivity test on the controller."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_adapter.action import Action
from ..plugin_utils.collect.connectivity import plan_jobs
from ..plugin_utils.collect.workspace import Workspace


class ActionModule(Action):
    def perform(self, options: dict[str, Any], task_vars: dict[str, Any]) -> dict[str, Any]:
        workspace = Workspace(options["workspace"])
        workspace.recall_secrets()
        return {"hosts": (hosts := plan_jobs(workspace)), "no_hosts": not hosts}
