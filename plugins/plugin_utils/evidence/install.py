"""The installer's run, as evidence holds it. Its arguments may be secrets, so none is kept."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated

from ..codec import Key


@dataclass
class InstallerRun:
    program: Annotated[str, Key("program")] = ""
    not_started: Annotated[str, Key("not_started")] = ""  # why: "gate" or "check_mode"
    partial: Annotated[str, Key("partial")] = ""  # the step, if the command is known to leave no finished cluster
    status: Annotated[int, Key("status")] = 0
    seconds: Annotated[int, Key("seconds")] = 0
    log: Annotated[str, Key("log")] = ""
    last_lines: Annotated[list[tuple[int, str]], Key("last_lines")] = field(default_factory=list)
