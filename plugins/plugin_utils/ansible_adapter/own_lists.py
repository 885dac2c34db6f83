"""Which items of `shiftready_skip` and `shiftready_waivers` apply to the whole run, and which to single hosts."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from ansible.plugins.action import ActionBase

from ..checks.runner import matching_ids
from ..evidence.run_options import HostSkip
from ..knowledge import site4
from ..knowledge.variables import GROUP_ROLES, PARENT_GROUP
from ..option_values import as_list
from ..options import PREFIX
from .agreement import ByHost
from .host_variables import HostVariables
from .plays import group_variables
from .values import holds_template

Item = TypeVar("Item")


@dataclass
class OwnLists:
    action: ActionBase
    variables: HostVariables
    hosts: ByHost
    play: list[str]
    site_hosts: Collection[str]  # they have their own 4.x variables; their list, like the controller's, applies to all
    groups: Mapping[str, list[str]]

    def skips(self) -> tuple[list[str], list[HostSkip]]:
        def parse(value: Any) -> list[str]:
            return list(map(str, as_list(value)))

        lists = {
            host: parse(values["skip"].rendered) if "skip" in values else [] for host, values in self.hosts.items()
        }
        whole = self.for_whole_run("skip", lists, parse)
        alike: dict[tuple[str, ...], list[str]] = {}
        for host, own in lists.items():
            if extra := tuple(each for each in own if each not in whole):
                alike.setdefault(extra, []).append(host)
        return sorted(whole), [HostSkip(names, list(own), matching_ids(own)) for own, names in alike.items()]

    def for_whole_run(
        self, option: str, lists: Mapping[str, Sequence[Item]], parse: Callable[[Any], Sequence[Item]]
    ) -> set[Item]:
        """`lists` has the parsed value of every host."""

        def common(names: Iterable[str]) -> set[Item]:
            each = [set(lists[name]) for name in names if name in lists]
            return set.intersection(*each) if each else set()

        def members(names: Iterable[str]) -> set[str]:
            return {host for group in names for host in self.groups.get(group, ())}

        parent, play = PARENT_GROUP, self.play
        is_three = bool(members([parent, "nodes"])) and not self.site_hosts
        nodes = members(GROUP_ROLES if is_three else site4.GROUP_ROLES)
        whole = common((nodes & members([parent]) or nodes) if is_three else [*play, *nodes])
        if nodes.isdisjoint(play):
            whole |= common(play)
        whole |= {each for host in {"localhost", *self.site_hosts}.intersection(play) - nodes for each in lists[host]}
        if rest := {each for own in lists.values() for each in own} - whole:
            # A host's own list replaces its group's, which still applies to the cluster.
            shared = group_variables(self.action, parent if parent in self.groups else "all").get(PREFIX + option)
            whole |= set() if holds_template(shared) else rest.intersection(parse(shared))
        return whole
