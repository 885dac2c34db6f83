"""What a role needs of the play that it runs in."""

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
from ..evidence.host import HostEvidence
from ..readers.addresses import is_loopback
from .values import holds_template

NOT_STARTED = "Ansible could not start a task for this host; its error is printed above the report"
# Ansible does not tell a task why a host is gone.
_LEFT = (
    "it left the play before these checks began: it was unreachable, or failed an earlier task such as gathering "
    "facts; Ansible's error is printed above the report"
)
_MOST_NAMED = 4


def new_workspace() -> Workspace:
    """In a folder that Ansible removes when the run ends."""
    return Workspace.create(constants.DEFAULT_LOCAL_TMP)  # type: ignore[attr-defined]


def run_id() -> str:
    """The same for every role that one ansible-playbook runs."""
    return Path(constants.DEFAULT_LOCAL_TMP).name  # type: ignore[attr-defined]


def first_visits(hosts: Iterable[str], task_vars: Mapping[str, Any]) -> dict[str, HostEvidence]:
    """For those of the hosts that the play was meant for. Each stands unless the host's own task gets further."""
    meant, present = set(task_vars["ansible_play_hosts_all"]), set(task_vars["ansible_play_hosts"])
    return {
        host: HostEvidence(unreachable=NOT_STARTED)
        if host in present
        else HostEvidence(unreachable=_LEFT, left_play=True)
        for host in hosts
        if host in meant
    }


def remote_hosts(holders: Iterable[str], task_vars: Mapping[str, Any]) -> list[str]:
    """A few of the hosts that have the 4.x variables, or else of the play. None if one is the controller."""
    names = list(map(str, holders or task_vars["ansible_play_hosts_all"]))
    is_here = any(_is_controller(name, task_vars["hostvars"].raw_get(name)) for name in names)
    return [] if is_here else names[:_MOST_NAMED]


def _is_controller(host: str, variables: Mapping[str, Any]) -> bool:
    login = str(variables.get("ansible_host", host))
    is_tunnel = str(variables.get("ansible_port", 22)) != "22"
    is_local = str(variables.get("ansible_connection")).rpartition(".")[2] == "local"
    return is_local or (not is_tunnel and (login in ("localhost", os.uname().nodename) or is_loopback(login)))


def _play(action: ActionBase) -> Any:
    block: Any = action._task._parent  # 2.14 has no Task.get_play
    return block._play


def may_go_on_after_failure(action: ActionBase, task_vars: Mapping[str, Any]) -> bool:
    """Ansible ends a playbook when every host of a play fails in that play, so not if one was lost in an earlier."""
    meant = set(task_vars["ansible_play_hosts_all"])
    if meant == set(task_vars["ansible_play_hosts"]) or meant >= {"localhost", *task_vars["groups"]["all"]}:
        return False
    file, _, line = _play(action).get_path().rpartition(":")
    with suppress(OSError, ValueError, yaml.YAMLError):
        if any(os.path.samefile(file, each) for each in context.CLIARGS.get("args", ())):
            plays: Any = yaml.compose(Path(file).read_bytes())
            starts = [play.start_mark.line + 1 for play in plays.value]
            return 1 < sum(start <= int(line) for start in starts) < len(starts)  # neither the first nor the last
    return True


def has_files_per_host(action: ActionBase) -> bool:
    return holds_template(_play(action).vars_files)


def variables_in_play(action: ActionBase, host: str) -> dict[str, Any]:
    """As the task would get them on that host. `hostvars` lacks those of the play, its files and its roles."""
    manager = action._task.get_variable_manager()
    return dict(manager.get_vars(play=_play(action), host=manager._inventory.get_host(host), task=action._task))


def group_variables(action: ActionBase, group: str) -> dict[str, Any]:
    """Those of a member that has none of its own."""
    manager, member = action._task.get_variable_manager(), Host("shiftready member")
    member.add_group(manager._inventory.groups[group])
    return dict(manager.get_vars(host=member, include_hostvars=False))


def refuse_loose_play(action: ActionBase, task_vars: Mapping[str, Any], role: str) -> None:
    """The hosts must pass each step together, and none may get past the gate first."""
    strategy = str(_play(action).strategy or constants.config.get_config_value("DEFAULT_STRATEGY"))
    way_out = (
        f"as its hosts act together. Run it in a play of its own, or import the playbook shiftready.openshift.{role}."
    )
    if strategy.endswith(("free", "host_pinned")):
        raise InputError(f"{role.capitalize()} cannot run under strategy: {strategy}, {way_out}")
    if set(task_vars["ansible_play_batch"]) != set(task_vars["ansible_play_hosts"]):
        raise InputError(f"{role.capitalize()} cannot run in serial batches, {way_out}")
