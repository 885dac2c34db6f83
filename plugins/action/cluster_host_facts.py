# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Collects the facts of a host in an installed 3.x cluster."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.cluster_host import cluster_host_facts
from ..plugin_utils.ansible_adapter.host_action import HostAction
from ..plugin_utils.ansible_adapter.probe import Probe


class ActionModule(HostAction):
    def collect(self, host: str) -> None:
        self.workspace.save_host(host, cluster_host_facts(Probe(self, self.task_vars)))
