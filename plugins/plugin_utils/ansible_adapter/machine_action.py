"""The action behind the check modules that check one machine, for 3.x or 4.x."""

from __future__ import annotations

from typing import Any

from ..collect.survey import Requests
from ..errors import InputError
from ..evidence.document import Evidence, Site4Evidence
from ..evidence.site_files import SiteFiles
from ..evidence.site_options import Node, SiteOptions
from ..jobs.site_options import has_openshift4_groups, version_option
from ..knowledge.releases4 import is_4x
from ..knowledge.site4 import GROUP_ROLES, ROLES
from ..model.openshift4.site import Site4
from ..model.requirements import Requirements
from ..model.sites import AnySite
from .check_action import CheckAction


class MachineAction(CheckAction):
    def second_run(self, site: AnySite) -> Requests:
        raise NotImplementedError

    def collect(
        self, host: str, requirements: Requirements, options: dict[str, Any], task_vars: dict[str, Any]
    ) -> Evidence:
        groups, version = task_vars["groups"], options["version"]
        is_four = is_4x(str(version)) if version else has_openshift4_groups(groups) or options.get("role") in ROLES[::2]
        if not is_four:
            return super().collect(host, requirements, options, task_vars)
        grouped = (role for group, role in GROUP_ROLES.items() if host in groups.get(group, []))
        role = {"node": "worker"}.get(options.get("role") or "", options.get("role")) or next(grouped, "master")
        if role not in ROLES:
            raise InputError("for OpenShift 4 the role must be bootstrap, master or worker")
        node = Node(role=role, label=host, install_disk=options.get("install_disk") or "")
        given = SiteOptions(nodes=[node], booted={host: 0})
        evidence = Evidence(
            version=version_option(version, 4), single_host=host, openshift4=Site4Evidence(given, SiteFiles())
        )
        self.collect_host(host, evidence, options, task_vars, lambda: self.second_run(Site4(evidence, requirements)))
        return evidence
