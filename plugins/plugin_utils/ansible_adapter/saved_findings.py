"""The findings of a preflight. The role evaluates the evidence once, so that no check_* task has to load it again."""

from __future__ import annotations

from pathlib import Path

from ..checks.runner import all_checks, judge
from ..collect.workspace import Workspace
from ..evidence.storage import load_evidence
from ..model.finding import Finding
from ..model.sites import site_of
from .plays import is_in_workspace


def save_findings(workspace: Workspace) -> None:
    evidence = load_evidence(workspace.evidence_file)
    site = site_of(evidence)
    checks = (check for check in all_checks() if (check.generation, check.is_postflight) == (site.generation, False))
    modules = {check.id: check.modules for check in checks}
    findings = [(modules[each.id], each.as_data()) for each in judge(site, None, evidence.run_options.skip)]
    workspace.save("findings", "", {"findings": findings})


def saved_findings(evidence_file: Path, module: str = "") -> list[Finding] | None:
    """Those of one module, or all. None if the role has not evaluated this file."""
    if not is_in_workspace(evidence_file) or not (saved := Workspace(str(evidence_file.parent)).load("findings", "")):
        return None
    return [Finding.from_data(data) for modules, data in saved["findings"] if not module or module in modules]
