"""What a run hands to set_stats, and so to the later jobs of an AWX workflow."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..model.finding import WORST_FIRST, Finding
from .document import Report

# A later job gets these as extra variables, and templates them. So no text from a host or a log goes in.
_PLAIN_NAME = re.compile(r"[\w.:-]+", re.ASCII)
_TEMPLATE_START = re.compile(r"\{[{%#]")


def stats(report: Report, path: Path | str) -> dict[str, Any]:
    """`path` is that of report.json. Everything is under one name, so that it overrides no input of a later job."""

    def ids(chosen: Iterable[Finding]) -> list[str]:
        return list(dict.fromkeys(finding.id for finding in chosen))

    findings = report.findings
    hosts = dict.fromkeys(host for finding in findings if finding.status == "fail" for host in finding.hosts)
    return {
        "shiftready_result": {
            "kind": report.title.lower(),
            "verdict": report.verdict,
            "counts": {status: sum(each.status == status for each in findings) for status in WORST_FIRST},
            "failed": ids(each for each in findings if each.status == "fail"),
            "warned": ids(each for each in findings if each.status == "warn"),
            "not_checked": ids(each for each in findings if each.is_unchecked),
            "waived": ids(report.waived),
            "failed_hosts": list(filter(_PLAIN_NAME.fullmatch, hosts)),
            "report": "" if _TEMPLATE_START.search(str(path)) else str(path),
        }
    }
