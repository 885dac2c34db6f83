"""All verdicts together: the cause first, then further faults, leads and symptoms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...knowledge.logs.signature import Rank
from ...model.diagnosis import Case, lines
from ...model.finding import WORST_FIRST, Finding
from ...model.ranking import arrange, linked
from ...readers.source import Line
from ..runner import LEFT_OUT, all_checks, crashed, id_matches, merged
from ..scopes import LOGS
from .known_issues import known_messages, last_words, next_steps, noise, unknown_signatures
from .ranked_finding import RankedFinding
from .site import site_faults

_MOST_OF_AN_ID = 3
_ALWAYS_NEWS = (Rank.SITE, Rank.SYMPTOM, Rank.RISK)


def _verdicts(case: Case) -> Iterator[RankedFinding]:
    yield from known_messages(case)
    for check in (check for check in all_checks() if check.scope is LOGS):
        try:
            found = list(check.rule(case))
        except Exception as error:  # one broken rule must not hide what the others find
            found = [RankedFinding(Rank.SYMPTOM, crashed(error))]
        yield from (each.with_id(check.id) for each in found)
    from_site = {verdict.finding: verdict.rank for verdict in site_faults(case)}
    yield from (RankedFinding(from_site.get(finding, Rank.SITE), finding) for finding in arrange(from_site))


def diagnose(case: Case, skip: Sequence[str] = ()) -> list[Finding]:
    verdicts = list(_verdicts(case))
    if not any(each.finding.status == "fail" for each in verdicts):
        verdicts = [*last_words(case), *verdicts]
    left_out = {each.finding.id for each in verdicts if id_matches(each.finding.id, skip)}
    ranked = _merged(_worth_telling(_best_first(each for each in verdicts if each.finding.id not in left_out)))
    causes = [each.finding for each in ranked if each.finding.status == "fail"]
    findings = [_placed(each, causes, case) for each in ranked]
    findings += [
        Finding("unknown", f"{each.file}: {each.reason}.", each.fix, id="installer.input")
        for each in case.logs.problems
    ]
    findings += [*unknown_signatures(case), *_summary(case, causes)]
    findings += [replace(LEFT_OUT, id=check_id) for check_id in sorted(left_out)]
    return sorted([*linked(findings), *noise(case)], key=lambda finding: WORST_FIRST.index(finding.status))


def _best_first(verdicts: Iterable[RankedFinding]) -> list[RankedFinding]:
    """The failed task is the least telling of its rank."""
    return sorted(verdicts, key=lambda each: (each.rank, each.finding.id == "installer.failed_task"))


def _worth_telling(verdicts: Iterable[RankedFinding]) -> Iterator[RankedFinding]:
    """A line that a better verdict has explained does not also count for a weaker one."""
    explained: set[Line] = set()
    counts: Counter[str] = Counter()
    for rank, finding in verdicts:
        counts[finding.id] += 1
        is_explained = rank not in _ALWAYS_NEWS and not explained.isdisjoint(finding.evidence[:1])
        is_one_too_many = rank != Rank.SITE and counts[finding.id] > _MOST_OF_AN_ID
        if is_explained or is_one_too_many:
            continue
        if finding.status == "fail":
            explained.update(finding.evidence)
        yield RankedFinding(rank, finding)


def _merged(verdicts: Iterable[RankedFinding]) -> list[RankedFinding]:
    """Those with the same words take the place of the first and the rank of the last."""
    alike: dict[tuple[str, str], list[RankedFinding]] = {}
    for verdict in verdicts:
        alike.setdefault((verdict.finding.id, verdict.finding.message), []).append(verdict)
    return [
        RankedFinding(group[-1].rank, finding)
        for group in alike.values()
        for finding in merged(each.finding for each in group)
    ]


def _placed(verdict: RankedFinding, causes: list[Finding], case: Case) -> Finding:
    finding = verdict.finding
    if case.has_succeeded and finding.status == "fail":
        return replace(
            finding, status="warn", message=f"{finding.message} The installer's last run completed all the same."
        )
    is_consequence = causes and verdict.rank == Rank.SYMPTOM and finding.is_fault and finding.id != causes[0].id
    return replace(finding, caused_by=causes[0].id, fix=f"Mend {causes[0].id} first.") if is_consequence else finding


def _summary(case: Case, causes: list[Finding]) -> Iterator[Finding]:
    if case.has_succeeded:
        evidence = tuple(lines(case.ever("installed") or case.ever("recap")))
        yield Finding(
            "pass", "The installer's last run in these logs completed.", evidence=evidence, id="installer.completed"
        )
    elif not causes:
        yield Finding("unknown", "What was given proves no cause.", next_steps(case), id="installer.no_cause")
