"""What was fixed and what is new since the report that a run replaces."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..files import read_json
from ..model.finding import Finding
from ..rendering import printable, some
from .document import REPORT_SCHEMA, Report

Hosts = dict[str, None]  # in order
_MOST_HOSTS = 3
_MOST_CHANGES = 12
_HEADINGS = {
    "mended": "Fixed since the earlier report",
    "new": "New since the earlier report",
    "remaining": "Still there",
    "waived": "Found earlier, and now waived",
    "unchecked": "Found earlier, but not checked this time",
    "gone": "Found earlier, and no longer reported",
}


class Change(NamedTuple):
    id: str
    hosts: tuple[str, ...] = ()  # empty for the check as a whole

    def __str__(self) -> str:
        return f"{self.id} (on {some(self.hosts, _MOST_HOSTS)})" if self.hosts else self.id


@dataclass
class Changes:
    mended: list[Change] = field(default_factory=list)  # fixed; the name is a field of report.json
    new: list[Change] = field(default_factory=list)
    remaining: list[Change] = field(default_factory=list)
    waived: list[Change] = field(default_factory=list)
    unchecked: list[Change] = field(default_factory=list)
    gone: list[Change] = field(default_factory=list)  # the check no longer applies, or other logs were given

    def as_data(self) -> dict[str, Any]:
        return {
            kind: [{"id": change.id, "hosts": list(change.hosts)} for change in changes]
            for kind, changes in vars(self).items()
        }

    def sentences(self) -> list[str]:
        return [
            printable(f"{_HEADINGS[kind]}: {some(list(map(str, changes)), _MOST_CHANGES)}.")
            for kind, changes in vars(self).items()
            if changes
        ]

    def is_new(self, finding: Finding) -> bool:
        return any(
            change.id == finding.id and (not change.hosts or not set(change.hosts).isdisjoint(finding.hosts))
            for change in self.new
        )


def earlier_findings(path: Path, report: Report) -> list[Finding] | None:
    """None unless the file is a report of the same kind, and not of another cluster."""
    try:
        data = read_json(path)
        title = data.get("title", "Diagnosis" if "stage" in data else "Preflight")
        if data["schema"] != REPORT_SCHEMA or title != report.title:
            return None
        if report.cluster and data.get("cluster") not in (None, "", report.cluster):
            return None
        return [
            Finding(item["status"], "", hosts=tuple(map(str, item["hosts"])), id=str(item["id"]))
            for item in data["findings"]
        ]
    except (InputError, AttributeError, KeyError, TypeError):
        return None


def _hosts_by_id(findings: Iterable[Finding]) -> dict[str, Hosts]:
    """A finding without hosts counts under the empty name."""
    hosts: dict[str, Hosts] = {}
    for finding in findings:
        hosts.setdefault(finding.id, {}).update(dict.fromkeys(finding.hosts or [""]))
    return hosts


def compare(earlier: list[Finding], findings: list[Finding]) -> Changes:
    """By check and host, since messages hold times and counts. Only a check that ran can show a fault fixed."""
    before = _hosts_by_id(each for each in earlier if each.is_fault)
    now = _hosts_by_id(each for each in findings if each.is_fault)
    unseen = _hosts_by_id(each for each in findings if each.is_unchecked)
    waived = _hosts_by_id(each for each in findings if each.waived)
    worse = {each.id for each in findings if each.status == "fail"}
    worse -= {each.id for each in earlier if each.status == "fail"}
    reported = {each.id for each in findings}
    changes = Changes()
    for check_id, hosts in now.items():
        if check_id not in before or check_id in worse:
            changes.new.append(Change(check_id))
            continue
        if added := tuple(host for host in hosts if host and host not in before[check_id]):
            changes.new.append(Change(check_id, added))
        if len(added) < len(hosts):
            changes.remaining.append(Change(check_id))
    for check_id, hosts in before.items():
        if check_id not in reported:
            changes.gone.append(Change(check_id))
        elif "" not in now.get(check_id, {}):
            _sort_out(changes, check_id, hosts, *(each.get(check_id, {}) for each in (now, waived, unseen)))
    return changes


def _sort_out(changes: Changes, check_id: str, before: Hosts, now: Hosts, waived: Hosts, unseen: Hosts) -> None:
    quiet = dict.fromkeys(host for host in before if host not in now and (host or not now))
    for kind, reason in ((changes.waived, waived), (changes.unchecked, unseen), (changes.mended, quiet.copy())):
        if hosts := [host for host in quiet if reason and (not host or host in reason or "" in reason)]:
            for host in hosts:
                del quiet[host]
            is_whole = len(hosts) == len(before) and not now
            kind.append(Change(check_id, () if is_whole else tuple(filter(None, hosts))))
