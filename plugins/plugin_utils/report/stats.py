"""What a run hands to set_stats, and so to the later jobs of an AWX workflow."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from ..model.finding import WORST_FIRST
from .document import Report

# A later job gets these as extra variables, and templates them. So no text from a host or a log goes in.
_PLAIN_NAME = re.compile(r"[\w.:-]+", re.ASCII)
_TEMPLATE_START = re.compile(r"\{[{%#]")


def stats(report: Report, path: Path | str) -> dict[str, Any]:
    """`path` is that of report.json. Everything is under one name, so that it overrides no input of a later job."""

    def ids(*statuses: str) -> list[str]:
        return list(dict.fromkeys(finding.id for finding in report.findings if finding.status in statuses))

    hosts = dict.fromkeys(host for finding in report.findings if finding.status == "fail" for host in finding.hosts)
    return {
        "shiftready_result": {
            "kind": report.title.lower(),
            "verdict": report.verdict,
            "counts": {status: sum(each.status == status for each in report.findings) for status in WORST_FIRST},
            "failed": ids("fail"),
            "warned": ids("warn"),
            "not_checked": ids("unknown", "skipped"),
            "failed_hosts": list(filter(_PLAIN_NAME.fullmatch, hosts)),
            "report": "" if _TEMPLATE_START.search(str(path)) else str(path),
        }
    }
