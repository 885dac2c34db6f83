"""A postflight as a report."""

from __future__ import annotations

from collections.abc import Iterator

from ..knowledge.cluster import DAY
from ..model.cluster_name import name_of_cluster
from ..model.finding import Finding
from ..model.postflight.cluster import Cluster
from ..model.ranking import arrange, linked
from .document import Report
from .verdict import no_problem, verdict
from .waivers import waiver_uses

_OUTCOMES = {
    "fail": "The cluster is NOT HEALTHY.",
    "warn": "The cluster works, but see the warnings.",
    "pass": "The cluster is HEALTHY.",
}


def build_postflight(cluster: Cluster, findings: list[Finding]) -> Report:
    findings = arrange(linked(sorted(findings, key=lambda finding: finding.id)))  # a replay must order ties alike
    outcome = _OUTCOMES.get(verdict(findings)) or no_problem(findings)
    if {finding.id for finding in findings if finding.status == "fail"} == {"cluster.kubeconfig"}:
        outcome = "The cluster could NOT BE CHECKED."
    waivers = waiver_uses(cluster.run_options.policy.waivers, findings)
    notes, name = list(_notes(cluster)), name_of_cluster(cluster)
    return Report(*cluster.version, notes, findings, job="Postflight", outcome=outcome, waivers=waivers, cluster=name)


def _notes(cluster: Cluster) -> Iterator[str]:
    if cluster.waited:
        yield f"Waited {cluster.waited} s for the cluster to become stable."
    signers = cluster.snapshot.node_signers
    if signers and all(each.not_after - each.not_before <= DAY and each.not_after > cluster.now for each in signers):
        yield "The nodes' first certificates last a day. Keep the cluster running until they have been renewed."
