"""The report as report.json holds it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..checks.runner import checks_of
from ..checks.scopes import scope_of
from ..evidence.inputs import Input
from ..knowledge.site4 import ROLES
from ..model.cluster_name import name_of_site
from ..model.finding import Finding
from ..model.mesh import FULL_MESH_NODES, NEIGHBOURS
from ..model.openshift3 import flows
from ..model.openshift4 import booted
from ..model.openshift4.site import Site4
from ..model.ranking import arrange, linked
from ..model.sites import AnySite
from .verdict import verdict
from .waivers import WaiverUse, waiver_uses

REPORT_SCHEMA = 1
_SAMPLED = (
    f"With over {FULL_MESH_NODES} nodes, node-to-node connections were sampled: each node was "
    f"tested from {NEIGHBOURS} neighbours and from a node of every subnet."
)


@dataclass(frozen=True)
class Report:
    version: str
    version_source: str
    notes: list[str]
    findings: list[Finding]
    stage: str | None = None  # of a diagnosis; empty if not known
    job: str = ""  # Postflight or Install
    outcome: str = ""  # of a job: the headline's first sentence
    installer_failed: bool = False
    inputs: list[Input] = field(default_factory=list)
    waivers: list[WaiverUse] = field(default_factory=list)
    cluster: str = ""  # its name; empty if not known
    is_early: bool = False  # a diagnosis of an install that was still running

    @property
    def title(self) -> str:
        return self.job or ("Preflight" if self.stage is None else "Diagnosis")

    @property
    def stage_verb(self) -> str:
        return "was" if self.is_early else "stopped"

    @property
    def name(self) -> str:
        return self.cluster or "Cluster name not known"

    @property
    def heading(self) -> str:
        return f"{self.name}: {self.title} for OpenShift {self.version}"

    @property
    def subject(self) -> str:
        return f"{self.name}, OpenShift {self.version}"

    @property
    def verdict(self) -> str:
        return verdict(self.findings)

    @property
    def waived(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.waived]

    @property
    def waiver_notes(self) -> list[str]:
        return [use.note for use in self.waivers if use.note]

    def as_data(self) -> dict[str, Any]:
        return {
            "cluster": self.cluster,
            "version": self.version,
            "schema": REPORT_SCHEMA,
            "verdict": self.verdict,
            "version_source": self.version_source,
            **({} if self.stage is None else {"stage": self.stage}),
            "notes": [*self.waiver_notes, *self.notes],
            **({"waivers": [use.as_data() for use in self.waivers]} if self.waivers else {}),
            "inputs": [each.as_data() for each in self.inputs],
            "findings": [finding.as_data() for finding in self.findings],
        }


def build_report(site: AnySite, findings: list[Finding]) -> Report:
    # The role judges module by module and a replay all at once. Some checks belong to two modules.
    checks = checks_of(scope_of(site.generation))
    positions = {
        check.id: position for position, check in enumerate(sorted(checks, key=lambda check: check.modules[0]))
    }
    findings = arrange(linked(sorted(dict.fromkeys(findings), key=lambda finding: positions.get(finding.id, -1))))
    waivers = waiver_uses(site.run_options.policy.waivers, findings)
    name = name_of_site(site)
    if isinstance(site, Site4):
        notes = [*_notes(site), *([_SAMPLED] if site.reached and booted.is_sampled(site) else [])]
        return Report(str(site.release.minors), site.release.source, notes, findings, waivers=waivers, cluster=name)
    notes = [_SAMPLED] if site.reached and flows.is_sampled(site) else []
    return Report(str(site.release), site.release_choice.source, notes, findings, waivers=waivers, cluster=name)


def _notes(site: Site4) -> list[str]:
    notes = []
    if site.release.newer:
        notes.append(
            f"{site.release.newer} is newer than these checks; it was checked as {site.release.minors}, "
            "the newest supported."
        )
    if site.is_installed:
        notes.append("The cluster is installed, so nothing that only its install needed was checked.")
    if site.known_config and site.known_config.recovered:
        notes.append(f"install-config.yaml was recovered from {site.known_config.file}.")
    if site.nodes and not site.nodes.are_listed:
        roles = [role for role in ROLES if role != "arbiter" or site.nodes.arbiter_count or site.nodes.with_role(role)]
        counts = ", ".join(f"{len(site.nodes.with_role(role))} {role}" for role in roles)
        notes.append(f"The nodes were inferred from the files ({counts}). If that is wrong, set shiftready_nodes.")
    return notes
