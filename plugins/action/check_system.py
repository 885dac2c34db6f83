# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks a host's hardware and operating system."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.machine_action import MachineAction
from ..plugin_utils.collect.facts import BASE_FACTS, CONTENT_FACTS, SYSTEM_FACTS, Requests
from ..plugin_utils.collect.openshift3.pull_sources import storage_requests
from ..plugin_utils.collect.plan import write_requests
from ..plugin_utils.errors import InputError
from ..plugin_utils.knowledge.sizes import GB, GIB, Size
from ..plugin_utils.model.openshift3.site import Site3
from ..plugin_utils.model.requirements import Requirements
from ..plugin_utils.model.sites import AnySite

_LIMITS = {"min_cpus": 1, "min_memory_gb": GIB, "min_disk_gb": GB}
_ROLES_3 = {"master": ("master", "node"), "node": ("node",), "worker": ("node",), "etcd": ("etcd",)}


class ActionModule(MachineAction):
    facts = BASE_FACTS | SYSTEM_FACTS | {"docker info": CONTENT_FACTS["docker info"]}

    def requirements(self) -> Requirements:
        limits = {name: value for name in _LIMITS if (value := self.arguments[name]) is not None}
        if wrong := [name for name, value in limits.items() if not 0 < value < 10**6]:
            raise InputError(f"{wrong[0]} must be above 0 and below a million")
        least = Size(*(int(limits.get(name, 0) * unit) for name, unit in _LIMITS.items()))
        return Requirements(roles=_ROLES_3.get(self.arguments["role"], ()), least=least)

    def nothing_to_check(self) -> str:
        if self.is_only_lb and not any(self.arguments[name] for name in ("role", *_LIMITS)):
            return "OpenShift 4 sets no size for a load balancer. To check the host as a node, give role."
        return ""

    def second_run(self, site: AnySite) -> Requests:
        host = site.subjects[0]
        return write_requests(site, host) | (storage_requests(site, host) if isinstance(site, Site3) else {})
