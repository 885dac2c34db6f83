"""A 4.x balancer's pools, against where things really run."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.site4 import SERVICES, Service
from ...model.finding import Finding, MissingEvidence, fail, fail_or_warn, passed, warn
from ...model.openshift4.inputs import not_given
from ...model.postflight.cluster4 import Cluster4
from ...readers.addresses import is_loopback
from ...readers.source import Line
from ...wording import listing
from ..api import check
from ..scopes import CLUSTER4


def _routes_through_pool(cluster: Cluster4) -> bool:
    """Published through a service, a router is reached on any node."""
    ingresses = cluster.having("ingresses", may_be_absent=True).ingresses
    return all(each.strategy in ("", "HostNetwork") for each in ingresses) and cluster.needs_users_lb


@check("lb.routers", CLUSTER4, applies=_routes_through_pool)
def routers(cluster: Cluster4) -> Iterator[Finding]:
    """The pools for 443 and 80 hold every node on which a router runs."""
    nodes = sorted({pod.node for pod in cluster.routers if pod.is_ready})
    if not nodes:
        raise MissingEvidence("No router is ready.", "cluster.router")
    if not cluster.site.options.lb_config:
        yield from _by_calls(cluster, nodes)
        return
    for service in SERVICES:
        if not service.is_control_plane:
            yield from _by_pool(cluster, service, nodes)


def _by_calls(cluster: Cluster4, nodes: list[str]) -> Iterator[Finding]:
    reply = cluster.call("wildcard", "https")
    direct = [each for each in cluster.calls("router", "https") if cluster.reaches_router(each, "https")]
    is_served = cluster.reaches_router(reply, "https")
    if not is_served and direct and reply.address:
        yield fail(
            f"The routers answer on {listing(nodes)}, but not through {reply.address}, where the wildcard leads.",
            "Put these nodes into the balancer's pools for 443 and 80, or move the routers to nodes that are in them.",
            [reply.line, *(each.line for each in direct)],
            hosts=nodes,
        )
    elif not is_served or len(nodes) > 1:
        raise not_given("balancer configuration was", "lb_config")
    else:
        yield passed("The wildcard leads to the cluster's only router on port 443.", [reply.line])


def _by_pool(cluster: Cluster4, service: Service, nodes: list[str]) -> Iterator[Finding]:
    members = cluster.pool(service)
    behind = [(member, cluster.node_behind(member)) for member in members if member.port in (0, service.port)]
    if not (missed := [name for name in nodes if name not in {node.name for _, node in behind if node}]):
        locations = [member.location for member, node in behind if node and node.name in nodes]
        yield passed(f"The pool for port {service.port} holds every node on which a router is ready.", locations)
        return
    lines = [*(Line(str(pod)) for pod in cluster.routers), *(member.location for member in members)]
    unplaced = [member.host for member, node in behind if not node and not cluster.site.dns.addresses_of(member.host)]
    scheme = "https" if service.speaks_tls else "http"
    # Then the file is not the one that runs, or its members lead on to the routers by another way.
    is_reached = any(cluster.reaches_router(each, scheme) for each in cluster.calls_to("wildcard", scheme))
    if unplaced or any(is_loopback(member.host) for member in members) or (missed == nodes and is_reached):
        reason = f"The pool for port {service.port} cannot be matched with the routers' nodes."
        fix = "Give the configuration that the balancer really runs, and the nodes' addresses."
        yield MissingEvidence(reason, evidence=lines, fix=fix).finding
        return
    fix = "Add these nodes to the pools for 443 and 80, or move the routers with the IngressController's nodePlacement."
    if missed == nodes:
        message = f"The routers run on {listing(nodes)}, but the pool for port {service.port} holds none of them."
        yield fail_or_warn(f"{message} No route works there.", fix, lines, fatal=service.is_essential, hosts=missed)
    else:
        message = f"The pool for port {service.port} lacks {listing(missed)}, whose router gets no traffic."
        yield warn(message, fix, lines, hosts=missed)


@check("lb.bootstrap", CLUSTER4, applies=lambda cluster: cluster.needs_users_lb)
def bootstrap(cluster: Cluster4) -> Iterator[Finding]:
    """The bootstrap machine is gone from the pools for 6443 and 22623."""
    cluster.having("nodes")
    open_ports = cluster.snapshot.open_ports
    alive = [Line(f"{address} answers on port {listing(sorted(ports))}") for address, ports in open_ports.items()]
    if alive and not cluster.site.options.lb_config:
        yield warn(
            "The bootstrap machine still runs, and hands out its old configuration if the balancer sends a node there.",
            "Take it out of the pools for 6443 and 22623, and shut it down.",
            alive,
        )
        return
    left = [
        (service.port, member)
        for service in SERVICES
        if service.is_control_plane
        for member in cluster.pool(service)
        # An agent-based install starts on a machine that then becomes a master.
        if cluster.is_bootstrap(member) and not ((node := cluster.node_behind(member)) and node.is_master)
    ]
    if left:
        is_used = any(
            port in open_ports.get(address, [])
            for port, member in left
            for address in cluster.site.dns.addresses_of(member.host)
        )
        outcome = (
            "It still answers there, so clients and new nodes can get its stale answers."
            if is_used
            else "If it is ever started again, or its address is reused, calls go astray."
        )
        yield fail_or_warn(
            f"The bootstrap machine is still in the pool for port {listing(port for port, _ in left)}. {outcome}",
            "Take out these lines, reload the balancer, and shut the machine down.",
            [*(member.location for _, member in left), *alive],
            fatal=is_used,
        )
    elif foreign := [
        member
        for service in SERVICES
        if service.is_control_plane
        for member in cluster.pool(service)
        if cluster.site.dns.addresses_of(member.host)
        and not is_loopback(member.host)
        and not cluster.node_behind(member)
    ]:
        yield warn(
            f"The pools of the control plane hold {listing(member.host for member in foreign)}, which is no node of "
            "the cluster. It may be the bootstrap machine.",
            "Take out these lines and reload the balancer. If it is a master's other address, set shiftready_nodes.",
            [member.location for member in foreign],
        )
    else:
        members = [member for service in SERVICES if service.is_control_plane for member in cluster.pool(service)]
        if unplaced := [member.location for member in members if not cluster.node_behind(member)]:
            reason = "A server in the control plane's pools cannot be matched with a node, so it may be bootstrap."
            raise MissingEvidence(reason, evidence=unplaced, fix="Set shiftready_nodes or shiftready_dns_files.")
        claim = "Every server in the pools for 6443 and 22623 is a node of the cluster."
        yield passed(claim, [member.location for member in members])
