# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks a host's name."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.check_action import CheckAction
from ..plugin_utils.collect.facts import Requests
from ..plugin_utils.collect.openshift3.lookups import FULL_NAME_REQUEST
from ..plugin_utils.model.openshift3.site import Site3

_VARIABLES = {"cloud_provider": "openshift_cloudprovider_kind", "instance_name": "shiftready_instance_name"}


class ActionModule(CheckAction):
    def variable_overrides(self) -> dict[str, str]:
        return {variable: self.arguments[option] for option, variable in _VARIABLES.items() if self.arguments[option]}

    def second_run(self, site: Site3) -> Requests:
        return FULL_NAME_REQUEST
