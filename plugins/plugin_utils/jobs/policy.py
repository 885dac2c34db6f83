"""Validating the waivers and the site's findings that a job is given."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import Any

from ..errors import InputError
from ..evidence.policy import Policy, SiteFinding, SiteLine, Waiver
from ..knowledge.spelling import did_you_mean
from ..limits import POLICY_TEXT, SITE_FINDINGS, WAIVERS, Limit
from ..model.finding import WORST_FIRST
from ..option_values import as_list
from ..options import Options
from ..readers.logs.scrub import scrubbed
from ..results import findings_in
from ..wording import listing

Groups = Mapping[str, Sequence[str]]

_WAIVER_KEYS = ("id", "reason", "hosts", "until")
_FINDING_KEYS = ("id", "status", "message", "fix", "hosts", "evidence", "caused_by", "source", "waiver")
_RESULT_KEYS = {"findings", "results", "changed", "skipped"}
_OTHER_NAMES = {"check": "id", "name": "id", "msg": "message", "why": "reason", "expires": "until", "state": "status"}
_ID = re.compile(r"[a-z][a-z0-9_-]*(?:\.[a-z0-9_-]+)+")
_ID_PATTERN = re.compile(r"[a-z0-9_.*?\[\]!-]+")


def _quoted(text: str) -> str:
    """A secret is hidden first, since it would not be recognised once it is cut."""
    return repr(scrubbed(text[: POLICY_TEXT.maximum])[:60])


class _Entry:
    """One item of a list. Its errors say which."""

    def __init__(self, place: str, item: object, keys: Collection[str], example: str) -> None:
        self._place = place
        if not isinstance(item, Mapping):
            raise self.error(f"it must be a mapping, such as {example}")
        self.values: dict[str, Any] = {str(key).lower(): value for key, value in item.items()}
        if isinstance(name := self.values.get("id"), str):
            self._place += f" ({_quoted(name)})"
        for key in (key for key in map(str, item) if key.lower() not in keys):
            right = did_you_mean(key, keys) or _OTHER_NAMES.get(key.lower(), "")
            hint = f"did you mean {right}?" if right in keys else f"write it as {example}"
            raise self.error(f"it has the unknown key {_quoted(key)}; {hint}")

    def error(self, problem: str) -> InputError:
        return InputError(f"{self._place}: {problem}")

    def as_text(self, key: str, value: object) -> str:
        if isinstance(value, (Mapping, list, bool)):
            raise self.error(f"{key} must be text")
        if len(text := "" if value is None else str(value)) > POLICY_TEXT.maximum:
            raise self.error(POLICY_TEXT.exceeded_by(key))
        return text.strip()

    def text(self, key: str, *, required: bool = False) -> str:
        if not (text := self.as_text(key, self.values.get(key))) and required:
            raise self.error(f"it needs {'an' if key == 'id' else 'a'} {key}")
        return text

    def prose(self, key: str, *, required: bool = False) -> str:
        """On one line and without secrets, since a task may have put a command's output there."""
        return " ".join(scrubbed(self.text(key, required=required)).split())

    def hosts(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.as_text("each of hosts", each) for each in as_list(self.values.get("hosts"))))


def _numbered(option: str, items: Sequence[Any], limit: Limit) -> Iterator[tuple[str, Any]]:
    if len(items) > limit.maximum:
        raise InputError(limit.exceeded_by(option))
    return ((f"{option}, item {number}", item) for number, item in enumerate(items, 1))


def parse_waivers(items: Sequence[Any], groups: Groups, option: str = "waivers") -> list[Waiver]:
    example = '{id: system.disk, reason: "A lab cluster", hosts: [node1], until: 2030-01-31}'
    entries = (_Entry(place, item, _WAIVER_KEYS, example) for place, item in _numbered(option, items, WAIVERS))
    return [_waiver(entry, groups) for entry in entries]


def _waiver(entry: _Entry, groups: Groups) -> Waiver:
    if not _ID_PATTERN.fullmatch(pattern := entry.text("id", required=True).lower()):
        raise entry.error("its id must be one topic, check id or glob, such as dns, dns.api or dns.*")
    # A template that selects no host must not widen the waiver to all of them.
    if "hosts" in entry.values and not entry.hosts():
        raise entry.error("hosts is empty; name some, or leave the key out to waive the check on all hosts")
    if pattern_sign := re.search(r"[!&~]", re.sub(r"\[.*?\]", "", " ".join(entry.hosts()))):
        raise entry.error(f"hosts takes names, groups and globs, but not Ansible's patterns with {pattern_sign[0]}")
    until = _last_day(entry)
    return Waiver(
        pattern,
        entry.prose("reason", required=True),
        () if "all" in entry.hosts() else entry.hosts(),
        until.isoformat() if until else "",
        is_expired=bool(until and until < date.today()),
        members=tuple(str(host) for name in entry.hosts() if name != "all" for host in groups.get(name, ())),
    )


def _last_day(entry: _Entry) -> date | None:
    if not (text := entry.text("until")):
        return None
    try:
        return datetime.strptime(text, "%Y-%m-%d").date()
    except ValueError:
        raise entry.error(f"until must be a date written as YYYY-MM-DD, and not {_quoted(text)}") from None


def parse_findings(items: Sequence[Any], option: str = "findings", hosts: Sequence[str] = ()) -> list[SiteFinding]:
    """Each item is a finding, a registered result or a list of them. `hosts` are for findings that name none."""
    found: list[SiteFinding] = []
    for place, item in _numbered(option, items, SITE_FINDINGS):
        if isinstance(item, list):
            found += parse_findings(item, place, hosts)
        elif isinstance(item, Mapping) and "id" not in item and _RESULT_KEYS & item.keys():
            found += [_finding(place, each) for each in _in_result(place, item)]
        else:
            finding = _finding(place, item)
            found.append(finding if "hosts" in map(str.lower, item) else replace(finding, hosts=tuple(hosts)))
        if len(found) > SITE_FINDINGS.maximum:
            raise InputError(SITE_FINDINGS.exceeded_by(option))
    return found


def _in_result(place: str, result: Mapping[str, Any]) -> Sequence[Mapping[str, Any]]:
    try:
        return findings_in(result)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _finding(place: str, item: object) -> SiteFinding:
    entry = _Entry(place, item, _FINDING_KEYS, '{id: corp.nics, status: fail, message: "...", fix: "...", hosts: [a]}')
    if not _ID.fullmatch(check_id := entry.text("id", required=True).lower()):
        raise entry.error("its id must be TOPIC.NAME in letters, digits, _ and -, such as corp.second_nic")
    # What a module has waived counts again, so that the waivers of the run decide and the report lists them all.
    if isinstance(waiver := entry.values.get("waiver"), Mapping) and "status" in waiver:
        entry.values["status"] = waiver["status"]
    elif waiver is not None:
        raise entry.error("put its waiver into shiftready_waivers")
    if (status := (typed := entry.text("status", required=True)).lower()) not in WORST_FIRST:
        raise entry.error(f"its status must be {listing(WORST_FIRST, 'or')}, and not {_quoted(typed)}")
    return SiteFinding(
        check_id,
        status,
        entry.prose("message", required=True),
        entry.prose("fix", required=status in ("fail", "warn")),
        entry.hosts(),
        tuple(_lines(entry)),
        entry.text("caused_by").lower() or None,
    )


def _lines(entry: _Entry) -> Iterator[SiteLine]:
    """From text, a list of lines, or the evidence of another finding."""
    given = entry.values.get("evidence")
    for item in given if isinstance(given, list) else [given]:
        line = item if isinstance(item, Mapping) else {"text": item}
        text, file, host = (entry.as_text("evidence", line.get(key)) for key in ("text", "file", "host"))
        number = number if type(number := line.get("line")) is int and number > 0 else None
        yield from (SiteLine(each, file or None, number, host or None) for each in scrubbed(text).splitlines() if each)


def policy_of(options: Options, groups: Groups) -> Policy:
    """Where no host has variables of its own."""
    return Policy(parse_waivers(options.waivers, groups), parse_findings(options.findings))
