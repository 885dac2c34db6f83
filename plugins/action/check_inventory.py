# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks an inventory's files, without contacting a host."""

from __future__ import annotations

from dataclasses import replace

from ..plugin_utils.ansible_adapter.check_action import CheckAction
from ..plugin_utils.ansible_adapter.play_inventory import PlayInventory
from ..plugin_utils.evidence.document import Evidence
from ..plugin_utils.jobs.clusters import refuse_several_clusters
from ..plugin_utils.jobs.preflight import add_site3


class ActionModule(CheckAction):
    def collect(self) -> Evidence:
        evidence, inventory = Evidence(), PlayInventory(self._loader, self.task_vars)
        add_site3(evidence, replace(self.options, offline=True), inventory)
        refuse_several_clusters(evidence.require_inventory(), inventory.sources)
        return evidence
