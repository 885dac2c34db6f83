"""Checks a host's name."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_adapter.check_action import CheckAction
from ..plugin_utils.collect.openshift3.lookups import FULL_NAME_REQUEST
from ..plugin_utils.collect.survey import Requests
from ..plugin_utils.model.openshift3.site import Site3

_VARIABLES = {"cloud_provider": "openshift_cloudprovider_kind", "instance_name": "shiftready_instance_name"}


class ActionModule(CheckAction):
    def variable_overrides(self, options: dict[str, Any]) -> dict[str, Any]:
        return {variable: options[option] for option, variable in _VARIABLES.items() if options[option]}

    def second_run(self, site: Site3) -> Requests:
        return FULL_NAME_REQUEST
