# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Collects the facts of a host for the roles."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.host_action import HostAction
from ..plugin_utils.ansible_adapter.probe import Probe
from ..plugin_utils.collect.facts import HOST_FACTS, LB_FACTS, NODE_FACTS
from ..plugin_utils.errors import NO_ANSWER
from ..plugin_utils.evidence.host import HostEvidence


class ActionModule(HostAction):
    def collect(self, host: str) -> None:
        self.workspace.save_host(host, HostEvidence(unreachable=NO_ANSWER))  # remains if the task times out
        requests = LB_FACTS if self.workspace.has_mark("openshift4") else HOST_FACTS
        requests = NODE_FACTS if self.workspace.load("node", host) else requests
        self.workspace.save_host(host, Probe(self, self.task_vars).collect_facts(requests))
