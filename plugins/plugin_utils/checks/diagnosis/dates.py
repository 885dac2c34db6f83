"""Certificates that were out of date, or seemed so by a wrong clock."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from ...knowledge.logs.causes4 import REGENERATE
from ...knowledge.logs.signature import Rank
from ...knowledge.site4 import MOST_CLOCK_SKEW
from ...model.diagnosis import Case
from ...model.times import seconds_of
from ...readers.logs.fact import Fact
from ...wording import duration, moment
from ..api import check
from ..scopes import LOGS
from .ranked_finding import RankedFinding, verdict

_DAY = 24 * 3600
_SOON = 60  # a certificate that begins within this many seconds works at the next try
_TYPING_TIME = 1800  # by which two outputs of `date` may differ only because they were not typed at once
_SET_CLOCK = (
    "Set the clock right, on the hypervisor and in the hardware too, and run NTP. New certificates would not help."
)
Dated = tuple[float, Fact]


def _dated(facts: list[Fact], field: str = "") -> list[Dated]:
    found = ((seconds_of(fact[field] if field else fact.last_when), fact) for fact in facts)
    return sorted(((seconds, fact) for seconds, fact in found if seconds), key=lambda pair: pair[0])


def _validity(case: Case, error: Fact) -> tuple[Dated | None, Dated | None]:
    """When the certificates begin and end, as far as anything shows."""
    if limit := seconds_of(error["limit"]):
        return ((limit, error), None) if error["side"].lower() == "before" else (None, (limit, error))
    made = _dated(case.ever("generated"))[-1:]
    for listed in case.all("file_date")[:1] if not made else ():  # a copy is no older than the original
        today = [seconds for seconds, _ in _dated(case.all("clock"), "date") + _dated(case.failed_calls)]
        if written := seconds_of(f"{listed['date']}:00", today[0] if today else None):
            return None, (written + _DAY, listed)
    starts = _dated(case.all("certificate_date", side="before"), "date")[-1:] or made
    ends = _dated(case.all("certificate_date", side="after"), "date")[:1] or [
        (seconds + _DAY, fact) for seconds, fact in made
    ]
    return next(iter(starts), None), next(iter(ends), None)


def _time_errors(case: Case) -> Iterator[tuple[str, Fact, float, Dated | None]]:
    """Each with what its dates say: early, late, ahead (late by a wrong clock), or nothing."""
    for error in (fact for fact in case.calls("x509_time") if case.is_needed(fact) or not fact.program):
        start, end = _validity(case, error)
        near = start or end
        on_host = _dated(
            [
                fact
                for fact in case.all("clock")
                if fact.host == error.host or (not error.host and len(case.all("clock")) == 1)
            ],
            "date",
        )
        now = seconds_of(error.when, near[0] if near else None) or (on_host[0][0] if on_host else 0)
        waits = _dated(case.ever("waits_for_api")) if error.program != "installer" else []
        if now and start and now < start[0] <= now + _SOON:
            continue
        if now and start and now < start[0]:
            yield "early", error, now, start
        elif now and end and now > end[0]:
            is_ahead = any(seconds < end[0] and now > seconds + 2 * _DAY for seconds, _ in waits)
            yield "ahead" if is_ahead else "late", error, now, end
        else:
            yield "", error, now, None


def _skews(case: Case) -> list[tuple[float, Fact, Fact]]:
    pairs = combinations(_dated(case.all("clock"), "date"), 2)
    found = [(b - a, one, other) for (a, one), (b, other) in pairs if one["zone"] == other["zone"]]
    return [
        (gap, a, b)
        for gap, a, b in found
        if (a["name"] or a.host) != (b["name"] or b.host) and gap > (MOST_CLOCK_SKEW if a["name"] else _TYPING_TIME)
    ]


@check("time.clock", LOGS)
def clock(case: Case) -> Iterator[RankedFinding]:
    """A wrong clock makes sound certificates look invalid."""
    errors = list(_time_errors(case))
    wrong = [(kind, error, now, limit) for kind, error, now, limit in errors if kind in ("early", "ahead") and limit]
    for kind, _, now, limit in wrong[:1]:
        side = (
            "before the certificate begins"
            if kind == "early"
            else "past its end, though the installer's clock was within it"
        )
        message = (
            f"A machine's clock reads {moment(now)}, {duration(abs(limit[0] - now))} {side} ({moment(limit[0])}). "
            "Its clock is wrong, or that of the host that made the certificate was."
        )
        yield verdict(Rank.PROVEN, message, _SET_CLOCK, [each for _, each, _, _ in wrong], limit[1])
        return
    for gap, one, other in _skews(case)[:1]:
        unexplained = [error for kind, error, _, _ in errors if not kind]
        message = (
            f"The clocks of {one['name'] or one.host} and {other['name'] or other.host} are {duration(gap)} apart."
        )
        yield verdict(Rank.PROVEN if unexplained else Rank.POSSIBLE, message, _SET_CLOCK, [one, other], unexplained)


@check("certs.expired", LOGS)
def expired(case: Case) -> Iterator[RankedFinding]:
    """Certificates had expired when they were used."""
    errors = list(_time_errors(case))
    late = [(error, now, limit) for kind, error, now, limit in errors if kind == "late" and limit]
    if late:
        error, now, (end, source) = late[0]
        is_ignitions = case.generation == 4 and "pull" not in error.context
        yield verdict(
            Rank.PROVEN,
            f"The certificate{f' of {error.target}' * bool(error.target)} expired at {moment(end)}, "
            f"{duration(now - end)} before it was used." + " Those in the Ignition files last 24 hours." * is_ignitions,
            f"{REGENERATE if is_ignitions else 'Renew it.'} "
            f"If the date was not {moment(now)[:10]}, set the clock instead.",
            [each for each, _, _ in late],
            source,
        )
    elif errors and not any(kind for kind, _, _, _ in errors) and not _skews(case):
        facts = [error for _, error, _, _ in errors]
        yield verdict(
            Rank.POSSIBLE,
            f"A certificate{f' of {facts[0].target}' * bool(facts[0].target)} has expired or is not yet "
            "valid. No date shows whether it is old or a clock is wrong.",
            "Run date -u on each machine, and: "
            f"openssl s_client -connect {facts[0].endpoint or 'HOST:PORT'} | openssl x509 -noout -dates",
            facts,
        )
