"""A diagnosis as a report."""

from __future__ import annotations

from ..model.cluster_name import name_in_logs
from ..model.diagnosis import Case
from ..model.finding import Finding
from ..model.stage import stage
from .document import Report

_WAIVERS = "Waivers hide no cause: a waived failure of the site is listed as a possible one, unless the logs prove it."


def build_diagnosis(case: Case, findings: list[Finding]) -> Report:
    """The findings keep their order."""
    logged = [fact["version"] for fact in case.ever("installer_run", "release3")]
    if case.evidence.version:
        version, source = case.evidence.version, "shiftready_version"
    else:
        version, source = (logged or [f"{case.generation}.x" if case.generation else "3.x or 4.x"])[-1], "the input"
    notes = [_WAIVERS] if case.evidence.run_options.policy.waivers else []
    return Report(version, source, notes, findings, stage(case), cluster=name_in_logs(case))
