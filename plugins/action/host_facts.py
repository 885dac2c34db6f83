"""Collects the facts of a host for the roles."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_adapter.host_action import HostAction
from ..plugin_utils.ansible_adapter.probe import Probe
from ..plugin_utils.collect.survey import HOST_SURVEY, LB_SURVEY, NODE_SURVEY
from ..plugin_utils.collect.workspace import Workspace
from ..plugin_utils.errors import NO_ANSWER
from ..plugin_utils.evidence.host import HostEvidence


class ActionModule(HostAction):
    def collect(self, host: str, workspace: Workspace, task_vars: dict[str, Any]) -> None:
        workspace.save_host(host, HostEvidence(unreachable=NO_ANSWER))  # remains if the user's task timeout strikes
        requests = LB_SURVEY if workspace.has_mark("openshift4") else HOST_SURVEY
        requests = NODE_SURVEY if workspace.load("node", host) else requests
        workspace.save_host(host, Probe(self, task_vars).survey(requests))
