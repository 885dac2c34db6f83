"""What is worth waiting for."""

from __future__ import annotations

from collections.abc import Sequence

from ...model.finding import Finding
from ...model.postflight.cluster import Cluster
from ...model.ranking import arrange
from ..runner import judge

# Time alone mends none of these, or only a new visit to the hosts would show it.
_LASTING = (
    "certs.near_expiry",
    "cluster.access",
    "cluster.api_trust",
    "cluster.kubeconfig",
    "etcd.listen_address",
    "lb.bootstrap",
    "ports.listening",
    "resolver.node_setup",
)
_PASSING_RISKS = ("cluster.operators", "cluster.router", "cluster.version")


def awaited(cluster: Cluster, skip: Sequence[str]) -> list[Finding]:
    return arrange(
        finding
        for finding in judge(cluster, None, skip)
        if (finding.status == "fail" and finding.id not in _LASTING)
        or (finding.status == "warn" and finding.id in _PASSING_RISKS)
    )
