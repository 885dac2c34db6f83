# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks which processes listen on a host's ports."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.check_action import CheckAction
from ..plugin_utils.collect.facts import Requests
from ..plugin_utils.errors import InputError
from ..plugin_utils.model.openshift3.site import Site3
from ..plugin_utils.model.requirements import Port, Requirements


class ActionModule(CheckAction):
    def requirements(self) -> Requirements:
        ports, is_free = tuple(map(Port.parse, self.arguments["ports"])), self.arguments["state"] == "free"
        if not ports and not is_free:
            raise InputError("state: listening needs ports")
        if not ports and not self.in_cluster:
            raise InputError("give ports: the host is in none of the installer's groups, so it has no default ports")
        return Requirements(free_ports=ports) if is_free else Requirements(listening_ports=ports)

    def second_run(self, site: Site3) -> Requests:
        return {}
