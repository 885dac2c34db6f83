"""Everything that the checks may read, built from evidence."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...evidence.document import Evidence
from ...knowledge.variables import GROUP_ROLES
from ..derived import once_per_site
from ..finding import MissingEvidence
from ..host import Host
from ..inventory import Inventory
from ..left_out import host_evidence
from ..requirements import Requirements
from .release_choice import choose_release


class Site3:
    generation = 3

    def __init__(self, evidence: Evidence, requirements: Requirements | None = None) -> None:
        self.requirements = requirements or Requirements()
        self.offline = evidence.offline
        self.check_mode = evidence.check_mode
        self.token = evidence.token
        self.now = evidence.timestamp
        self.run_options = evidence.run_options
        self.installer = evidence.installer
        self.inventory = Inventory(evidence.require_inventory())
        self.release_choice = choose_release(evidence.version, self.installer.release, self.inventory.settings)
        self.release = self.release_choice.release

        self.single_host = evidence.single_host
        roles = cluster_roles(self.inventory.groups)
        if self.single_host:
            roles.setdefault(self.single_host, {"master", "node"})  # the strictest, for a host outside any cluster
            roles[self.single_host] = set(self.requirements.roles) or roles[self.single_host]
        self._hosts = {
            name: Host(name, number, roles[name], host_evidence(evidence, name)) for number, name in enumerate(roles)
        }
        for setting in self.inventory.settings:
            for name in setting.hosts:
                self._hosts[name].settings[setting.name] = setting
        self.hosts = list(self._hosts.values())
        self.derived: dict[object, Any] = {}

    def is_whole_cluster(self) -> bool:
        """False for a module that checks only its own host, and so cannot compare hosts."""
        return not self.single_host

    def has_several_hosts(self) -> bool:
        return self.is_whole_cluster() and len(self.hosts) > 1

    def host(self, name: str) -> Host:
        return self._hosts[name]

    @once_per_site
    def with_role(self, *roles: str) -> list[Host]:
        return [host for host in self.hosts if host.roles.intersection(roles)]

    @property
    def subjects(self) -> list[Host]:
        """The hosts that the live checks report on."""
        return [self._hosts[self.single_host]] if self.single_host else self.hosts

    @property
    def reached(self) -> list[Host]:
        return [host for host in self.hosts if host.reached]

    @property
    def first_master(self) -> Host:
        """The host whose variables the installer reads for the cluster as a whole."""
        if not (masters := self.with_role("master")):
            raise MissingEvidence("The inventory has no master.", "inventory.no_masters")
        return masters[0]


def cluster_roles(groups: Mapping[str, list[str]]) -> dict[str, set[str]]:
    """The roles of each host that the installer touches, masters first."""
    roles: dict[str, set[str]] = {}
    for group, role in GROUP_ROLES.items():
        for name in groups.get(group, []):
            roles.setdefault(name, set()).add(role)
    return roles
