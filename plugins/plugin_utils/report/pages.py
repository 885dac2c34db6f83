"""report.html and report.md."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from ..fixes.plan import Plan
from ..model.finding import Finding
from ..model.sites import AnySite
from ..model.tried_flows import rehearsed_flows, vantage_calls
from ..rendering import render
from ..wording import moment
from .changes import Changes
from .document import Report
from .tables.answers import Answers, dns_answers
from .tables.flows import Matrix, flow_matrix
from .tables.hosts import Grid, host_grid
from .tables.stages import Stages, install_stages
from .terminal import headline


class Gap(NamedTuple):
    """One reason for not looking, however many checks it stopped."""

    status: str
    reason: str
    ids: list[str]
    hosts: list[str]


@dataclass(frozen=True)
class Tables:
    grid: Grid | None = None
    matrices: list[Matrix] = field(default_factory=list)
    answers: Answers | None = None
    stages: Stages | None = None


def tables_of(report: Report, site: AnySite | None, evidence: Mapping[str, Any]) -> Tables:
    tried = (list(flows(report.findings, site, evidence)) for flows in (rehearsed_flows, vantage_calls))
    return Tables(
        host_grid(report.findings, site, evidence),
        [flow_matrix(flows, site) for flows in tried if flows],
        dns_answers(site, evidence),
        install_stages(report, evidence),
    )


def _gaps(findings: list[Finding]) -> list[Gap]:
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


def pages(report: Report, collected_at: str, tables: Tables, plan: Plan, changes: Changes) -> dict[str, str]:
    """By file name. The headline of the terminal points at what stands above it there, and below it here."""
    summary = headline(report).replace(" (listed above)", "").replace("the leads above", "the leads below")
    first, _, rest = summary.partition(". ")
    values = {
        "report": report,
        "headline": summary,
        "verdict_line": first.removesuffix("."),
        "verdict_rest": rest,
        "collected": moment(datetime.fromisoformat(collected_at).timestamp()) if collected_at else "",
        "faults": [finding for finding in report.findings if finding.is_fault],
        "gaps": _gaps(report.findings),
        "passes": [finding for finding in report.findings if finding.status == "pass"],
        "tables": tables,
        "plan": plan,
        "changes": changes,
    }
    return {name: render(f"{name}.j2", **values) for name in ("report.html", "report.md")}
