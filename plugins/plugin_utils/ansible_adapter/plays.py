"""What a role needs to know about the play that it runs in."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml
from ansible import constants, context
from ansible.inventory.host import Host
from ansible.plugins.action import ActionBase

from ..collect.workspace import Workspace
from ..errors import InputError
from ..readers.addresses import is_loopback
from .internals import inventory_of, play_of
from .values import holds_template

_MOST_NAMED = 4


def new_workspace() -> Workspace:
    """In a folder that Ansible removes when the run ends."""
    return Workspace.create(constants.DEFAULT_LOCAL_TMP)  # type: ignore[attr-defined]


def run_id() -> str:
    """The same for every role that one ansible-playbook runs."""
    return Path(constants.DEFAULT_LOCAL_TMP).name  # type: ignore[attr-defined]


def is_in_workspace(path: Path) -> bool:
    return path.is_relative_to(constants.DEFAULT_LOCAL_TMP)  # type: ignore[attr-defined]


def remote_hosts(site_hosts: Iterable[str], task_vars: Mapping[str, Any]) -> list[str]:
    """A few of the hosts that have the 4.x variables, or else of the play. Empty if one is the controller."""
    names = list(map(str, site_hosts or task_vars["ansible_play_hosts_all"]))
    is_here = any(_is_controller(name, task_vars["hostvars"].raw_get(name)) for name in names)
    return [] if is_here else names[:_MOST_NAMED]


def _is_controller(host: str, variables: Mapping[str, Any]) -> bool:
    login = str(variables.get("ansible_host", host))
    is_tunnel = str(variables.get("ansible_port", 22)) != "22"
    is_local = str(variables.get("ansible_connection")).rpartition(".")[2] == "local"
    return is_local or (not is_tunnel and (login in ("localhost", os.uname().nodename) or is_loopback(login)))


def may_continue_after_failure(action: ActionBase, task_vars: Mapping[str, Any]) -> bool:
    """Ansible ends a playbook only if all hosts of a play fail in that play, and not if one was lost earlier."""
    in_play = set(task_vars["ansible_play_hosts_all"])
    if in_play == set(task_vars["ansible_play_hosts"]) or in_play >= {"localhost", *task_vars["groups"]["all"]}:
        return False
    file, _, line = play_of(action).get_path().rpartition(":")
    with suppress(OSError, ValueError, yaml.YAMLError):
        if any(os.path.samefile(file, each) for each in context.CLIARGS.get("args", ())):
            plays: Any = yaml.compose(Path(file).read_bytes())
            starts = [play.start_mark.line + 1 for play in plays.value]
            return 1 < sum(start <= int(line) for start in starts) < len(starts)  # neither the first nor the last
    return True


def has_files_per_host(action: ActionBase) -> bool:
    return holds_template(play_of(action).vars_files)


def variables_in_play(action: ActionBase, host: str) -> dict[str, Any]:
    """As the task would get them on that host. `hostvars` lacks those of the play, its files and its roles."""
    manager, found = action._task.get_variable_manager(), inventory_of(action).get_host(host)
    return dict(manager.get_vars(play=play_of(action), host=found, task=action._task))


def group_variables(action: ActionBase, group: str) -> dict[str, Any]:
    """The variables of a host in that group that has none of its own."""
    manager, host = action._task.get_variable_manager(), Host("shiftready host")
    host.add_group(inventory_of(action).groups[group])
    return dict(manager.get_vars(host=host, include_hostvars=False))


def playbook_variables(action: ActionBase) -> dict[str, Any]:
    """What the playbook and -e give the task, without any host's facts, which may hide it."""
    manager = action._task.get_variable_manager()
    return dict(manager.get_vars(play=play_of(action), host=Host("shiftready host"), task=action._task))


def refuse_unsynchronized_play(action: ActionBase, task_vars: Mapping[str, Any], role: str) -> None:
    """The hosts must run each task together, and none may get past the gate first."""
    strategy = str(play_of(action).strategy or constants.config.get_config_value("DEFAULT_STRATEGY"))
    advice = (
        "because all hosts must run each task together. "
        f"Run it in its own play, or import the playbook shiftready.openshift.{role}."
    )
    if strategy.endswith(("free", "host_pinned")):
        raise InputError(f"{role.capitalize()} cannot run under strategy: {strategy}, {advice}")
    if set(task_vars["ansible_play_batch"]) != set(task_vars["ansible_play_hosts"]):
        raise InputError(f"{role.capitalize()} cannot run in serial batches, {advice}")
