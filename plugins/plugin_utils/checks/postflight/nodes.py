"""The nodes, and their requests for certificates."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from ...knowledge.cluster import APPROVED_REQUESTS_STAY, NODE_TROUBLES
from ...knowledge.releases import STATIC_PODS
from ...model.finding import COMMAND_FOLLOWS, Finding, NotSeen, fault, risk
from ...model.names import short
from ...model.openshift4 import config as meaning
from ...model.openshift4.naming import is_localhost
from ...model.openshift4.site import not_given
from ...model.postflight.cluster import Cluster
from ...model.postflight.cluster4 import Cluster4
from ...model.postflight.expected import Expected
from ...model.times import seconds_of
from ...readers.kubernetes import SigningRequest, holds, stated
from ...readers.source import Line
from ...wording import listing
from ..api import check
from ..scopes import CLUSTER3, CLUSTER4


@check("cluster.node_missing", CLUSTER3, CLUSTER4)
def node_missing(cluster: Cluster) -> Iterator[Finding]:
    """Every node of the inventory or the site has joined the cluster."""
    present = cluster.having("nodes").nodes
    missing = [machine for machine in cluster.expected if machine not in cluster.joined]
    strangers = [node for node in present if node not in cluster.joined.values()]
    seen = Line(f"the cluster's nodes: {listing(node.name for node in present) or 'none'}")
    asking = {short(each.node) for each in _pending(cluster) if not each.is_for_serving}
    for machine in missing:
        if asking & machine.short_names:
            message = "The node is not in the cluster, as its first certificate request waits for approval."
            fix, cause = "Approve the request.", "certs.pending_requests"
        elif cluster.generation == 3 and not machine.is_certain and strangers:
            reason = "The host was not visited, and no node has its name or address in the inventory."
            yield NotSeen(reason, evidence=[seen]).on(machine.label)
            continue
        else:
            message, cause = "The node has not joined the cluster.", None
            fix = (
                "Read its log: journalctl -u origin-node -u atomic-openshift-node. Each node needs a name of its own."
                if cluster.generation == 3
                else "Check on its console that it booted, fetched its configuration from port 22623, and has a name "
                "of its own. Then read: journalctl -u kubelet"
            )
        is_fatal = machine.is_certain or cluster.generation == 3
        yield fault(message, fix, [*machine.places[:1], seen], fatal=is_fatal, hosts=[machine.label], caused_by=cause)
    if isinstance(cluster, Cluster4) and not missing:
        yield from _counts(cluster, seen)


def _counts(cluster: Cluster4, seen: Line) -> Iterator[Finding]:
    """A list of nodes says more than install-config, whose number of workers is often a mere guess."""
    nodes, config = cluster.seen.nodes, cluster.site.known_config
    if not config and not cluster.expected:
        raise not_given("list of nodes was", "nodes")
    if not config or cluster.site.given.nodes:
        return
    masters = sum(node.is_master for node in nodes)
    counts = {
        "masters": (masters, meaning.master_count(config)),
        "workers": (len(nodes) - masters, meaning.worker_count(config)),
    }
    is_waiting = any(not each.is_for_serving for each in _pending(cluster))
    for role, (found, wanted) in counts.items():
        if found < wanted:
            yield fault(
                f"The cluster has {found} of the {wanted} {role} that {config.file} asks for.",
                "Boot the others and approve their requests. If fewer are meant, list them in shiftready_nodes.",
                [seen],
                caused_by="certs.pending_requests" if is_waiting else None,
                fatal=is_waiting or role == "masters" or not cluster.site.with_role("worker"),
            )


@check("cluster.node_ready", CLUSTER3, CLUSTER4)
def node_ready(cluster: Cluster) -> Iterator[Finding]:
    """Every node is Ready."""
    nodes = cluster.having("nodes").nodes
    if not nodes:
        yield fault("The cluster has no node.", "Read the kubelet's log on a master.")
    for node in nodes:
        if not node.is_ready:
            yield fault(
                "The node is not Ready, so it runs no new pod.",
                "Read: oc describe node NAME. Ready=Unknown means that its kubelet is down or cannot reach the API.",
                [Line(stated(node.conditions, "Ready"), host=node.name)],
                hosts=[node.name],
            )


@check("cluster.node_state", CLUSTER3, CLUSTER4)
def node_state(cluster: Cluster) -> Iterator[Finding]:
    """No node is short of memory or disk, cordoned, or named localhost."""
    nodes = cluster.having("nodes").nodes
    for node in nodes:
        if is_localhost(node.name):
            yield fault(
                f"A machine has joined as {node.name}. Every other one without a name takes its place.",
                "Give it a name through DHCP, a PTR record or ip=, delete the node, and install the machine again.",
                hosts=[node.name],
            )
        for trouble in (each for each in NODE_TROUBLES if holds(node.conditions, each)):
            yield risk(
                f"The node reports {trouble}, so its pods may be evicted or fail.",
                "Read: oc describe node NAME",
                [Line(stated(node.conditions, trouble), host=node.name)],
                hosts=[node.name],
            )
    # These come last, as on 3.x only an inventory tells whether a cordon is meant.
    for node in nodes:
        if node.is_cordoned and not cluster.is_meant_to_be_cordoned(node):
            yield risk("The node is cordoned, so it gets no new pod.", "oc adm uncordon NAME", hosts=[node.name])


def _pending(cluster: Cluster) -> list[SigningRequest]:
    """Those that a node still waits for. A kubelet asks anew every quarter of an hour, and forgets the last time."""
    requests = sorted((each for each in cluster.seen.signing_requests if each.node), key=lambda each: each.created)
    approved = {(each.node, each.is_for_serving): each.created for each in requests if "Approved" in each.decisions}
    ready = {node.name for node in cluster.seen.nodes if node.is_ready}

    def is_left_over(request: SigningRequest) -> bool:
        """Approved requests are deleted sooner than pending ones, so an old one may have lost its approved heir."""
        is_old = cluster.now - (seconds_of(request.created) or cluster.now) >= APPROVED_REQUESTS_STAY
        return request.node in ready and (is_old or not (request.is_for_serving or request.is_renewal))

    return [
        each
        for each in requests
        if not (each.decisions or is_left_over(each))
        and each.created >= approved.get((each.node, each.is_for_serving), "")
    ]


def _expected(cluster: Cluster) -> list[Expected]:
    with suppress(NotSeen):
        return cluster.expected
    return []


def _are_all_named(cluster: Cluster, expected: list[Expected]) -> bool:
    """Files may know a machine that has yet to join by a mere label, or not at all."""
    if not expected or not isinstance(cluster, Cluster4) or cluster.site.given.nodes:
        return bool(expected)
    config = cluster.site.known_config
    asked_for = meaning.master_count(config) + meaning.worker_count(config) if config else 0
    return all(machine in cluster.joined for machine in expected) and len(cluster.seen.nodes) >= asked_for


@check("certs.pending_requests", CLUSTER3, CLUSTER4, releases=STATIC_PODS)
def pending_requests(cluster: Cluster) -> Iterator[Finding]:
    """No node waits for a certificate request to be approved."""
    members = {node.name for node in cluster.having("nodes").nodes}
    cluster.having("signing_requests")
    pending, expected = _pending(cluster), _expected(cluster)
    names = {name for machine in expected for name in machine.short_names}
    strangers = {
        each.node
        for each in pending
        if _are_all_named(cluster, expected) and each.node not in members and short(each.node) not in names
    }
    known = [each for each in pending if each.node not in strangers]
    if first := [each for each in known if not each.is_for_serving]:
        yield fault(
            "Requests of round 1, for client certificates, wait for approval. Until then these nodes cannot join or "
            "be Ready. Each then asks again in round 2.",
            f"If these machines are yours{COMMAND_FOLLOWS}{_approve_command(first)}",
            _lines(first),
            hosts=dict.fromkeys(each.node for each in first),
        )
    if second := [each for each in known if each.is_for_serving]:
        yield fault(
            "Requests of round 2, for serving certificates, wait for approval. Until then oc logs, oc exec and metrics "
            "fail on these nodes, though they are Ready.",
            f"If these machines are yours{COMMAND_FOLLOWS}{_approve_command(second)}",
            _lines(second),
            hosts=dict.fromkeys(each.node for each in second),
        )
    if strange := [each for each in pending if each.node in strangers]:
        yield risk(
            "A machine asks to join under a name that none of your nodes has. It may have got a wrong name, or may "
            "not be yours.",
            "Find the machine before you approve or deny its request: oc describe csr NAME",
            _lines(strange),
            hosts=dict.fromkeys(each.node for each in strange),
        )


def _newest(requests: list[SigningRequest]) -> list[SigningRequest]:
    return list({each.node: each for each in requests}.values())


def _approve_command(requests: list[SigningRequest]) -> str:
    # With its kind in front, a name cannot be taken for an option.
    names = (f"csr/{each.name}" if each.name.startswith("-") else each.name for each in _newest(requests))
    return shlex.join(["oc", "adm", "certificate", "approve", *names])


def _lines(requests: list[SigningRequest]) -> list[Line]:
    counts = Counter(each.node for each in requests)
    return [
        Line(f"{each.name}, the newest of {counts[each.node]} pending", host=each.node) for each in _newest(requests)
    ]
