"""What a role needs of the play that it runs in."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ansible import constants
from ansible.plugins.action import ActionBase

from ..collect.workspace import Workspace
from ..errors import InputError


def new_workspace() -> Workspace:
    """In a folder that Ansible removes when the run ends."""
    return Workspace.create(constants.DEFAULT_LOCAL_TMP)  # type: ignore[attr-defined]


def refuse_loose_play(action: ActionBase, task_vars: Mapping[str, Any], role: str) -> None:
    """The hosts must pass each step together, and none may get past the gate first."""
    block: Any = action._task._parent  # 2.14 has no Task.get_play
    strategy = str(block._play.strategy or constants.config.get_config_value("DEFAULT_STRATEGY"))
    way_out = (
        f"as its hosts act together. Run it in a play of its own, or import the playbook shiftready.openshift.{role}."
    )
    if strategy.endswith(("free", "host_pinned")):
        raise InputError(f"{role.capitalize()} cannot run under strategy: {strategy}, {way_out}")
    if set(task_vars["ansible_play_batch"]) != set(task_vars["ansible_play_hosts"]):
        raise InputError(f"{role.capitalize()} cannot run in serial batches, {way_out}")
