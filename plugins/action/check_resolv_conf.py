"""Judges a host's resolver."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.ansible_adapter.check_action import CheckAction
from ..plugin_utils.model.requirements import Wanted, plain_name


class ActionModule(CheckAction):
    def wanted(self, options: dict[str, Any], *, in_cluster: bool) -> Wanted:
        return Wanted(
            search=tuple(map(plain_name, options["search"])),
            names={plain_name(name): () for name in options["names"]},
        )
