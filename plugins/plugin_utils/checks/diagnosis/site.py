"""Preflight's checks within a diagnosis: on the site, and on a pasted load balancer configuration."""

from __future__ import annotations

from dataclasses import replace

from ...evidence.document import Site4Evidence
from ...evidence.site_files import InstallDirectory, SiteFiles
from ...evidence.site_options import SiteOptions
from ...knowledge.logs.signature import Rank
from ...model.diagnosis import Case
from ...model.finding import Finding
from ...model.openshift4.site import Site4
from ...model.sites import site_of
from ...model.stage import stage_number
from ...model.times import seconds_of
from ..runner import judge
from ..severity import softened
from .ranked_finding import RankedFinding, RankedFindings

# These apply before an install, and mean nothing after one.
_ONLY_BEFORE = (
    "address.taken",
    "ignition.reused_directory",
    "time.certificates",
    "installer.command",
    "system.leftovers",
    "system.disk",
)
# The installer has passed its own checks of these, or was told to skip them.
_ONLY_RISKS = ("system", "registry")
_STAGE_AFTER_BOOTSTRAP = 7
_STAGES_AFTER_BOOT = (3, 4, 5, 7, 9)


def site_faults(case: Case) -> RankedFindings:
    if case.has_site:
        site, waits = site_of(case.evidence), [seconds_of(fact.when) for fact in case.ever("waits_for_api")]
        started = max(filter(None, waits), default=None)
        if isinstance(site, Site4):
            was_installed = site.directory.was_installed or stage_number(case) >= _STAGE_AFTER_BOOTSTRAP
            was_installed = was_installed or bool(case.logs.must_gather)
            site.directory = replace(site.directory, was_installed=was_installed)
            site.files = replace(site.files, directory=site.directory)
            site.now = started or site.now  # certificates count as they were when the install ran
        for finding in judge(site):
            if finding.waived:
                yield from _despite_waiver(finding)
            elif finding.id == "certs.expired" and not started and finding.status == "fail":
                yield _softened(Rank.POSSIBLE, finding, "No log shows whether the install ran before that.")
            elif finding.topic == "boot" and finding.status == "fail" and stage_number(case) in _STAGES_AFTER_BOOT:
                yield _softened(Rank.POSSIBLE, finding, "Machines had already booted, so this fault may be newer.")
            elif finding.topic in _ONLY_RISKS and finding.status == "fail" and finding.id not in _ONLY_BEFORE:
                yield _softened(Rank.RISK, finding, "This was found on the site now; no log ties it to the failure.")
            elif finding.is_fault and finding.id not in _ONLY_BEFORE:
                yield RankedFinding(Rank.SITE if finding.status == "fail" else Rank.RISK, finding)
            elif finding.id == "installer.unreachable" and finding.status == "unknown":
                yield RankedFinding(Rank.SYMPTOM, finding)
    yield from _pasted_lbs(case)


def _softened(rank: Rank, finding: Finding, doubt: str) -> RankedFinding:
    return RankedFinding(rank, softened(finding, doubt))


def _despite_waiver(finding: Finding) -> RankedFindings:
    """The team may have been wrong to accept it. What the logs prove is never waived."""
    if finding.waived and finding.waived.status == "fail" and finding.id not in _ONLY_BEFORE:
        doubt = f"This is waived ({finding.waived.waiver.reason.rstrip('.')}), but it may still be the cause."
        yield _softened(Rank.POSSIBLE, replace(finding, waived=None), doubt)


def _pasted_lbs(case: Case) -> RankedFindings:
    for load_balancer in case.logs.load_balancers:
        if any(bind.first_port in (6443, 22623) for frontend in load_balancer.frontends for bind in frontend.binds):
            directory = InstallDirectory(was_installed=stage_number(case) >= _STAGE_AFTER_BOOTSTRAP)
            files = SiteFiles(directory, [replace(load_balancer, problems=[])])
            section = Site4Evidence(SiteOptions(lb_config=[load_balancer.file]), files)
            evidence = replace(case.evidence, version=None, offline=True, hosts={}, openshift4=section)
            for finding in judge(Site4(evidence), "check_load_balancer"):
                yield from [RankedFinding(Rank.SITE, finding)] if finding.status == "fail" else _despite_waiver(finding)
