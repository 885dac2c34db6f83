"""The base class of the check modules for OpenShift 4."""

from __future__ import annotations

from ..collect.openshift4.installer_call import installer_call
from ..collect.openshift4.site import collect_site, new_site_evidence
from ..errors import InputError
from ..evidence.document import Evidence
from ..jobs.context import run_options_of
from ..jobs.site_options import site_options_of, version_option
from .check_action import CheckAction
from .play_inventory import PlayInventory
from .progress import progress
from .task_host import TaskHost


class SiteAction(CheckAction):
    network_parts: tuple[str, ...] = ()
    needs_one_of: tuple[str, ...] = ()
    asks_installer = False

    def collect(self) -> Evidence:
        if not any(self.arguments[name] for name in self.needs_one_of):
            raise InputError(f"give {' or '.join(self.needs_one_of)}")
        site = site_options_of(self.options, PlayInventory(self._loader, self.task_vars))
        site.discover = False  # a module reads what its task names
        site.installer = installer_call(self.options.installer_command, {}) if self.asks_installer else None
        site.names = {name: list(addresses) for name, addresses in self.requirements().names.items()}
        evidence = Evidence(
            version=version_option(self.options.version, 4),
            offline=self.options.offline,
            check_mode=self.asks_installer and bool(self._task.check_mode),
            run_options=run_options_of(self.options),
            openshift4=new_site_evidence(site),
        )
        with progress(lambda: f"Still collecting from {self.host}"):
            collect_site(evidence, site, TaskHost(self, self.task_vars, self.host), self.network_parts)
        return evidence
