"""The action behind the check modules that check one machine, for 3.x or 4.x."""

from __future__ import annotations

from ..collect.facts import Requests
from ..errors import InputError
from ..evidence.document import Evidence, Site4Evidence
from ..evidence.site_files import SiteFiles
from ..evidence.site_options import Node, SiteOptions
from ..jobs.host_roles import GROUP_ROLES_4
from ..jobs.site_options import version_option
from ..knowledge.node_ports4 import LB
from ..knowledge.site4 import ROLES
from ..model.finding import Finding
from ..model.openshift4.role_ports import role_ports
from ..model.openshift4.site import Site4
from ..model.requirements import Requirements
from ..model.sites import AnySite
from .action import Result
from .check_action import CheckAction


class MachineAction(CheckAction):
    def second_run(self, site: AnySite) -> Requests:
        raise NotImplementedError

    def nothing_to_check(self) -> str:
        """Why, for a host whose role the module has no rules for."""
        return ""

    @property
    def generation(self) -> int:
        is_only_4 = self.arguments.get("role") in {*ROLES} - {"master"}
        return 4 if is_only_4 and not self.options.version else super().generation

    @property
    def is_only_lb(self) -> bool:
        return self.roles_4 == (LB,)

    def default_ports(self, missing: str) -> Requirements:
        """For a task that lists no ports. Those of OpenShift 3 follow from the inventory's variables."""
        if roles := self.roles_4:
            return Requirements(roles=roles, role_ports=role_ports(roles, version_option(self.options.version, 4)))
        if not self.in_cluster:
            groups = "the installer's groups" if self.generation == 3 else f"the groups {', '.join(GROUP_ROLES_4)}"
            raise InputError(f"give {missing}: the host is in none of {groups}, so it has no default ports")
        return Requirements()

    def evaluate(self) -> tuple[list[Finding], Result]:
        self.requirements()  # a wrong option fails on every host
        return ([], {"msg": reason}) if (reason := self.nothing_to_check()) else super().evaluate()

    def collect(self) -> Evidence:
        if self.generation == 3:
            return super().collect()
        role = self.arguments.get("role") or next((each for each in self.roles_4 if each in ROLES), "master")
        role = "worker" if role == "node" else role
        if role not in ROLES:
            raise InputError("for OpenShift 4 the role must be bootstrap, master, arbiter or worker")
        node = Node(role=role, label=self.host, install_disk=self.arguments.get("install_disk") or "")
        section = Site4Evidence(SiteOptions(nodes=[node], booted={self.host: 0}), SiteFiles())
        evidence = Evidence(version=version_option(self.options.version, 4), openshift4=section)
        return self.collect_host(evidence, lambda: self.second_run(Site4(evidence, self.requirements())))
