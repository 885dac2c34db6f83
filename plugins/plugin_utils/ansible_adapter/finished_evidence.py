"""Putting together what the tasks of a job have saved in its workspace."""

from __future__ import annotations

from ..codec import from_data
from ..collect.workspace import Workspace
from ..evidence.diagnosis import Logs
from ..evidence.document import DiagnosisEvidence, Evidence
from ..jobs.diagnose import journals_of


def finished_evidence(workspace: Workspace) -> Evidence:
    """Its secrets are not hidden yet."""
    workspace.forget_secrets()
    evidence = workspace.evidence()
    if isinstance(evidence, DiagnosisEvidence):
        machines = evidence.diagnosis.paths.machines
        closed = {machine.name for machine in machines if not machine.login}
        for host in dict.fromkeys([*evidence.hosts, *(machine.name for machine in machines)]):
            saved = from_data(Logs, workspace.load("logs", host))
            evidence.diagnosis.logs.add(journals_of(host, failure="port 22 is not open") if host in closed else saved)
    return evidence
