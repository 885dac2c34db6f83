"""Finds the line of a YAML file that one of the installer's field paths means.

It writes a path in any letter case, and may leave out a level or a list's index.

Sample input::

    hosts:
      - interfaces: [{name: eno1, macAddress: "52:54:00:00:00:01"}]
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ... import limits
from ...knowledge.installer_program import FIELD_ALIASES, HOST_ORDER
from ..yaml_fields import Document, Field
from ..yaml_text import compose
from .answers import Message


def read_fields(text: str) -> Field:
    """Absent if it is not YAML."""
    try:
        root = Field(Document(""), compose(text, ""))
    except ValueError:
        return Field(Document(""), None)
    root.line = 0  # the file as a whole
    return root


def find(start: Field, *names: str) -> list[Field]:
    """In each item of the lists on the way, and with each spelling of a key that is given twice."""
    found = [start]
    for name in names:
        parts = (part for each in found for part in each.elements() or [each])
        found = [each for part in parts for each in part.children() if _is_named(each, name)]
    return found


def descendants(start: Field) -> Iterator[Field]:
    queue = [start]
    for each in queue:
        yield each
        queue += [*each.children(), *each.elements()] if len(queue) < limits.INSTALL_CONFIG_VALUES.maximum else []


def _is_named(field: Field, name: str) -> bool:
    return field.key.lower() == name.lower()


def _holds(field: Field, value: str) -> bool:
    return any(each.scalar == value for each in (field, *field.elements(), *find(field, "cidr")))


def line_for(root: Field, message: Message) -> int:
    """Where several items of a list fit, or the file lacks the field, that of its nearest parent. Else 0."""
    if message.kind == "unknown field":
        lines = [each.line for each in descendants(root) if _is_named(each, message.value or "")]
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
        fitting = [each for each, is_whole in candidates if not (is_whole and each.written and each.written.value)]
    else:
        present = [each for each, is_whole in candidates if is_whole]
        fitting = [each for each in present if message.value and _holds(each, message.value)]
        if fitting:
            chosen = fitting[-1 if message.kind == "Duplicate value" else 0]
            return next((each for each in chosen.elements() if each.scalar == message.value), chosen).line
        fitting = present
    fitting = fitting or [each for each, _ in candidates]
    return fitting[0].line if len(fitting) == 1 else parent.line


def in_network_config(root: Field, message: Message) -> tuple[Message, int]:
    """A message about a numbered host, with its path and its name in this file, and the line."""
    path = "hosts" if find(root, "hosts") else "platform.baremetal.hosts"
    hosts = list(enumerate(host for each in find(root, *path.split(".")) for host in each.elements()))
    if path != "hosts":
        hosts.sort(key=lambda pair: _rank(pair[1]))
    states = [(at, host, state) for at, host in hosts for state in find(host, "networkConfig")[-1:] if state]
    if message.host is None or message.host >= len(states):
        return message._replace(text=f"NMState number {(message.host or 0) + 1}: {message.text}", field=""), 0
    number, host, state = states[message.host]
    field, word = f"{path}[{number}].networkConfig", message.value
    written = (each.scalar for key in ("hostname", "name") for each in find(host, key))
    names = [name for name in written if re.fullmatch(r"[\w.-]{1,253}", name)]
    lines = {each.line for each in descendants(state) if word and (_is_named(each, word) or each.scalar == word)}
    text = f"{' of '.join((field, *names[:1]))}: {message.text}"
    return message._replace(text=text, field=field), min(lines, default=state.line)


def _rank(host: Field) -> int:
    return HOST_ORDER.get("".join(role.scalar for role in find(host, "role")), 0)


def _named(field: Field, is_whole: bool, name: str) -> Iterator[tuple[Field, bool]]:
    for part in (field.elements() if is_whole else []) or [field]:
        sections = (each for each in part.children() if not _is_named(each, "metadata"))
        lower = (each for section in sections for each in section.children() if _is_named(each, name))
        found = (find(part, name) or find(part, FIELD_ALIASES.get(name, name)) or list(lower)) if is_whole else []
        yield (found[-1], True) if found else (part, False)


def _numbered(candidates: list[tuple[Field, bool]], number: int, *, is_sorted: bool) -> list[tuple[Field, bool]]:
    if len(candidates) > 1 and not any(each.elements() for each, _ in candidates):  # as in failureDomains.name[1]
        return candidates[number : number + 1] or candidates
    found = []
    for each, is_whole in candidates:
        items = each.elements() if is_whole else []
        if is_sorted and _is_named(each, "hosts"):
            items.sort(key=_rank)
        found.append((items[number], True) if number < len(items) else (each, is_whole and bool(each.scalar)))
    return found
