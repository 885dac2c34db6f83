# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks a host's own firewall and the connections that it can make."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.machine_action import MachineAction
from ..plugin_utils.collect.facts import BASE_FACTS, IPV6_FACTS, Requests
from ..plugin_utils.collect.targets import target_requests
from ..plugin_utils.errors import InputError
from ..plugin_utils.model.requirements import Requirements, Target, parse_ports
from ..plugin_utils.model.sites import AnySite

_LONGEST_TIMEOUT = 60
_MOST_TARGET_PORTS = 256  # each is a thread and a connection on the host, all at once


class ActionModule(MachineAction):
    facts_4 = BASE_FACTS | IPV6_FACTS

    def requirements(self) -> Requirements:
        ports, targets = parse_ports(self.arguments["ports"]), tuple(map(Target.parse, self.arguments["targets"]))
        if not 0 < self.arguments["timeout"] <= _LONGEST_TIMEOUT:
            raise InputError(f"timeout must be above 0 and at most {_LONGEST_TIMEOUT} seconds")
        if (count := sum(len(each.ports.numbers) for each in targets if not each.ports.is_single)) > _MOST_TARGET_PORTS:
            raise InputError(
                f"the ranges in targets have {count} ports, and a task connects to at most {_MOST_TARGET_PORTS}; "
                "to check that a large range is allowed, give it in ports and run the task on the target"
            )
        if not (ports or targets):
            return self.default_ports("ports or targets")
        return Requirements(allowed_ports=ports, targets=targets, timeout=self.arguments["timeout"])

    def second_run(self, site: AnySite) -> Requests:
        return target_requests(site.requirements)
