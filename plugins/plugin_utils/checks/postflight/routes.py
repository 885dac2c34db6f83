"""The apps wildcard, the routers behind it, and the console."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.cluster import ROUTER_SCHEMES
from ...model.postflight.cluster import Cluster
from ...model.postflight.cluster3 import Cluster3
from ...model.postflight.cluster4 import Cluster4
from ...readers.cluster.kubernetes import is_true
from ...wording import listing
from ..api import CLUSTER3, CLUSTER4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed


def _has_router(cluster: Cluster) -> bool:
    return not isinstance(cluster, Cluster3) or bool(cluster.router_names)


@check("dns.apps_router", CLUSTER3, CLUSTER4, applies=_has_router)
def apps_router(cluster: Cluster) -> Iterator[Finding]:
    """A name under the apps wildcard leads to a router, on ports 443 and 80."""
    wildcard = f"*.{cluster.apps_domain}"
    for scheme, port in ROUTER_SCHEMES.items():
        reply = cluster.call("wildcard", scheme)
        tried = [reply, *cluster.replies_from("outside", scheme)]
        if reached := [each.line for each in tried if cluster.reaches_router(each, scheme)]:
            yield passed("A name under the apps wildcard leads to a router on ports 443 and 80.", reached)
            continue
        lines = [each.line for each in tried]
        if all(each.outcome == "unresolved" for each in tried):
            yield fail(
                f"The wildcard {wildcard} does not resolve, so no route can be reached by its name.",
                f"Add a record for {wildcard} with the address of the routers or of their load balancer.",
                lines,
            )
            return
        reply = next(each for each in tried if each.outcome != "unresolved")
        nodes = [f"{pod.node} ({pod.address})" for pod in cluster.routers if pod.is_ready]
        what = f"something else answers with {reply.result}" if reply.status else reply.result
        yield fail_or_warn(
            f"The wildcard {wildcard} resolves to {reply.address}, but no router answers on port {port}: {what}.",
            f"Point the record, or the load balancer's pool for port {port}, at the routers' nodes, and open the port.",
            [*lines, Line(f"routers are ready on: {listing(nodes) or 'no node'}")],
            fatal=scheme == "https",
            caused_by="lb.routers" if nodes else "cluster.router",
        )
        if not nodes:
            return


def _has_console(cluster: Cluster4) -> bool:
    return bool(cluster.having("console_hosts", may_be_absent=True).console_hosts) or cluster.has_component("console")


@check("cluster.console", CLUSTER4, applies=_has_console)
def console(cluster: Cluster4) -> Iterator[Finding]:
    """The console answers through its route."""
    if not cluster.snapshot.console_hosts:
        is_available = any(
            o.name == "console" and is_true(o.conditions, "Available") for o in cluster.snapshot.operators
        )
        yield fail_or_warn(
            f"The console has no route{'. That is right only if it was set to Removed' if is_available else ' yet'}.",
            "Run: oc describe clusteroperator console",
            fatal=not is_available,
            caused_by="cluster.operators",
        )
        return
    reply = cluster.call("console")
    if reply.status == 200:
        if not reply.is_healthy and cluster.call("wildcard", "https").status == 200:
            raise MissingEvidence(
                "A server answers for every name, so the console's answer proves nothing.", "dns.apps_router"
            )
        yield passed("The console answers through its route.", [reply.line])
    elif reply.is_router_page or (reply.status and cluster.reaches_router(reply, "https")):
        yield fail(
            "The router answers for the console's route, but finds no console pod behind it.",
            "Run: oc -n openshift-console get pods",
            [reply.line],
            caused_by="cluster.operators",
        )
    else:
        any_name = cluster.replies_from("wildcard", "https")
        yield fail(
            f"The console does not answer at {reply.url.removesuffix('/health')}: {reply.result}.",
            "Check its name in DNS, the load balancer's pool for port 443, and: oc -n openshift-console get pods",
            [reply.line],
            caused_by=None if any(cluster.reaches_router(each, "https") for each in any_name) else "dns.apps_router",
        )
