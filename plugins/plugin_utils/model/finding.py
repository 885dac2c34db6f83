"""A finding: what a check saw, what follows from it and how to fix it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from ..evidence.policy import Status as Status
from ..evidence.policy import Waiver
from ..knowledge.releases import Span
from ..readers.source import Line

WORST_FIRST: tuple[Status, ...] = ("fail", "warn", "unknown", "skipped", "pass")
COMMAND_FOLLOWS = ", run:\n"  # in a fix, before a command that may be long


def id_matches(check_id: str, patterns: Iterable[str]) -> bool:
    """Each pattern is a topic, an id or a glob."""
    wanted = (pattern.strip().lower() for pattern in patterns)
    return any(fnmatchcase(check_id, pattern) or check_id.startswith(f"{pattern}.") for pattern in wanted)


class Waived(NamedTuple):
    waiver: Waiver
    status: Status  # without the waiver

    @property
    def terms(self) -> str:
        return f"was {self.status}" + (f", until {self.waiver.until}" if self.waiver.until else "")

    def as_data(self) -> dict[str, Any]:
        return {**self.waiver.as_data(), "status": self.status}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Waived:
        return cls(Waiver(data["id"], data["reason"], tuple(data["hosts"]), data["until"] or ""), data["status"])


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
    waived: Waived | None = None  # its status is then skipped
    is_site_rule: bool = False  # the site's own tasks found it
    is_refusal: bool = False  # it copies a rule of openshift-install's validation, whose verdict then overrules it

    @property
    def topic(self) -> str:
        return self.id.partition(".")[0]

    @property
    def is_fault(self) -> bool:
        return self.status in ("fail", "warn")

    @property
    def is_unchecked(self) -> bool:
        return self.status in ("unknown", "skipped") and not self.waived

    def as_data(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "status": self.status,
            "hosts": list(self.hosts),
            "message": self.message,
            "evidence": [line.as_data() for line in self.evidence],
            "fix": self.fix,
            "caused_by": self.caused_by,
            **({"waiver": self.waived.as_data()} if self.waived else {}),
            **({"source": "site"} if self.is_site_rule else {}),
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Finding:
        return cls(
            data["status"],
            data["message"],
            data["fix"],
            tuple(Line(**line) for line in data["evidence"]),
            tuple(data["hosts"]),
            data["caused_by"],
            data["id"],
            waived=Waived.from_data(data["waiver"]) if "waiver" in data else None,
            is_site_rule="source" in data,
        )


def fail(
    message: str,
    fix: str,
    evidence: Iterable[Line] = (),
    *,
    hosts: Iterable[str] = (),
    caused_by: str | None = None,
    installers: Span | None = None,
    is_refusal: bool = False,
) -> Finding:
    return Finding(
        "fail", message, fix, tuple(evidence), tuple(hosts), caused_by, installers=installers, is_refusal=is_refusal
    )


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
        host: str = "",  # if the reason is true only of that host, whichever host's check needed it
    ) -> None:
        super().__init__(reason)
        self._host = host
        self.finding = Finding(status, reason, fix, tuple(evidence), caused_by=caused_by)

    def on(self, host: str) -> Finding:
        return replace(self.finding, hosts=(self._host or host,))
