"""Judges an inventory's files, without contacting a host."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_adapter.check_action import CheckAction
from ..plugin_utils.ansible_adapter.clusters import refuse_several_clusters
from ..plugin_utils.ansible_adapter.inventory import loaded_inventory, named_inventory
from ..plugin_utils.ansible_adapter.options import command_option, version_option
from ..plugin_utils.collect.openshift3.installer import describe_installer
from ..plugin_utils.evidence.document import Evidence
from ..plugin_utils.model.requirements import Requirements


class ActionModule(CheckAction):
    def collect(
        self, host: str, requirements: Requirements, options: dict[str, Any], task_vars: dict[str, Any]
    ) -> Evidence:
        path = options["inventory"]
        inventory = named_inventory(self._loader, path) if path else loaded_inventory(self._loader, task_vars)
        refuse_several_clusters(inventory, task_vars)
        return Evidence(
            inventory=inventory,
            version=version_option(options["version"]),
            installer=describe_installer(command_option(options["installer_command"])),
            offline=True,
        )
