"""Checks which processes listen on a host's ports."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_adapter.check_action import CheckAction
from ..plugin_utils.collect.survey import Requests
from ..plugin_utils.errors import InputError
from ..plugin_utils.model.openshift3.site import Site3
from ..plugin_utils.model.requirements import Port, Requirements


class ActionModule(CheckAction):
    def requirements(self, options: dict[str, Any], *, in_cluster: bool) -> Requirements:
        ports = tuple(map(Port.parse, options["ports"]))
        if not ports and options["state"] == "listening":
            raise InputError("state: listening needs ports")
        if not ports and not in_cluster:
            raise InputError("give ports: the host is in none of the installer's groups, so it has no default ports")
        return Requirements(free_ports=ports) if options["state"] == "free" else Requirements(listening_ports=ports)

    def second_run(self, site: Site3) -> Requests:
        return {}
