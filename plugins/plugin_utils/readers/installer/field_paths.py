"""Finds the line of a YAML file that one of the installer's field paths means.

It writes a path in any letter case, and may leave out a level or a list's index.

Sample input::

    hosts:
      - interfaces: [{name: eno1, macAddress: "52:54:00:00:00:01"}]
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ... import limits
from ...knowledge.installer_program import FIELD_ALIASES, HOST_ORDER
from ...libraries import yaml
from ..yaml_text import compose, line_of, mapping_entries
from .answers import Message


class Entry(NamedTuple):
    node: yaml.Node | None
    line: int = 0
    name: str = ""  # in lower case

    @property
    def is_set(self) -> bool:
        return self.node is not None and not self.node.tag.endswith(":null")

    @property
    def text(self) -> str:
        return str(self.node.value) if isinstance(self.node, yaml.ScalarNode) and self.is_set else ""

    def children(self) -> list[Entry]:
        """With each spelling of a key that is given twice."""
        found = mapping_entries(self.node) if isinstance(self.node, yaml.MappingNode) else ()
        return [Entry(item, line_of(key), str(key.value).lower()) for key, item, _ in found]

    def items(self) -> list[Entry]:
        found = self.node.value if isinstance(self.node, yaml.SequenceNode) else ()
        return [Entry(item, line_of(item)) for item in found]

    def at(self, *names: str) -> list[Entry]:
        """In each item of the lists on the way."""
        if not names:
            return [self]
        below = (key for part in self.items() or [self] for key in part.children() if key.name == names[0].lower())
        return [each for key in below for each in key.at(*names[1:])]

    def descendants(self) -> Iterator[Entry]:
        queue = [self]
        for each in queue:
            yield each
            queue += [*each.children(), *each.items()] if len(queue) < limits.INSTALL_CONFIG_VALUES.maximum else []

    def holds(self, value: str) -> bool:
        return any(each.text == value for each in (self, *self.items(), *self.at("cidr")))


def read_fields(text: str) -> Entry:
    """Empty if it is not YAML."""
    try:
        return Entry(compose(text, ""))
    except ValueError:
        return Entry(None)


def line_for(root: Entry, message: Message) -> int:
    """Where several items of a list fit, or the file lacks the field, that of its nearest parent. Else 0."""
    if message.kind == "unknown field":
        lines = [each.line for each in root.descendants() if each.name == (message.value or "").lower()]
        return lines[0] if len(set(lines)) == 1 else 0
    if not message.field:
        return (
            int(found[1]) if (found := re.search(r"yaml:(?: unmarshal errors:)? line (\d{1,9})", message.text)) else 0
        )
    # Each candidate, with whether the file has all of the path so far.
    candidates, parent = [(root, True)], root
    for step in re.findall(r"\w+", message.field.lower()):
        if step.isdigit():
            candidates = _numbered(candidates, int(step), is_sorted="baremetal.hosts" in message.field.lower())
        else:
            candidates = [new for old in candidates for new in _named(*old, step)]
        parent = candidates[0][0] if len(candidates) == 1 and candidates[0][1] else parent
    if message.kind == "Required value" or message.value == "":
        fitting = [each for each, is_whole in candidates if not (is_whole and each.node and each.node.value)]
    else:
        present = [each for each, is_whole in candidates if is_whole]
        fitting = [each for each in present if message.value and each.holds(message.value)]
        if fitting:
            chosen = fitting[-1 if message.kind == "Duplicate value" else 0]
            return next((each for each in chosen.items() if each.text == message.value), chosen).line
        fitting = present
    fitting = fitting or [each for each, _ in candidates]
    return fitting[0].line if len(fitting) == 1 else parent.line


def in_network_config(root: Entry, message: Message) -> tuple[Message, int]:
    """A message about a numbered host, with its path and its name in this file, and the line."""
    path = "hosts" if root.at("hosts") else "platform.baremetal.hosts"
    hosts = list(enumerate(host for each in root.at(*path.split(".")) for host in each.items()))
    if path != "hosts":
        hosts.sort(key=lambda pair: _rank(pair[1]))
    states = [(at, host, state) for at, host in hosts for state in host.at("networkConfig")[-1:] if state.is_set]
    if message.host is None or message.host >= len(states):
        return message._replace(text=f"NMState number {(message.host or 0) + 1}: {message.text}", field=""), 0
    number, host, state = states[message.host]
    field, word = f"{path}[{number}].networkConfig", message.value
    names = [
        each.text for each in (*host.at("hostname"), *host.at("name")) if re.fullmatch(r"[\w.-]{1,253}", each.text)
    ]
    lines = {each.line for each in state.descendants() if word and (each.name == word.lower() or each.text == word)}
    text = f"{' of '.join((field, *names[:1]))}: {message.text}"
    return message._replace(text=text, field=field), min(lines, default=state.line)


def _rank(host: Entry) -> int:
    return HOST_ORDER.get("".join(role.text for role in host.at("role")), 0)


def _named(field: Entry, is_whole: bool, name: str) -> Iterator[tuple[Entry, bool]]:
    for part in (field.items() if is_whole else []) or [field]:
        lower = (
            each for key in part.children() if key.name != "metadata" for each in key.children() if each.name == name
        )
        found = (part.at(name) or part.at(FIELD_ALIASES.get(name, name)) or list(lower)) if is_whole else []
        yield (found[-1], True) if found else (part, False)


def _numbered(candidates: list[tuple[Entry, bool]], number: int, *, is_sorted: bool) -> list[tuple[Entry, bool]]:
    if len(candidates) > 1 and not any(each.items() for each, _ in candidates):  # as in failureDomains.name[1]
        return candidates[number : number + 1] or candidates
    found = []
    for each, is_whole in candidates:
        items = each.items() if is_whole else []
        if is_sorted and each.name == "hosts":
            items.sort(key=_rank)
        found.append((items[number], True) if number < len(items) else (each, is_whole and bool(each.text)))
    return found
