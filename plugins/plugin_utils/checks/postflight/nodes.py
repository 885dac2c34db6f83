"""The nodes: that they have joined, and their state."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from ...knowledge.cluster import NODE_TROUBLES
from ...model.names import short
from ...model.openshift4 import install_config
from ...model.openshift4.boot.naming import is_localhost
from ...model.openshift4.inputs import not_given
from ...model.postflight.cluster import Cluster
from ...model.postflight.cluster4 import Cluster4
from ...readers.cluster.kubernetes import KubeNode, SigningRequest, condition_text, is_true
from ...wording import listing
from ..api import CLUSTER3, CLUSTER4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, warn
from .signing_requests import pending, refused


def _joining(requests: list[SigningRequest]) -> set[str]:
    return {short(each.node) for each in requests if not each.is_for_serving}


@check("cluster.node_missing", CLUSTER3, CLUSTER4)
def node_missing(cluster: Cluster) -> Iterator[Finding]:
    """Every node of the inventory or the site has joined the cluster."""
    present = cluster.having("nodes").nodes
    missing = [machine for machine in cluster.expected if machine not in cluster.joined]
    unexpected = [node for node in present if node not in cluster.joined.values()]
    node_list = Line(f"the cluster's nodes: {listing(node.name for node in present) or 'none'}")
    waiting, rejected = (_joining(requests(cluster) if missing else []) for requests in (pending, refused))
    for machine in missing:
        if waiting & machine.short_names:
            message = "The node is not in the cluster, because its first certificate signing request (CSR) is pending."
            fix, cause = "Approve the CSR.", "certs.pending_requests"
        elif rejected & machine.short_names:
            message = "The node is not in the cluster, because its first certificate signing request (CSR) was denied."
            fix, cause = "Approve its next CSR.", "certs.pending_requests"
        elif cluster.generation == 3 and not machine.is_certain and unexpected:
            reason = "The host was not reached, and no node has its name or address in the inventory."
            yield MissingEvidence(reason, evidence=[node_list]).on(machine.label)
            continue
        else:
            message, cause = "The node has not joined the cluster.", None
            fix = (
                "Read its log: journalctl -u origin-node -u atomic-openshift-node. Each node needs a unique hostname."
                if cluster.generation == 3
                else "Check on its console that it booted, fetched its configuration from port 22623, and has a unique "
                "hostname. Then run: journalctl -u kubelet"
            )
        is_fatal = machine.is_certain or cluster.generation == 3
        yield fail_or_warn(
            message, fix, [*machine.locations[:1], node_list], fatal=is_fatal, hosts=[machine.label], caused_by=cause
        )
    joined = [Line(f"joined as {node.name}", host=machine.label) for machine, node in cluster.joined.items()]
    yield passed("Every node that is listed, or that the site's files show, has joined.", joined)
    if isinstance(cluster, Cluster4) and not any(machine.is_certain for machine in missing):
        yield from _counts(cluster, node_list, has_all_workers=not missing)


def _wanted(cluster: Cluster4) -> dict[str, tuple[int, str]]:
    """For each role, how many nodes are expected, and the source of that number."""
    config, wanted = cluster.site.known_config, {}
    # A list of nodes says more than install-config, whose number of workers is often a mere guess.
    if config and not cluster.site.options.nodes:
        wanted["master"] = install_config.master_count(config), config.file
        wanted["worker"] = install_config.worker_count(config), config.file
    if config:  # a list may leave the arbiter out
        wanted["arbiter"] = install_config.arbiter_count(config), config.file
    elif any(platform.has_arbiter for platform in cluster.having("platforms", may_be_absent=True).platforms):
        wanted["arbiter"] = 1, "its control plane's topology"
    return wanted


def _counts(cluster: Cluster4, node_list: Line, *, has_all_workers: bool) -> Iterator[Finding]:
    found = Counter(node.role for node in cluster.snapshot.nodes)
    for role, (count, source) in _wanted(cluster).items():
        if found[role] >= count:
            line = Line(f"{role}s: {found[role]} joined, and {source} asks for {count}")
            yield passed(f"The cluster has as many {role}s as expected.", [line] if count else [])
        elif role != "worker" or has_all_workers:
            is_waiting = bool(_joining(pending(cluster)))
            yield fail_or_warn(
                f"The cluster has {found[role]} of the {count} {role}s that {source} asks for.",
                "Boot the others and approve their CSRs."
                + ("" if role == "arbiter" else " If fewer are intended, list the nodes (shiftready_nodes)."),
                [node_list],
                caused_by="certs.pending_requests" if is_waiting else None,
                fatal=is_waiting or role != "worker" or not cluster.site.nodes.with_role("worker"),
            )
    if not cluster.site.known_config and not cluster.expected:
        raise not_given("list of nodes was", "nodes")


@check("cluster.node_ready", CLUSTER3, CLUSTER4)
def node_ready(cluster: Cluster) -> Iterator[Finding]:
    """Every node is Ready."""
    nodes = cluster.having("nodes").nodes
    if not nodes:
        yield fail("The cluster has no node.", "Read the kubelet's log on a master.")
    for node in nodes:
        if not node.is_ready:
            yield fail(
                "The node is not Ready, so no pods are scheduled on it.",
                "Run: oc describe node NAME. Ready=Unknown means that its kubelet is down or cannot reach the API.",
                [Line(condition_text(node.conditions, "Ready"), host=node.name)],
                hosts=[node.name],
            )
    yield passed(
        "Every node is Ready.", [Line(condition_text(node.conditions, "Ready"), host=node.name) for node in nodes]
    )


@check("cluster.node_state", CLUSTER3, CLUSTER4)
def node_state(cluster: Cluster) -> Iterator[Finding]:
    """No node reports resource pressure or a broken network, is unexpectedly cordoned, or is named localhost."""
    nodes = cluster.having("nodes").nodes
    for node in nodes:
        if is_localhost(node.name):
            yield fail(
                f"A machine has joined as {node.name}. Any other machine without a hostname will replace it.",
                "Give it a hostname through DHCP, a PTR record or ip=, delete the node, and install the machine again.",
                hosts=[node.name],
            )
        for trouble in (each for each in NODE_TROUBLES if is_true(node.conditions, each)):
            yield warn(
                f"The node reports {trouble}, so its pods may be evicted or fail.",
                "Run: oc describe node NAME",
                [Line(condition_text(node.conditions, trouble), host=node.name)],
                hosts=[node.name],
            )
    # These come last, as on 3.x only an inventory tells whether a cordon is intended.
    for node in nodes:
        if node.is_cordoned and not cluster.is_meant_to_be_cordoned(node):
            yield warn(
                "The node is cordoned, so no pods are scheduled on it.", "oc adm uncordon NAME", hosts=[node.name]
            )
    claim = "No node reports resource pressure or a broken network, is unexpectedly cordoned, or is named localhost."
    yield passed(claim, map(_state, nodes))


def _state(node: KubeNode) -> Line:
    reported = [f"{kind}={node.conditions[kind].status}" for kind in NODE_TROUBLES if kind in node.conditions]
    return Line(", ".join([*reported, f"unschedulable={node.is_cordoned}"]), host=node.name)
