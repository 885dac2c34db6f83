"""Where an inventory says what. Ansible supplies the values; it does not keep the lines."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

FaultKind = Literal["syntax", "undefined_child", "undefined_parent", "ignored"]
DYNAMIC = "dynamic inventory"  # the kind of a script, or of a plugin's settings


class Assignment(NamedTuple):
    name: str
    text: str | None  # as typed, for a scalar. It may be a secret.
    group: str | None  # the group it is set for, or None for
    hosts: tuple[str, ...]  # the hosts it is set on
    file: str
    line: int


class Mention(NamedTuple):
    """A group or host named on a line."""

    name: str
    file: str
    line: int


class Fault(NamedTuple):
    """Something that Ansible rejects or passes over. No field quotes a value, which may be a secret."""

    kind: FaultKind
    file: str
    line: int | None
    reason: str
    fix: str
    group: str = ""  # the section in which it stands
    subject: str = ""  # the undefined group


class Input(NamedTuple):
    """A file that was given, or that lies among those given."""

    file: str
    kind: str = ""
    unused: str = ""  # why not, in place of a kind

    def as_data(self) -> dict[str, str]:
        return {key: value for key, value in self._asdict().items() if value}


@dataclass
class Outline:
    assignments: list[Assignment] = field(default_factory=list)
    groups: list[Mention] = field(default_factory=list)
    hosts: list[Mention] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    def extend(self, other: Outline) -> None:
        self.assignments += other.assignments
        self.groups += other.groups
        self.hosts += other.hosts
        self.faults += other.faults
