"""The overall result of findings, and whether it stops the play."""

from __future__ import annotations

from collections import Counter

from ..model.finding import WORST_FIRST, Finding

_STOPPING = {"fail": ("fail",), "warn": ("fail", "warn"), "unknown": ("fail", "warn", "unknown"), "never": ()}


def verdict(findings: list[Finding]) -> str:
    worst = min((finding.status for finding in findings), key=WORST_FIRST.index, default="unknown")
    return "incomplete" if worst in ("unknown", "skipped") else worst


def no_problem(findings: list[Finding]) -> str:
    """The headline for the verdict `incomplete`."""
    besides = ", besides what is waived" if any(finding.waived for finding in findings) else ""
    return f"No problem found in what was checked{besides}."


def failure_summary(findings: list[Finding], fail_on: str) -> str:
    """The first finding that `fail_on` stops at. Empty if there is none."""
    failing = [finding for finding in findings if finding.status in _STOPPING[fail_on]]
    if not failing:
        return ""
    more = f" ({len(failing) - 1} more in findings)" if len(failing) > 1 else ""
    return f"{failing[0].id}: {failing[0].message}{more}"


def gate_failure(findings: list[Finding], fail_on: str) -> str:
    """Why a preflight or postflight must stop the play. Empty if it may go on."""
    # A site rule that passes must not make up for checks of ours that could not look.
    is_blind = any(finding.status == "unknown" and not finding.is_site_rule for finding in findings)
    has_passed = any(finding.status == "pass" and not (is_blind and finding.is_site_rule) for finding in findings)
    return failure_summary(findings, fail_on) or ("" if has_passed or fail_on == "never" else _no_pass(findings))


def module_failure(findings: list[Finding], fail_on: str) -> str:
    """A module covers one topic, which may not apply to the site, or may have only a warning."""
    if not findings or any(finding.is_fault or finding.waived for finding in findings):
        return failure_summary(findings, fail_on)
    return gate_failure(findings, fail_on)


def _no_pass(findings: list[Finding]) -> str:
    reasons = Counter(finding.message for finding in findings if finding.is_unchecked)
    reason = reasons.most_common(1)[0][0] if reasons else "Nothing else could be checked."
    return f"No check passed. {reason} To continue anyway, set fail_on to never."
