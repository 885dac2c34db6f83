"""From evidence alone to its report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from ..checks.diagnosis.conclusion import diagnose
from ..checks.runner import judge
from ..model import diagnosis
from ..evidence import install
from ..evidence.run_options import HostSkip
from ..model.finding import Finding
from ..evidence import cluster_snapshot as seen
from ..model.sites import cluster_of, site_of
from .diagnosis import build_diagnosis
from .document import Report, build_report
from .inputs import with_inputs
from .install import build_install
from .postflight import build_postflight


def report_of(evidence: Mapping[str, Any], skip: Sequence[str] = ()) -> Report:
    """For the evidence of any playbook. What its run skipped stays skipped."""
    skip = [*evidence.get("asked", {}).get("skip", ()), *skip]
    if install.SECTION in evidence:
        section = evidence[install.SECTION]
        skip = [*section["skip"], *skip]
        after = section.get("postflight") or section.get("diagnosis")
        return build_install(
            report_of(section["preflight"], skip), install.Run(**section["run"]), after and report_of(after, skip)
        )
    if seen.SECTION in evidence:
        cluster = cluster_of(evidence)
        report = build_postflight(cluster, judge(cluster, None, [*evidence[seen.SECTION]["skip"], *skip]))
    elif diagnosis.SECTION in evidence:
        case = diagnosis.Case(evidence)
        report = build_diagnosis(case, diagnose(case, skip))
    else:
        site = site_of(evidence)
        report = build_report(site, judge(site, None, skip))
    return with_inputs(report, evidence)


def add_host_skips(evidence: dict[str, Any], host_skips: Sequence[HostSkip]) -> None:
    """For a replay, which may skip more than the run did."""
    phases = evidence.get(install.SECTION, {})
    for part in [phases[name] for name in ("preflight", "postflight", "diagnosis") if name in phases] or [evidence]:
        for skip in map(asdict, host_skips):
            if skip not in (saved := part.setdefault("asked", {}).setdefault("host_skips", [])):
                saved.append(skip)


def report_with(evidence: Mapping[str, Any], findings: list[Finding]) -> Report:
    if seen.SECTION in evidence:
        report = build_postflight(cluster_of(evidence), findings)
    elif diagnosis.SECTION in evidence:
        report = build_diagnosis(diagnosis.Case(evidence), findings)
    else:
        report = build_report(site_of(evidence), findings)
    return with_inputs(report, evidence)


def differing_checks(evidence: Mapping[str, Any], other: Mapping[str, Any]) -> list[str]:
    """Those that do not give the same statuses for both."""
    first, second = (
        {(finding.id, finding.status) for finding in report_of(each).findings} for each in (evidence, other)
    )
    return sorted({check_id for check_id, _ in first ^ second})
