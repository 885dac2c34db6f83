"""The installer's run, as evidence holds it. Its arguments may be secrets, so none is kept."""

from __future__ import annotations

from dataclasses import dataclass, field

SECTION = "install"


@dataclass
class Run:
    program: str = ""
    not_started: str = ""  # why: "gate" or "check_mode"
    partial: str = ""  # the step, if the command is known to leave no finished cluster
    status: int = 0
    seconds: int = 0
    log: str = ""
    last_lines: list[tuple[int, str]] = field(default_factory=list)
