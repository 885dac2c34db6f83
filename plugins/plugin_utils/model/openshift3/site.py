"""Everything that the checks may look at, built from evidence."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from ...knowledge.variables import GROUP_ROLES
from ...evidence.run_options import Asked
from ..derived import once_per_site
from ..finding import NotSeen
from ..host import Host
from ..inventory import Inventory
from ..plain import from_plain
from ..requirements import Wanted
from .release_choice import choose_release

EVIDENCE_SCHEMA = 1


class Site:
    generation = 3

    def __init__(self, evidence: Mapping[str, Any], wanted: Wanted | None = None) -> None:
        self.wanted = wanted or Wanted()
        self.offline: bool = evidence["offline"]
        self.check_mode: bool = evidence["check_mode"]
        self.token: str = evidence["token"]  # marks this run's packets and made-up names
        self.now = datetime.fromisoformat(evidence["collected_at"]).timestamp()
        self.asked: Asked = from_plain(Asked, evidence.get("asked", {}))
        self.installer: Mapping[str, Any] = evidence["installer"]
        self.inventory = Inventory(evidence["inventory"])
        self.release_choice = choose_release(
            evidence["version"], self.installer.get("release"), self.inventory.settings
        )
        self.release = self.release_choice.release

        # A module that collects for itself looks at the task's host alone.
        self.alone: str | None = evidence["alone"]
        roles = cluster_roles(self.inventory.groups)
        if self.alone:
            roles.setdefault(self.alone, {"master", "node"})  # the strictest, for a host outside any cluster
            roles[self.alone] = set(self.wanted.roles) or roles[self.alone]
        self._hosts = {
            name: Host(name, number, roles[name], evidence["hosts"].get(name, {})) for number, name in enumerate(roles)
        }
        for setting in self.inventory.settings:
            for name in setting.hosts:
                self._hosts[name].settings[setting.name] = setting
        self.hosts = list(self._hosts.values())
        self.derived: dict[object, Any] = {}

    def host(self, name: str) -> Host:
        return self._hosts[name]

    @once_per_site
    def with_role(self, *roles: str) -> list[Host]:
        return [host for host in self.hosts if host.roles.intersection(roles)]

    @property
    def subjects(self) -> list[Host]:
        """The hosts that the live checks answer for."""
        return [self._hosts[self.alone]] if self.alone else self.hosts

    @property
    def surveyed(self) -> list[Host]:
        return [host for host in self.hosts if host.surveyed]

    @property
    def first_master(self) -> Host:
        """The host whose variables the installer reads for the cluster as a whole."""
        if not (masters := self.with_role("master")):
            raise NotSeen("The inventory has no master.", "inventory.no_masters")
        return masters[0]


def cluster_roles(groups: Mapping[str, list[str]]) -> dict[str, set[str]]:
    """The roles of each host that the installer touches, masters first."""
    roles: dict[str, set[str]] = {}
    for group, role in GROUP_ROLES.items():
        for name in groups.get(group, []):
            roles.setdefault(name, set()).add(role)
    return roles
