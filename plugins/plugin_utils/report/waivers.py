"""What became of each waiver, for the report."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ..checks.runner import all_checks
from ..checks.waivers import WAIVABLE
from ..evidence.policy import Waiver
from ..knowledge.spelling import did_you_mean
from ..model.finding import Finding, id_matches
from ..wording import listing


class WaiverUse(NamedTuple):
    waiver: Waiver
    state: Literal["applied", "expired", "unmatched"]
    note: str = ""  # unless it was applied

    def as_data(self) -> dict[str, object]:
        return {**self.waiver.as_data(), "state": self.state}


def waiver_uses(waivers: Iterable[Waiver], findings: list[Finding]) -> list[WaiverUse]:
    applied = {finding.waived.waiver for finding in findings if finding.waived}
    return [WaiverUse(each, "applied") if each in applied else _without_effect(each, findings) for each in waivers]


def _without_effect(waiver: Waiver, findings: list[Finding]) -> WaiverUse:
    subject = f"The waiver for {waiver.id}" + (f" on {listing(waiver.hosts)}" if waiver.hosts else "")
    if waiver.is_expired:
        note = f"{subject} expired after {waiver.until}, and no longer applies. Its reason was: {waiver.reason}"
        return WaiverUse(waiver, "expired", note)
    return WaiverUse(waiver, "unmatched", f"{subject} matches nothing: {_why_unmatched(waiver, findings)}")


def _why_unmatched(waiver: Waiver, findings: list[Finding]) -> str:
    matching = [finding for finding in findings if id_matches(finding.id, [waiver.id])]
    if problems := [finding for finding in matching if finding.status in WAIVABLE]:
        if hosts := [host for finding in problems for host in finding.hosts]:
            return f"what was found is on {listing(hosts)}."
        return "what was found is about the whole site, so only a waiver without hosts covers it."
    if any(finding.waived for finding in matching):
        return "other waivers cover all that was found."
    if matching:
        return "the check was skipped." if any(each.status == "skipped" for each in matching) else "the check passed."
    known = {*(check.id for check in all_checks()), *(finding.id for finding in findings)}
    if any(id_matches(check_id, [waiver.id]) for check_id in known):
        return "that check does not apply to this run."
    right = did_you_mean(waiver.id, known | {check_id.partition(".")[0] for check_id in known})
    return "no check of this run has that id." + (f" Did you mean {right}?" if right else "")
