"""Checks a host's own firewall and the connections that it can make."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_adapter.check_action import CheckAction
from ..plugin_utils.collect.openshift3.connectivity import target_requests
from ..plugin_utils.collect.survey import Requests
from ..plugin_utils.errors import InputError
from ..plugin_utils.model.openshift3.site import Site3
from ..plugin_utils.model.requirements import Port, Requirements, Target

_LONGEST_TIMEOUT = 60


class ActionModule(CheckAction):
    def requirements(self, options: dict[str, Any], *, in_cluster: bool) -> Requirements:
        if not (options["ports"] or options["targets"] or in_cluster):
            raise InputError("give ports or targets: the host is in none of the installer's groups")
        if not 0 < options["timeout"] <= _LONGEST_TIMEOUT:
            raise InputError(f"timeout must be above 0 and at most {_LONGEST_TIMEOUT} seconds")
        return Requirements(
            admitted_ports=tuple(map(Port.parse, options["ports"])),
            targets=tuple(map(Target.parse, options["targets"])),
            timeout=options["timeout"],
        )

    def second_run(self, site: Site3) -> Requests:
        return target_requests(site)
