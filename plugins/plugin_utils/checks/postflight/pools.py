"""A 4.x load balancer's pools, compared with the running cluster."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.site4 import SERVICES, Service
from ...model.openshift4.inputs import not_given
from ...model.postflight.cluster4 import Cluster4
from ...readers.addresses import is_loopback
from ...wording import listing
from ..api import CLUSTER4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, unknown, warn


def _routes_through_pool(cluster: Cluster4) -> bool:
    """Published through a service, a router is reached on any node."""
    ingresses = cluster.having("ingresses", may_be_absent=True).ingresses
    return all(each.strategy in ("", "HostNetwork") for each in ingresses) and cluster.needs_users_lb


@check("lb.routers", CLUSTER4, applies=_routes_through_pool)
def routers(cluster: Cluster4) -> Iterator[Finding]:
    """The load balancer's pools for 443 and 80 contain every node on which a router runs."""
    nodes = sorted({pod.node for pod in cluster.routers if pod.is_ready})
    if not nodes:
        raise MissingEvidence("No router is ready.", "cluster.router")
    if not cluster.site.options.lb_config:
        yield from _by_requests(cluster, nodes)
        return
    present = {node.name for node in cluster.having("nodes").nodes}  # a pod outlives its deleted node for a while
    nodes = [name for name in nodes if name in present]
    for service in SERVICES:
        if not service.is_control_plane:
            yield from _by_pool(cluster, service, nodes)


def _by_requests(cluster: Cluster4, nodes: list[str]) -> Iterator[Finding]:
    reply = cluster.call("wildcard", "https")
    direct = [each for each in cluster.calls("router", "https") if cluster.reaches_router(each, "https")]
    is_served = cluster.reaches_router(reply, "https")
    if not is_served and direct and reply.address:
        yield fail(
            f"The routers answer on {listing(nodes)}, but not through {reply.address}, the wildcard's address.",
            "Add these nodes to the load balancer's pools for 443 and 80, or move the routers to nodes in them.",
            [reply.line, *(each.line for each in direct)],
            hosts=nodes,
        )
    elif not is_served or len(nodes) > 1:
        raise not_given("load balancer configuration was", "lb_config")
    else:
        yield passed("The wildcard leads to the cluster's only router on port 443.", [reply.line])


def _by_pool(cluster: Cluster4, service: Service, nodes: list[str]) -> Iterator[Finding]:
    servers = cluster.pool(service)
    behind = [(server, cluster.node_behind(server)) for server in servers if server.port in (0, service.port)]
    if not (missed := [name for name in nodes if name not in {node.name for _, node in behind if node}]):
        locations = [server.location for server, node in behind if node and node.name in nodes]
        yield passed("The load balancer's pools contain every node on which a router is ready.", locations)
        return
    lines = [*(Line(str(pod)) for pod in cluster.routers), *(server.location for server in servers)]
    unresolved = [server.host for server, node in behind if not node and not cluster.site.dns.addresses_of(server.host)]
    scheme = "https" if service.speaks_tls else "http"
    # Then the file is not the one that runs, or its servers forward to the routers.
    is_reached = any(cluster.reaches_router(each, scheme) for each in cluster.replies_from("wildcard", scheme))
    if unresolved or any(is_loopback(server.host) for server in servers) or (missed == nodes and is_reached):
        reason = f"The pool for port {service.port} cannot be matched with the routers' nodes."
        fix = "Give the configuration that the load balancer really runs, and the nodes' addresses."
        yield unknown(reason, fix, lines)
        return
    fix = "Add these nodes to the pools for 443 and 80, or move the routers with the IngressController's nodePlacement."
    if missed == nodes:
        message = f"The routers run on {listing(nodes)}, but the pool for port {service.port} contains none of them."
        yield fail_or_warn(f"{message} No route works there.", fix, lines, fatal=service.is_essential, hosts=missed)
    else:
        message = f"The pool for port {service.port} lacks {listing(missed)}, whose router gets no traffic."
        yield warn(message, fix, lines, hosts=missed)


@check("lb.bootstrap", CLUSTER4, applies=lambda cluster: cluster.needs_users_lb)
def bootstrap(cluster: Cluster4) -> Iterator[Finding]:
    """The bootstrap machine has been removed from the pools for 6443 and 22623."""
    cluster.having("nodes")
    open_ports = cluster.snapshot.open_ports
    alive = [Line(f"{address} answers on port {listing(sorted(ports))}") for address, ports in open_ports.items()]
    if alive and not cluster.site.options.lb_config:
        yield warn(
            "The bootstrap machine still runs. A node that the load balancer sends there gets a stale configuration.",
            "Remove it from the pools for 6443 and 22623, and shut it down.",
            alive,
        )
        return
    pooled = [(each.port, server) for each in SERVICES if each.is_control_plane for server in cluster.pool(each)]
    unmatched = [server for _, server in pooled if not cluster.node_behind(server)]
    left = [
        (port, server)
        for port, server in pooled
        # An agent-based install starts on a machine that then becomes a master.
        if cluster.is_bootstrap(server) and not ((node := cluster.node_behind(server)) and node.is_master)
    ]
    if left:
        is_used = any(
            port in open_ports.get(address, [])
            for port, server in left
            for address in cluster.site.dns.addresses_of(server.host)
        )
        outcome = (
            "It still answers there, so clients and new nodes can get its stale answers."
            if is_used
            else "If it is ever started again, or its address is reused, requests go to the wrong machine."
        )
        yield fail_or_warn(
            f"The bootstrap machine is still in the pool for port {listing(port for port, _ in left)}. {outcome}",
            "Remove these lines, reload the load balancer, and shut the machine down.",
            [*(server.location for _, server in left), *alive],
            fatal=is_used,
        )
    elif foreign := [s for s in unmatched if cluster.site.dns.addresses_of(s.host) and not is_loopback(s.host)]:
        yield warn(
            f"The control plane's pools contain {listing(server.host for server in foreign)}, which is not "
            "a node of the cluster. It may be the bootstrap machine.",
            "Remove these lines and reload the load balancer. "
            "If it is a master's address, provide the list of nodes (shiftready_nodes).",
            [server.location for server in foreign],
        )
    elif unmatched:
        reason = "A server in the control plane's pools cannot be matched with a node, so it may be bootstrap."
        fix = "Provide the list of nodes (shiftready_nodes) or the DNS files (shiftready_dns_files)."
        raise MissingEvidence(reason, evidence=[server.location for server in unmatched], fix=fix)
    else:
        claim = "Every server in the pools for 6443 and 22623 is a node of the cluster."
        yield passed(claim, [server.location for _, server in pooled])
