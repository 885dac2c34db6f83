"""A finding: what a check saw, what follows from it and how to fix it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from ..knowledge.releases import Span
from ..readers.source import Line

Status = Literal["fail", "warn", "unknown", "skipped", "pass"]
WORST_FIRST: tuple[Status, ...] = ("fail", "warn", "unknown", "skipped", "pass")
COMMAND_FOLLOWS = ", run:\n"  # in a fix, before a command that may be long


@dataclass(frozen=True)
class Finding:
    status: Status
    message: str
    fix: str = ""
    evidence: tuple[Line, ...] = ()
    hosts: tuple[str, ...] = ()
    caused_by: str | None = None
    id: str = ""  # the runner fills in the check's id
    installers: Span | None = None  # set where the fault affects only some installer versions

    @property
    def topic(self) -> str:
        return self.id.partition(".")[0]

    @property
    def is_fault(self) -> bool:
        return self.status in ("fail", "warn")

    def as_data(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "status": self.status,
            "hosts": list(self.hosts),
            "message": self.message,
            "evidence": [line.as_data() for line in self.evidence],
            "fix": self.fix,
            "caused_by": self.caused_by,
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Finding:
        evidence = tuple(Line(**line) for line in data["evidence"])
        return cls(
            data["status"], data["message"], data["fix"], evidence, tuple(data["hosts"]), data["caused_by"], data["id"]
        )


def fail(
    message: str,
    fix: str,
    evidence: Iterable[Line] = (),
    *,
    hosts: Iterable[str] = (),
    caused_by: str | None = None,
    installers: Span | None = None,
) -> Finding:
    return Finding("fail", message, fix, tuple(evidence), tuple(hosts), caused_by, installers=installers)


def warn(message: str, fix: str, evidence: Iterable[Line] = (), **details: Any) -> Finding:
    return replace(fail(message, fix, evidence, **details), status="warn")


def fail_or_warn(
    message: str, fix: str, evidence: Iterable[Line] = (), *, fatal: bool = True, **details: Any
) -> Finding:
    return (fail if fatal else warn)(message, fix, evidence, **details)


def unknown(message: str, fix: str = "", evidence: Iterable[Line] = (), **details: Any) -> Finding:
    """What could not be checked. Unlike raising MissingEvidence, it lets the check go on."""
    return replace(fail(message, fix, evidence, **details), status="unknown")


def passed(claim: str, examined: Iterable[Line], *, hosts: Iterable[str] = ()) -> Finding:
    """What was examined and found right. It counts only if it names something, and if its check finds nothing else."""
    return Finding("pass", claim, "", tuple(examined), tuple(hosts))


class MissingEvidence(Exception):
    """Raised on reading something that the evidence does not hold. The check that asked becomes `unknown`."""

    def __init__(
        self,
        reason: str,
        caused_by: str | None = None,
        evidence: Iterable[Line] = (),
        fix: str = "",
        status: Status = "unknown",
    ) -> None:
        super().__init__(reason)
        self.finding = Finding(status, reason, fix, tuple(evidence), caused_by=caused_by)

    def on(self, host: str) -> Finding:
        return replace(self.finding, hosts=(host,))
