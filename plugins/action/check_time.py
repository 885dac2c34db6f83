# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks a host's clock and its time sources."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.machine_action import MachineAction
from ..plugin_utils.collect.facts import BASE_FACTS, TIME_FACTS, Requests
from ..plugin_utils.collect.plan import time_requests
from ..plugin_utils.errors import InputError
from ..plugin_utils.model.requirements import Requirements, plain_name
from ..plugin_utils.model.sites import AnySite


class ActionModule(MachineAction):
    facts = BASE_FACTS | TIME_FACTS

    def requirements(self) -> Requirements:
        if self.arguments["max_skew"] is not None and self.arguments["max_skew"] <= 0:
            raise InputError("max_skew must be above 0")
        return Requirements(
            ntp_servers=tuple(map(plain_name, self.arguments["ntp_servers"])), max_skew=self.arguments["max_skew"] or 0
        )

    def second_run(self, site: AnySite) -> Requests:
        return time_requests(site, site.subjects[0])
