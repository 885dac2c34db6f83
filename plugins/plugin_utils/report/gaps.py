"""What a run did not check, by reason."""

from __future__ import annotations

from typing import NamedTuple

from ..model.finding import Finding


class Gap(NamedTuple):
    """One reason for not checking, however many checks it stopped."""

    status: str
    reason: str
    ids: list[str]
    hosts: list[str]


def gaps(findings: list[Finding]) -> list[Gap]:
    by_reason: dict[tuple[str, str], list[Finding]] = {}
    for finding in findings:
        if finding.status in ("unknown", "skipped"):
            by_reason.setdefault((finding.status, f"{finding.message} {finding.fix}".strip()), []).append(finding)
    return [
        Gap(
            status,
            reason,
            list(dict.fromkeys(finding.id for finding in alike)),
            list(dict.fromkeys(host for finding in alike for host in finding.hosts)),
        )
        for (status, reason), alike in by_reason.items()
    ]
