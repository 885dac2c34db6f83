# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Starts the connectivity test on a host."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.host_action import HostAction
from ..plugin_utils.ansible_adapter.inventory_secrets import inventory_secrets
from ..plugin_utils.ansible_adapter.probe import Probe
from ..plugin_utils.collect.connectivity import start_job


class ActionModule(HostAction):
    def collect(self, host: str) -> None:
        start_job(
            self.workspace,
            host,
            lambda access, job: Probe(self, self.task_vars, access).run(**job),
            lambda: inventory_secrets(self._loader, self.task_vars, host),
        )
