"""Which part of `shiftready_skip` applies to the whole run, and which to single hosts."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from ansible.plugins.action import ActionBase

from ..checks.runner import matching_ids
from ..evidence.run_options import HostSkip
from ..knowledge import site4, variables
from ..option_values import as_list
from ..options import PREFIX
from .agreement import ByHost
from .plays import group_variables
from .values import holds_template


def split_skips(
    action: ActionBase, hosts: ByHost, play: list[str], site_hosts: Collection[str], groups: Mapping[str, list[str]]
) -> tuple[list[str], list[HostSkip]]:
    """`site_hosts` have their own 4.x variables. Their list, like the controller's, applies to all."""
    patterns = {
        host: [str(each) for each in as_list(values["skip"].rendered)] if "skip" in values else []
        for host, values in hosts.items()
    }

    def common(names: Iterable[str]) -> set[str]:
        each = [set(patterns[name]) for name in names if name in patterns]
        return set.intersection(*each) if each else set()

    def members(names: Iterable[str]) -> set[str]:
        return {host for group in names for host in groups.get(group, ())}

    parent = variables.PARENT_GROUP
    is_three = bool(members([parent, "nodes"])) and not site_hosts
    nodes = members(variables.GROUP_ROLES if is_three else site4.GROUP_ROLES)
    whole = common((nodes & members([parent]) or nodes) if is_three else [*play, *nodes])
    if nodes.isdisjoint(play):
        whole |= common(play)
    whole |= {each for host in {"localhost", *site_hosts}.intersection(play) - nodes for each in patterns[host]}
    if rest := {each for own in patterns.values() for each in own} - whole:
        # A host's own list replaces its group's, which still applies to the cluster.
        shared = group_variables(action, parent if parent in groups else "all").get(f"{PREFIX}skip")
        whole |= set() if holds_template(shared) else rest.intersection(map(str, as_list(shared)))

    alike: dict[tuple[str, ...], list[str]] = {}
    for host, own in patterns.items():
        if extra := tuple(each for each in own if each not in whole):
            alike.setdefault(extra, []).append(host)
    return sorted(whole), [HostSkip(names, list(own), matching_ids(own)) for own, names in alike.items()]
