"""An inventory as evidence holds it: groups, each host's effective settings, and where they were written."""

from __future__ import annotations

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from ..knowledge.spelling import did_you_mean
from ..knowledge.variables import KNOWN
from ..readers.inventory.outline import DYNAMIC, Assignment, Fault, Input, Mention
from ..readers.inventory.key_pairs import KeyPair
from ..readers.source import Line
from ..wording import listing
from .finding import NotSeen
from .plain import from_plain

# withheld: may be a secret. deferred: known only at install time. undefined: refers to a variable nothing defines.
State = Literal["set", "withheld", "deferred", "undefined", "malformed"]
HIDDEN = "(hidden)"
BLANK = "empty or a placeholder"
_LONGEST_SHOWN = 160


@dataclass(frozen=True)
class Setting:
    """One value of one variable, and the hosts on which it is in effect."""

    name: str
    state: State
    hosts: tuple[str, ...] = ()
    value: Any = None
    note: str = ""  # why there is no value
    typed: str = ""  # for a version, the text in the file
    text_form: str = ""  # "json" or "python" where a list or mapping reaches the installer as text
    file: str | None = None
    line: int | None = None

    @property
    def place(self) -> Line:
        shown = self.value if isinstance(self.value, str) else json.dumps(self.value, ensure_ascii=False)
        if self.state != "set" or len(shown) > _LONGEST_SHOWN:
            shown = "..."
        return Line(f"{self.name}={self.typed or shown}", self.file, self.line)

    @property
    def mention(self) -> Line:
        """The line without its value."""
        return Line(self.name, self.file, self.line)

    @property
    def is_blank(self) -> bool:
        return self.note == BLANK or (self.state == "set" and self.value in (None, ""))

    def read(self) -> Any:
        if self.state == "withheld":
            raise LookupError(f"the value of {self.name} is not collected; see collect/openshift3/redaction.py")
        if self.state == "deferred":
            raise NotSeen(
                f"The value of {self.name} cannot be known before the install: {self.note}.", evidence=[self.place]
            )
        if self.state != "set":
            cause = "inventory.undefined_variable" if self.state == "undefined" else "inventory.malformed_value"
            raise NotSeen(f"{self.name} has no usable value.", cause, [self.place])
        return self.value


class Inventory:
    def __init__(self, data: Mapping[str, Any]) -> None:
        # False where Ansible stopped reading, so that groups and values would mislead.
        self.complete: bool = data["complete"]
        self.groups: dict[str, list[str]] = data["groups"]
        self.settings = [Setting(**{**item, "hosts": tuple(item["hosts"])}) for item in data["settings"]]
        # Every place where an installer variable, or a near miss of one, is written; without the values.
        self.assignments = [Assignment(**item) for item in data["assignments"]]
        self.faults = [Fault(**item) for item in data["faults"]]
        self.inputs = [Input(**item) for item in data.get("inputs", [])]
        self.used_in_templates: set[str] = set(data["used_in_templates"])
        self.group_lines = {item[0]: Mention(*item) for item in reversed(data["group_lines"])}
        self.host_lines = {item[0]: Mention(*item) for item in reversed(data["host_lines"])}
        # Certificates in each file that the inventory names as a CA; None where it cannot be read.
        self.certificate_counts: dict[str, int | None] = data["certificate_counts"]
        self.key_pairs: list[KeyPair] = from_plain(list[KeyPair], data.get("key_pairs", []))

    @cached_property
    def misspellings(self) -> dict[str, str]:
        """Each variable name that looks like a slip, with the name that was meant."""
        names = {assignment.name for assignment in self.assignments} - self.used_in_templates
        return {name: meant for name in sorted(names) if (meant := did_you_mean(name, KNOWN))}

    @cached_property
    def files_read(self) -> list[Line]:
        """Those whose lines were parsed."""
        return [Line(f"read as {each.kind}", each.file) for each in self.inputs if each.kind not in ("", DYNAMIC)]

    @cached_property
    def variables_read(self) -> list[Line]:
        """What a check examines that looks for a variable: the names of those in effect, a line for each file."""
        by_file: dict[str | None, list[str]] = {}
        for setting in self.settings:
            by_file.setdefault(setting.file, []).append(setting.name)
        return [Line(f"sets {listing(names)}", file) for file, names in by_file.items()]

    def members_line(self, group: str) -> Line:
        header = [*self.group_place(group), Line("")][0]
        return header._replace(text=f"[{group}] {listing(self.members(group))}")

    def members(self, group: str) -> list[str]:
        return self.groups.get(group, [])

    def group_place(self, group: str) -> list[Line]:
        mention = self.group_lines.get(group)
        return [Line(f"[{group}]", mention.file, mention.line)] if mention else []

    def host_place(self, host: str) -> list[Line]:
        mention = self.host_lines.get(host)
        return [Line(host, mention.file, mention.line)] if mention else []
