# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks an inventory's files, without contacting a host."""

from __future__ import annotations

from dataclasses import replace

from ..plugin_utils.ansible_adapter.check_action import CheckAction
from ..plugin_utils.ansible_adapter.play_inventory import PlayInventory
from ..plugin_utils.errors import InputError
from ..plugin_utils.evidence.document import Evidence
from ..plugin_utils.jobs.clusters import refuse_several_clusters
from ..plugin_utils.jobs.preflight import add_site3
from ..plugin_utils.jobs.site_options import has_openshift4_groups
from ..plugin_utils.knowledge.releases4 import is_4x


class ActionModule(CheckAction):
    @property
    def is_only_openshift4(self) -> bool:
        return not self.options.version and has_openshift4_groups(self.task_vars["groups"])

    def collect(self) -> Evidence:
        if is_4x(self.options.version) or (not self.options.inventory and self.is_only_openshift4):
            raise InputError("only OpenShift 3 has an installer's inventory; for OpenShift 4 use check_install_config")
        evidence, inventory = Evidence(), PlayInventory(self._loader, self.task_vars)
        add_site3(evidence, replace(self.options, offline=True), inventory)
        refuse_several_clusters(evidence.require_inventory(), inventory.sources)
        return evidence
