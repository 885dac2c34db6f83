"""What a run did not check, by reason."""

from __future__ import annotations

from typing import NamedTuple

from ..model.derived import grouped
from ..model.finding import Finding


class Gap(NamedTuple):
    """One reason for not checking, however many checks it stopped."""

    status: str
    reason: str
    ids: list[str]
    hosts: list[str]


def gaps(findings: list[Finding]) -> list[Gap]:
    unchecked = (each for each in findings if each.is_unchecked)
    by_reason = grouped(((each.status, f"{each.message} {each.fix}".strip()), each) for each in unchecked)
    return [
        Gap(
            status,
            reason,
            list(dict.fromkeys(finding.id for finding in alike)),
            list(dict.fromkeys(host for finding in alike for host in finding.hosts)),
        )
        for (status, reason), alike in by_reason.items()
    ]
