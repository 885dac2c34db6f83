# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Plans the connectivity test on the controller."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.action import Result, WorkspaceAction
from ..plugin_utils.collect.connectivity import plan_jobs


class ActionModule(WorkspaceAction):
    def perform(self) -> Result:
        return {"hosts": (hosts := plan_jobs(self.workspace)), "no_hosts": not hosts}
