"""The action behind the check modules that check one machine, for 3.x or 4.x."""

from __future__ import annotations

from ..collect.facts import Requests
from ..errors import InputError
from ..evidence.document import Evidence, Site4Evidence
from ..evidence.site_files import SiteFiles
from ..evidence.site_options import Node, SiteOptions
from ..jobs.site_options import has_openshift4_groups, version_option
from ..knowledge.releases4 import is_4x
from ..knowledge.site4 import GROUP_ROLES, ROLES
from ..model.openshift4.site import Site4
from ..model.sites import AnySite
from .check_action import CheckAction


class MachineAction(CheckAction):
    def second_run(self, site: AnySite) -> Requests:
        raise NotImplementedError

    def collect(self) -> Evidence:
        groups, version, role = self.task_vars["groups"], self.options.version, self.arguments.get("role") or ""
        is_four = is_4x(version) if version else has_openshift4_groups(groups) or role in ROLES[::2]
        if not is_four:
            return super().collect()
        grouped = (each for group, each in GROUP_ROLES.items() if self.host in groups.get(group, []))
        role = "worker" if role == "node" else role or next(grouped, "master")
        if role not in ROLES:
            raise InputError("for OpenShift 4 the role must be bootstrap, master or worker")
        node = Node(role=role, label=self.host, install_disk=self.arguments.get("install_disk") or "")
        given = SiteOptions(nodes=[node], booted={self.host: 0})
        evidence = Evidence(version=version_option(version, 4), openshift4=Site4Evidence(given, SiteFiles()))
        return self.collect_host(evidence, lambda: self.second_run(Site4(evidence, self.requirements())))
