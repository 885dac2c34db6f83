# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks which processes listen on a host's ports."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.machine_action import MachineAction
from ..plugin_utils.collect.facts import BASE_FACTS, Requests
from ..plugin_utils.errors import InputError
from ..plugin_utils.model.requirements import Requirements, parse_ports
from ..plugin_utils.model.sites import AnySite


class ActionModule(MachineAction):
    facts_4 = BASE_FACTS

    def requirements(self) -> Requirements:
        ports, is_free = parse_ports(self.arguments["ports"]), self.arguments["state"] == "free"
        if not ports and not is_free:
            raise InputError("state: listening needs ports")
        if not ports:
            return self.default_ports("ports")
        return Requirements(free_ports=ports) if is_free else Requirements(listening_ports=ports)

    def second_run(self, site: AnySite) -> Requests:
        return {}
