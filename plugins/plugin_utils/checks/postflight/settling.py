"""The findings that postflight waits on, because they may clear by themselves."""

from __future__ import annotations

from collections.abc import Sequence

from ...model.finding import Finding
from ...model.postflight.cluster import Cluster
from ...model.ranking import arrange
from ..runner import judge

# Waiting does not fix these, or the hosts would have to be read again to show it.
_PERMANENT = (
    "certs.near_expiry",
    "cluster.access",
    "cluster.api_trust",
    "cluster.kubeconfig",
    "etcd.listen_address",
    "lb.bootstrap",
    "ports.listening",
    "resolver.node_setup",
)
_TRANSIENT_WARNINGS = ("cluster.operators", "cluster.router", "cluster.version")


def awaited(cluster: Cluster, skip: Sequence[str]) -> list[Finding]:
    return arrange(
        finding
        for finding in judge(cluster, None, skip)
        if (finding.status == "fail" and finding.id not in _PERMANENT and not finding.is_site_rule)
        or (finding.status == "warn" and finding.id in _TRANSIENT_WARNINGS)
    )
