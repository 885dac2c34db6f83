"""A team's own policy: what it accepts, and what its own tasks found."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated, Literal, Optional

from ..codec import Key

Status = Literal["fail", "warn", "unknown", "skipped", "pass"]


@dataclass(frozen=True)
class Waiver:
    id: Annotated[str, Key("check")]  # a topic, a check id or a glob
    reason: Annotated[str, Key("reason")]
    hosts: Annotated[tuple[str, ...], Key("hosts")] = ()  # names, groups or globs; empty for all
    until: Annotated[str, Key("until")] = ""  # the last day on which it applies
    # Both as they were on the day when the waiver was given, so that a replay decides as the run did.
    is_expired: Annotated[bool, Key("expired")] = field(default=False, compare=False)
    members: Annotated[tuple[str, ...], Key("group_hosts")] = field(default=(), compare=False)

    def as_data(self) -> dict[str, object]:
        return {"id": self.id, "reason": self.reason, "hosts": list(self.hosts), "until": self.until or None}


@dataclass(frozen=True)
class SiteLine:
    text: Annotated[str, Key("text")]
    file: Annotated[Optional[str], Key("file")] = None
    line: Annotated[Optional[int], Key("line")] = None
    host: Annotated[Optional[str], Key("host")] = None


@dataclass(frozen=True)
class SiteFinding:
    id: Annotated[str, Key("check")]
    status: Annotated[Status, Key("status")]
    message: Annotated[str, Key("message")]
    fix: Annotated[str, Key("fix")] = ""
    hosts: Annotated[tuple[str, ...], Key("hosts")] = ()
    evidence: Annotated[tuple[SiteLine, ...], Key("evidence")] = ()
    caused_by: Annotated[Optional[str], Key("causing_check")] = None


@dataclass
class Policy:
    waivers: Annotated[list[Waiver], Key("waivers")] = field(default_factory=list)
    findings: Annotated[list[SiteFinding], Key("findings")] = field(default_factory=list)

    def add(self, other: Policy) -> None:
        """A waiver replaces an earlier one for the same checks and hosts, which may have had another date."""
        replaced = {(waiver.id, waiver.hosts) for waiver in other.waivers}
        kept = [waiver for waiver in self.waivers if (waiver.id, waiver.hosts) not in replaced]
        self.waivers = list(dict.fromkeys([*kept, *other.waivers]))
        self.findings = list(dict.fromkeys([*self.findings, *other.findings]))
