"""Workers, routers and operators, after the control plane is up."""

from __future__ import annotations

import re

from ...knowledge.logs.signature import Rank
from ...knowledge.logs.symptoms import AGAIN, IN_CLUSTER
from ...knowledge.site4 import role_in_name
from ...model.diagnosis import Case
from ...model.names import short
from ...readers.logs.fact import Fact
from ...wording import listing
from ..api import LOGS, check
from .advice import installs_in_place
from .ranked_finding import RankedFindings, ranked

_INGRESS_POOL = r".*(?:(?<!\d)(?:443|80)(?!\d)|ingress|https?|router|apps|web).*"


def _is_master(case: Case, name: str) -> bool:
    if listed := [fact for fact in case.active("node") if short(fact["name"]) == short(name)]:
        return any(re.search("master|control-plane", fact["roles"]) for fact in listed)
    return role_in_name(short(name)) == "master"


def _is_worker(case: Case, node: Fact) -> bool:
    """An arbiter runs no router either."""
    return not _is_master(case, node["name"]) and "arbiter" not in node["roles"]


def _ingress_backends(case: Case) -> tuple[set[str], list[Fact]]:
    """Their names and addresses, and the lines that show them."""
    logged = [f for f in case.active("member", pool=_INGRESS_POOL) if not re.search("api|config|6443|22623", f["pool"])]
    rows = case.active("pool_row", port="443")
    frontends = [
        f for lb in case.logs.load_balancers for f in lb.frontends if any(b.first_port == 443 for b in f.binds)
    ]
    servers = [server for frontend in frontends for pool in frontend.pools for server in pool.servers]
    pasted = [Fact("member", {}, server.location) for server in servers]
    names = [name for fact in logged + rows for name in (fact["name"], fact["address"])]
    names += [name for server in servers for name in (server.label, server.host)]
    return set(map(short, names)) - {""}, logged + (pasted or rows)


@check("lb.ingress_pool", LOGS)
def ingress_pool(case: Case) -> RankedFindings:
    """The routers run on nodes that are not backend servers of the load balancer."""
    routers, nodes = case.active("router", state="Running", node=".+"), case.active("node")
    routes = case.route_errors or case.active("operator", name=".*(?:console|authentication|ingress).*")
    backends, shown = _ingress_backends(case)
    if any({short(fact["node"]), fact["address"]} & backends for fact in routers):
        return
    hosts = listing(fact["node"] for fact in routers)
    on_masters = routers and all(_is_master(case, fact["node"]) for fact in routers)
    has_nodes = any({short(fact["name"]), fact["address"]} & backends for fact in nodes)
    is_comparable = has_nodes or any(map(role_in_name, backends))
    fix = "Add those nodes to the pools for 443 and 80. Or set mastersSchedulable to false and delete the router pods."
    if routers and is_comparable and not (on_masters and any(_is_master(case, name) for name in backends)):
        message = f"No route works: the routers run on {hosts}, but the load balancer sends 443 and 80 to other nodes."
        yield ranked(Rank.PROVEN, message, fix, routers, shown, routes)
    elif routes and on_masters and any(_is_worker(case, fact) for fact in nodes):
        message = (
            f"The routers run on the masters {hosts}. "
            "If the load balancer sends ports 443 and 80 only to workers, no route works."
        )
        yield ranked(Rank.POSSIBLE, message, fix, routers, routes)
    elif failing := [fact for fact in routes if fact.kind in ("request", "dial")]:
        failure = f"Connections to {failing[0].target} on port 443 fail with {failing[0]['why']}."
        message = f"{failure} No router runs, or the load balancer does not pass TLS through to one."
        routers_at = "`oc -n openshift-ingress get pods -o wide`"
        fix = f"Check the mode and the backend port of the pool for 443, and compare it with {routers_at}. {AGAIN}"
        if installs_in_place(case):
            message = f"{failure} The router has not started, or the name does not point to the node."
            fix = f"Compare the name's address with the node's, and run {routers_at}. {AGAIN}"
        yield ranked(Rank.POSSIBLE, message, fix, failing)


@check("cluster.csr_pending", LOGS)
def csr_pending(case: Case) -> RankedFindings:
    """Nodes wait for their certificate signing requests to be approved."""
    if pending := case.active("pending_csr"):
        joining = [fact for fact in pending if "node-bootstrapper" in fact["requester"]]
        # The bootstrap machine approves them itself, and so does the installer of 3.x.
        is_manual = case.generation != 3 and (case.ever("bootstrapped") or not case.ever("bundle"))
        rank = Rank.LIKELY if is_manual and (joining or not case.active("operator")) else Rank.POSSIBLE
        effect = "those workers are not in the cluster" if joining else "logs and exec fail for those nodes"
        message = f"Certificate signing requests (CSRs) are Pending. Until they are approved, {effect}."
        fix = (
            "Check whose they are, and approve them: oc get csr -o name | xargs oc adm certificate approve. "
            "Each node sends two."
        )
        yield ranked(rank, message, fix, joining or pending)


@check("cluster.operator", LOGS)
def operator(case: Case) -> RankedFindings:
    """Operators or nodes are not ready."""
    if operators := case.active("operator"):
        names = listing(name for fact in operators for name in fact["name"].split(", "))
        yield ranked(Rank.SYMPTOM, f"These operators are not ready: {names}.", f"{IN_CLUSTER} {AGAIN}", operators)
    if nodes := case.active("node", state="NotReady"):
        fix = f"Run: oc describe node {nodes[0]['name']}; and read its kubelet's journal. {AGAIN}"
        yield ranked(Rank.SYMPTOM, f"These nodes are NotReady: {listing(fact['name'] for fact in nodes)}.", fix, nodes)


@check("lb.bootstrap_left", LOGS)
def bootstrap_left(case: Case) -> RankedFindings:
    """The bootstrap machine is still in the load balancer after bootstrap has completed."""
    pools = [pool for lb in case.logs.load_balancers for frontend in lb.frontends for pool in frontend.pools]
    servers = [server for pool in pools for server in pool.servers if server.active]
    left = [Fact("member", {}, s.location) for s in servers if role_in_name(f"{s.label} {s.host}") == "bootstrap"]
    left += case.active("pool_row", name=".*bootstrap.*")
    failing = [fact for fact in case.network_errors if fact["port"] in ("6443", "22623")]
    if left and failing and case.ever("bootstrapped"):
        message = f"Bootstrap is complete, but its machine is still a backend server, and {failing[0].endpoint} fails."
        fix = "Remove it from the pools for 6443 and 22623, and reload the load balancer."
        yield ranked(Rank.POSSIBLE, message, fix, left, failing)
