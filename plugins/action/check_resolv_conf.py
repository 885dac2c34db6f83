"""Checks a host's resolver."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_adapter.check_action import CheckAction
from ..plugin_utils.model.requirements import Requirements, plain_name


class ActionModule(CheckAction):
    def requirements(self, options: dict[str, Any], *, in_cluster: bool) -> Requirements:
        return Requirements(
            search=tuple(map(plain_name, options["search"])),
            names={plain_name(name): () for name in options["names"]},
        )
