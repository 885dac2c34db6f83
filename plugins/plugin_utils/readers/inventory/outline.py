"""The file and line of each group, host, variable and error. Ansible supplies the values, but not their lines."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple, Optional

from ...codec import Key

FaultKind = Literal["syntax", "undefined_child", "undefined_parent", "ignored"]
DYNAMIC = "dynamic inventory"  # the kind of a script, or of a plugin's settings


@dataclass(frozen=True)
class Assignment:
    name: Annotated[str, Key("name")]
    text: Annotated[Optional[str], Key("text")]  # as typed, for a scalar. It may be a secret.
    group: Annotated[Optional[str], Key("group")]  # the group it is set for, or None for
    hosts: Annotated[tuple[str, ...], Key("hosts")]  # the hosts it is set on
    file: Annotated[str, Key("file")]
    line: Annotated[int, Key("line")]


class Mention(NamedTuple):
    """A group or host named on a line. Saved as a list, so the order stays."""

    name: str
    file: str
    line: int


@dataclass(frozen=True)
class Fault:
    """Something that Ansible rejects or skips. No field quotes a value, which may be a secret."""

    kind: Annotated[FaultKind, Key("kind")]
    file: Annotated[str, Key("file")]
    line: Annotated[Optional[int], Key("line")]
    reason: Annotated[str, Key("reason")]
    fix: Annotated[str, Key("fix")]
    group: Annotated[str, Key("group")] = ""  # the section in which it appears
    subject: Annotated[str, Key("subject")] = ""  # the undefined group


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
