# GNU General Public License v3.0+ (see LICENSE or https://www.gnu.org/licenses/gpl-3.0.txt)
"""Checks a host's resolver."""

from __future__ import annotations

from ..plugin_utils.ansible_adapter.check_action import CheckAction
from ..plugin_utils.model.requirements import Requirements, plain_name


class ActionModule(CheckAction):
    def requirements(self) -> Requirements:
        return Requirements(
            search=tuple(map(plain_name, self.arguments["search"])),
            names={plain_name(name): () for name in self.arguments["names"]},
        )
