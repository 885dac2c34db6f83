"""Why a run did not contact a host."""

from __future__ import annotations

from dataclasses import replace

from ..evidence.document import DiagnosisEvidence, Evidence, PostflightEvidence
from ..evidence.host import HostEvidence, LeftOut

REASONS: dict[LeftOut, str] = {
    "outside": "The host is outside this play or its limit (--limit).",
    "offline": "The run was offline, so no host was contacted.",
    "module": "A module checks only the host of its task.",
    "not_run": "The role did not run on the host. In a rescue block it runs only on the hosts that failed.",
    "other_batch": "The host is in another serial batch of the play.",
    "left_play": "The host had failed or was unreachable before the role started.",
    "no_groups": "The inventory has no group OSEv3 or nodes, so its hosts were not contacted.",
}


def host_evidence(evidence: Evidence, name: str) -> HostEvidence:
    """With the reason if there are no facts."""
    host = evidence.hosts.get(name) or HostEvidence()
    return host if host.facts is not None or host.left_out else replace(host, left_out=_reason(evidence, name))


def _reason(evidence: Evidence, name: str) -> LeftOut:
    if evidence.offline:
        return "offline"
    if evidence.single_host:
        return "module"
    if isinstance(evidence, DiagnosisEvidence) and name in evidence.hosts:
        return "not_run"
    if isinstance(evidence, PostflightEvidence) and not evidence.hosts:
        return "no_groups"
    return "outside"  # preflight and postflight mark every host of the play as unreachable until it answers
