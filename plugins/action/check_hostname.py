# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks a host's name."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.machine_action import MachineAction
from ..plugin_utils.collect.facts import BASE_FACTS, Requests
from ..plugin_utils.collect.openshift3.lookups import FULL_NAME_REQUEST
from ..plugin_utils.errors import InputError
from ..plugin_utils.knowledge.site4 import JOINING_ROLES
from ..plugin_utils.model.requirements import Requirements
from ..plugin_utils.model.sites import AnySite

_VARIABLES = {"cloud_provider": "openshift_cloudprovider_kind", "instance_name": "shiftready_instance_name"}


class ActionModule(MachineAction):
    facts_4 = BASE_FACTS

    def requirements(self) -> Requirements:
        if self.generation == 4 and self.variable_overrides():
            raise InputError("cloud_provider and instance_name are only for OpenShift 3")
        return Requirements()

    def nothing_to_check(self) -> str:
        if self.roles_4 and set(JOINING_ROLES).isdisjoint(self.roles_4):
            return "The host does not join the cluster as a node, so its name does not matter."
        return ""

    def variable_overrides(self) -> dict[str, str]:
        return {variable: self.arguments[option] for option, variable in _VARIABLES.items() if self.arguments[option]}

    def second_run(self, site: AnySite) -> Requests:
        return FULL_NAME_REQUEST if site.generation == 3 else {}
