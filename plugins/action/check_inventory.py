"""Checks an inventory's files, without contacting a host."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..plugin_utils.ansible_adapter.check_action import CheckAction
from ..plugin_utils.ansible_adapter.play_inventory import PlayInventory
from ..plugin_utils.evidence.document import Evidence
from ..plugin_utils.jobs.clusters import refuse_several_clusters
from ..plugin_utils.jobs.preflight import add_site3
from ..plugin_utils.model.requirements import Requirements
from ..plugin_utils.options import Options


class ActionModule(CheckAction):
    def collect(
        self, host: str, requirements: Requirements, options: dict[str, Any], task_vars: dict[str, Any]
    ) -> Evidence:
        evidence, inventory = Evidence(), PlayInventory(self._loader, task_vars)
        add_site3(evidence, replace(Options.of(options), offline=True), inventory)
        refuse_several_clusters(evidence.require_inventory(), inventory.sources)
        return evidence
