"""Checks a host's hardware and system."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_adapter.machine_action import MachineAction
from ..plugin_utils.collect.openshift3.pull_sources import storage_requests
from ..plugin_utils.collect.plan import write_requests
from ..plugin_utils.collect.survey import CONTENT_SURVEY, SURVEY, SYSTEM_SURVEY, Requests
from ..plugin_utils.errors import InputError
from ..plugin_utils.knowledge.sizes import GB, GIB, Size
from ..plugin_utils.model.openshift3.site import Site3
from ..plugin_utils.model.requirements import Requirements
from ..plugin_utils.model.sites import AnySite

_LIMITS = {"min_cpus": 1, "min_memory_gb": GIB, "min_disk_gb": GB}
_ROLES_3 = {"master": ("master", "node"), "node": ("node",), "worker": ("node",), "etcd": ("etcd",)}


class ActionModule(MachineAction):
    survey = SURVEY | SYSTEM_SURVEY | {"docker info": CONTENT_SURVEY["docker info"]}

    def requirements(self, options: dict[str, Any], *, in_cluster: bool) -> Requirements:
        if wrong := [name for name in _LIMITS if options[name] is not None and not 0 < options[name] < 10**6]:
            raise InputError(f"{wrong[0]} must be above 0 and below a million")
        least = Size(*(int((options[name] or 0) * unit) for name, unit in _LIMITS.items()))
        return Requirements(roles=_ROLES_3.get(options["role"], ()), least=least)

    def second_run(self, site: AnySite) -> Requests:
        host = site.subjects[0]
        return write_requests(site, host) | (storage_requests(site, host) if isinstance(site, Site3) else {})
