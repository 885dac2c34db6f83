"""Findings for what a reader could not accept."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..model.finding import Finding, fail_or_warn
from ..readers.source import Line, Problem


def file_faults(problems: Iterable[Problem]) -> Iterator[Finding]:
    """Problems with the same fix become one finding."""
    alike: dict[tuple[str, bool], list[Problem]] = {}
    for problem in dict.fromkeys(problems):
        alike.setdefault((problem.fix, problem.fatal), []).append(problem)
    for first, *others in alike.values():
        location = f"{first.file}, line {first.line}" if first.line else first.file
        more = {0: "", 1: " One more line needs the same fix."}.get(
            len(others), f" {len(others)} more lines need the same fix."
        )
        evidence = [Line(each.reason, each.file, each.line or None) for each in (first, *others)]
        yield fail_or_warn(f"{location}: {first.reason}.{more}", first.fix, evidence, fatal=first.fatal)
