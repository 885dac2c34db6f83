"""Fetches the results of the connectivity test from a host."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_adapter.host_action import HostAction
from ..plugin_utils.ansible_adapter.probe import Probe
from ..plugin_utils.collect.connectivity import fetch_results
from ..plugin_utils.collect.workspace import Workspace


class ActionModule(HostAction):
    def collect(self, host: str, workspace: Workspace, task_vars: dict[str, Any]) -> None:
        fetch_results(workspace, host, lambda access, job: Probe(self, task_vars, access).run(**job))
