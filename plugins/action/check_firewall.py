# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks a host's own firewall and the connections that it can make."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.check_action import CheckAction
from ..plugin_utils.collect.facts import Requests
from ..plugin_utils.collect.openshift3.connectivity import target_requests
from ..plugin_utils.errors import InputError
from ..plugin_utils.model.openshift3.site import Site3
from ..plugin_utils.model.requirements import Port, Requirements, Target

_LONGEST_TIMEOUT = 60


class ActionModule(CheckAction):
    def requirements(self) -> Requirements:
        if not (self.arguments["ports"] or self.arguments["targets"] or self.in_cluster):
            raise InputError("give ports or targets: the host is in none of the installer's groups")
        if not 0 < self.arguments["timeout"] <= _LONGEST_TIMEOUT:
            raise InputError(f"timeout must be above 0 and at most {_LONGEST_TIMEOUT} seconds")
        return Requirements(
            allowed_ports=tuple(map(Port.parse, self.arguments["ports"])),
            targets=tuple(map(Target.parse, self.arguments["targets"])),
            timeout=self.arguments["timeout"],
        )

    def second_run(self, site: Site3) -> Requests:
        return target_requests(site)
