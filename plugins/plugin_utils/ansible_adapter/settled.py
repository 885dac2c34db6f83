"""What the first task of a role found in the variables of all hosts, as the later tasks get it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ansible.plugins.action import ActionBase

from ..codec import from_data
from ..collect.workspace import Workspace
from ..evidence.run_options import HostSkip
from .host_variables import HostVariables
from .plays import new_workspace

VARIABLE_OF = {"address": "lb_address", "command": "installer_command", "variables": "installer_environment"}


@dataclass
class Settled:
    """It holds no value of a variable, as some are secret."""

    role: str = ""
    given: list[str] = field(default_factory=list)  # the variables that are set, without the prefix
    lenders: dict[str, str] = field(default_factory=dict)  # for one that the first host lacks, a host that has it
    holders: list[str] = field(default_factory=list)  # the hosts with 4.x variables, unless all have them
    foreign: list[str] = field(default_factory=list)  # the hosts of other clusters
    host_skips: list[HostSkip] = field(default_factory=list)
    unused: dict[str, str] = field(default_factory=dict)

    def save(self) -> str:
        workspace = new_workspace()
        workspace.save("settled", "", self)
        return str(workspace.folder)

    @classmethod
    def load(cls, folder: str) -> Settled:
        return from_data(cls, Workspace(folder).load("settled", ""))

    def borrowed_options(
        self, action: ActionBase, options: Mapping[str, Any], task_vars: Mapping[str, Any]
    ) -> dict[str, Any]:
        """Those of a task's options that stand for a variable of another host."""
        wanted = {option: name for option in options if (name := VARIABLE_OF.get(option, option)) in self.lenders}
        if not wanted:
            return {}
        variables = HostVariables(action, task_vars)
        return {option: variables.of(self.lenders[name])[name].rendered for option, name in wanted.items()}

    def own_groups(self, groups: Mapping[str, list[str]]) -> Mapping[str, list[str]]:
        if not (foreign := set(self.foreign)):
            return groups
        kept = {group: [host for host in hosts if host not in foreign] for group, hosts in groups.items()}
        return {group: hosts for group, hosts in kept.items() if hosts or group == "all"}
