"""What findings add up to."""

from __future__ import annotations

from ..model.finding import WORST_FIRST, Finding


def verdict(findings: list[Finding]) -> str:
    worst = min((finding.status for finding in findings), key=WORST_FIRST.index, default="unknown")
    return "incomplete" if worst in ("unknown", "skipped") else worst


def failure_summary(findings: list[Finding], fail_on: str) -> str:
    """Empty if the task is to succeed."""
    statuses = {"fail": ("fail",), "warn": ("fail", "warn"), "never": ()}[fail_on]
    failing = [finding for finding in findings if finding.status in statuses]
    if not failing:
        return ""
    more = f" ({len(failing) - 1} more in findings)" if len(failing) > 1 else ""
    return f"{failing[0].id}: {failing[0].message}{more}"
