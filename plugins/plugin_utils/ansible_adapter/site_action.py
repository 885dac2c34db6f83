"""The base class of the check modules for OpenShift 4."""

from __future__ import annotations

from typing import Any

from ..collect.openshift4.site import collect_site, new_site_evidence
from ..errors import InputError
from ..evidence.document import Evidence
from ..jobs.context import run_options_of
from ..jobs.site_options import site_options_of, version_option
from ..model.requirements import Requirements
from ..options import Options
from .check_action import CheckAction
from .play_inventory import PlayInventory
from .task_host import TaskHost


class SiteAction(CheckAction):
    network_parts: tuple[str, ...] = ()
    needs_one_of: tuple[str, ...] = ()

    def collect(
        self, host: str, requirements: Requirements, options: dict[str, Any], task_vars: dict[str, Any]
    ) -> Evidence:
        if not any(options[name] for name in self.needs_one_of):
            raise InputError(f"give {' or '.join(self.needs_one_of)}")
        given = Options.of(options)
        site = site_options_of(given, PlayInventory(self._loader, task_vars))
        site.names = {name: list(addresses) for name, addresses in requirements.names.items()}
        evidence = Evidence(
            version=version_option(given.version, 4),
            offline=given.offline,
            run_options=run_options_of(given),
            openshift4=new_site_evidence(site),
        )
        collect_site(evidence, site, TaskHost(self, task_vars, host), self.network_parts)
        return evidence
