"""Findings for what a reader could not accept."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..model.derived import grouped
from ..model.finding import Finding, fail_or_warn
from ..readers.source import Line, Problem


def file_faults(problems: Iterable[Problem]) -> Iterator[Finding]:
    """Problems with the same fix become one finding."""
    groups = grouped(((each.fix, each.fatal, each.is_refusal), each) for each in dict.fromkeys(problems))
    for first, *others in groups.values():
        location = f"{first.file}, line {first.line}" if first.line else first.file
        count = f"{len(others)} more lines need" if others[1:] else "One more line needs"
        more = f" {count} the same fix." if others else ""
        evidence = [Line(each.reason, each.file, each.line or None) for each in (first, *others)]
        message = f"{location}: {first.reason}.{more}"
        yield fail_or_warn(message, first.fix, evidence, fatal=first.fatal, is_refusal=first.is_refusal)
