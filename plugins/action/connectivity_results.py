# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Fetches the results of the connectivity test from a host."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.host_action import HostAction
from ..plugin_utils.ansible_adapter.probe import Probe
from ..plugin_utils.collect.connectivity import fetch_results


class ActionModule(HostAction):
    def collect(self, host: str) -> None:
        fetch_results(self.workspace, host, lambda access, job: Probe(self, self.task_vars, access).run(**job))
