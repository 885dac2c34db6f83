"""From evidence alone to its report."""

from __future__ import annotations

from collections.abc import Sequence

from ..checks.diagnosis.conclusion import diagnose
from ..checks.runner import judge
from ..evidence.document import DiagnosisEvidence, Evidence, InstallEvidence, PostflightEvidence
from ..evidence.policy import Policy
from ..evidence.run_options import HostSkip
from ..model.diagnosis import Case
from ..model.finding import Finding
from ..model.sites import cluster_of, site_of
from .diagnosis import build_diagnosis
from .document import Report, build_report
from .inputs import with_inputs
from .install import build_install
from .postflight import build_postflight


def report_of(evidence: Evidence, skip: Sequence[str] = ()) -> Report:
    """For the evidence of any playbook. What its run skipped stays skipped."""
    skip = [*evidence.run_options.skip, *skip]
    if isinstance(evidence, InstallEvidence):
        install = evidence.install
        skip, after = [*install.skip, *skip], install.postflight or install.diagnosis
        return build_install(report_of(install.preflight, skip), install.run, report_of(after, skip) if after else None)
    if isinstance(evidence, PostflightEvidence):
        cluster = cluster_of(evidence)
        report = build_postflight(cluster, judge(cluster, None, [*evidence.postflight.skip, *skip]))
    elif isinstance(evidence, DiagnosisEvidence):
        case = Case(evidence)
        report = build_diagnosis(case, diagnose(case, skip))
    else:
        site = site_of(evidence)
        report = build_report(site, judge(site, None, skip))
    return with_inputs(report, evidence)


def add_to_run(evidence: Evidence, policy: Policy, host_skips: Sequence[HostSkip] = ()) -> None:
    """For a replay, which may skip, waive and report more than the run did."""
    for phase in evidence.install.phases if isinstance(evidence, InstallEvidence) else [evidence]:
        saved = phase.run_options
        saved.host_skips += [skip for skip in host_skips if skip not in saved.host_skips]
        saved.policy.add(policy)
        policy = Policy(policy.waivers)  # an install reports the site's findings in its preflight


def report_with(evidence: Evidence, findings: list[Finding]) -> Report:
    """For a preflight whose checks have run already."""
    return with_inputs(build_report(site_of(evidence), findings), evidence)


def differing_checks(evidence: Evidence, other: Evidence) -> list[str]:
    """Those that do not give the same statuses for both."""
    first, second = (
        {(finding.id, finding.status) for finding in report_of(each).findings} for each in (evidence, other)
    )
    return sorted({check_id for check_id, _ in first ^ second})
