"""Gathering each host's effective values, and the line from which each came."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePath

from ...evidence.inventory import Setting
from ...model.derived import grouped
from ...model.openshift3.release_choice import VERSION_VARIABLES
from ...readers.inventory.outline import Assignment


class SettingTable:
    """Hosts that have the same value from the same line share one entry."""

    def __init__(self, assignments: list[Assignment], groups: Mapping[str, list[str]]) -> None:
        self._members = {group: set(hosts) for group, hosts in groups.items()}
        self._for_groups = grouped((each.name, each) for each in assignments if each.group)
        self._for_hosts = grouped(((host, each.name), each) for each in assignments for host in each.hosts)
        self._entries: dict[str, tuple[Setting, list[str]]] = {}

    def add(self, host: str, setting: Setting, raw: object) -> None:
        """`raw` is the value before templating, which identifies the line that took effect."""
        if source := self._source(host, setting.name, raw):
            is_number = setting.name in VERSION_VARIABLES and isinstance(raw, float)
            typed = _unquoted(source.text or "") if is_number else ""
            setting = replace(setting, file=source.file, line=source.line, typed=typed)
        self._entries.setdefault(json.dumps(vars(setting)), (setting, []))[1].append(host)

    def settings(self) -> list[Setting]:
        return [replace(setting, hosts=tuple(hosts)) for setting, hosts in self._entries.values()]

    def _source(self, host: str, name: str, raw: object) -> Assignment | None:
        of_groups = self._for_groups.get(name, [])
        candidates = [a for a in of_groups if a.group == "all" or host in self._members.get(a.group or "", ())]
        candidates += self._for_hosts.get((host, name), [])
        # None is left where -e sets another value.
        return max((a for a in reversed(candidates) if _could_yield(a.text, raw)), key=self._rank, default=None)

    def _rank(self, assignment: Assignment) -> tuple[bool, bool, bool, int]:
        """Ansible's precedence, assuming that the smaller of two groups is the child."""
        in_vars_file = bool({"group_vars", "host_vars"}.intersection(PurePath(assignment.file).parts))
        size = len(self._members.get(assignment.group or "", ()))
        return assignment.group is None, assignment.group != "all", in_vars_file, -size


def _unquoted(text: str) -> str:
    return text.partition(" #")[0].strip().strip("\"'")


def _could_yield(text: str | None, raw: object) -> bool:
    if text is None or "\\" in text or isinstance(raw, bool) or not isinstance(raw, (str, int, float)):
        return True
    if isinstance(raw, str):
        return raw in text if raw else not _unquoted(text)
    try:
        return float(_unquoted(text)) == raw
    except ValueError:
        return False
