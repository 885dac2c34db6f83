"""A 3.x inventory: its groups, each host's effective settings, and where they were written."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Optional

from ..codec import Key
from ..readers.inventory.key_pairs import KeyPair
from ..readers.inventory.outline import Assignment, Fault, Mention
from ..readers.source import Line
from .inputs import Input

# withheld: may be a secret. deferred: known only at install time. undefined: refers to a variable nothing defines.
State = Literal["set", "withheld", "deferred", "undefined", "malformed"]
HIDDEN = "(hidden)"
BLANK = "empty or a placeholder"
_LONGEST_SHOWN = 160


@dataclass(frozen=True)
class Setting:
    """One value of one variable, and the hosts on which it is in effect."""

    name: Annotated[str, Key("name")]
    state: Annotated[State, Key("state")]
    hosts: Annotated[tuple[str, ...], Key("hosts")] = ()
    value: Annotated[Any, Key("value")] = None
    note: Annotated[str, Key("note")] = ""  # why there is no value
    typed: Annotated[str, Key("typed")] = ""  # for a version, the text in the file
    # "json" or "python" where a list or mapping reaches the installer as text
    text_form: Annotated[str, Key("text_form")] = ""
    file: Annotated[Optional[str], Key("file")] = None
    line: Annotated[Optional[int], Key("line")] = None

    @property
    def location(self) -> Line:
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


@dataclass
class InventoryEvidence:
    complete: Annotated[bool, Key("complete")]  # False if Ansible stopped reading, so groups and values would mislead
    groups: Annotated[dict[str, list[str]], Key("groups")]
    settings: Annotated[list[Setting], Key("settings")]
    # Every line that sets an installer variable, or a misspelling of one; without the values.
    assignments: Annotated[list[Assignment], Key("assignments")]
    faults: Annotated[list[Fault], Key("faults")]
    used_in_templates: Annotated[list[str], Key("used_in_templates")]
    group_lines: Annotated[list[Mention], Key("group_lines")]
    host_lines: Annotated[list[Mention], Key("host_lines")]
    # Certificates in each file that the inventory names as a CA; None where it cannot be read.
    certificate_counts: Annotated[dict[str, Optional[int]], Key("certificate_counts")]
    key_pairs: Annotated[list[KeyPair], Key("key_pairs")] = field(default_factory=list)
    inputs: Annotated[list[Input], Key("inputs")] = field(default_factory=list)


@dataclass
class InstallerCommand:
    """What the installer command would run. Its arguments may be secrets, so none is kept."""

    program: Annotated[str, Key("program")] = ""
    missing: Annotated[bool, Key("missing")] = False
    ansible: Annotated[str, Key("ansible")] = ""
    error: Annotated[str, Key("error")] = ""  # why the version of Ansible is not known
    release: Annotated[Optional[str], Key("release")] = None
