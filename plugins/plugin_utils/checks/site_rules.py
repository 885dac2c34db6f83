"""The findings of a site's own tasks, as a check would have yielded them."""

from __future__ import annotations

from dataclasses import replace

from ..evidence.policy import Policy, SiteFinding
from ..model.derived import grouped
from ..model.finding import Finding
from ..readers.source import Line

_MOST_CLAIMS = 3


def site_rules(policy: Policy) -> dict[str, list[Finding]]:
    """By id."""
    return {
        rule: _with_short_claim(found)
        for rule, found in grouped((each.id, _finding(each)) for each in policy.findings).items()
    }


def _finding(given: SiteFinding) -> Finding:
    lines = tuple(Line(line.text, line.file, line.line, line.host) for line in given.evidence)
    if given.status == "pass" and not lines:  # a pass names what it examined
        lines = tuple(Line(given.message, host=host) for host in given.hosts or [None])
    return Finding(given.status, given.message, given.fix, lines, given.hosts, given.caused_by, is_site_rule=True)


def _with_short_claim(findings: list[Finding]) -> list[Finding]:
    """The passes of a rule become one, and each of 100 hosts may have a message of its own."""
    claims = list(dict.fromkeys(finding.message for finding in findings if finding.status == "pass"))
    if len(claims) <= _MOST_CLAIMS:
        return findings
    claim = f"{claims[0]} ({len(claims) - 1} more like it passed.)"
    return [replace(finding, message=claim) if finding.status == "pass" else finding for finding in findings]
