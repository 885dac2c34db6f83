"""Workers, routers and operators, after the control plane stands."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...knowledge.logs.signature import Rank
from ...knowledge.logs.symptoms import AGAIN, IN_CLUSTER
from ...knowledge.site4 import role_in_name
from ...model.diagnosis import Case
from ...model.names import short
from ...readers.logs.fact import Fact
from ...wording import listing
from ..api import check
from ..scopes import LOGS
from .ranked_finding import RankedFinding, verdict

_INGRESS_POOL = re.compile(r"(?i)(?<!\d)(?:443|80)(?!\d)|ingress|https?|router|apps|web")


def _is_master(case: Case, name: str) -> bool:
    listed = [fact for fact in case.all("node") if short(fact["name"]) == short(name)]
    return (
        any(re.search("master|control-plane", fact["roles"]) for fact in listed)
        if listed
        else role_in_name(short(name)) == "master"
    )


def _ingress_members(case: Case) -> tuple[set[str], list[Fact]]:
    logged = [
        fact
        for fact in case.all("member")
        if _INGRESS_POOL.search(fact["pool"]) and not re.search("api|config|6443|22623", fact["pool"])
    ]
    frontends = [
        f
        for each in case.logs.load_balancers
        for f in each.frontends
        if any(bind.first_port == 443 for bind in f.binds)
    ]
    members = [member for frontend in frontends for pool in frontend.pools for member in pool.members]
    pasted = [Fact("member", {}, member.location) for member in members]
    rows = case.all("pool_row", port="443")
    names = [
        *(fact["name"] for fact in logged + rows),
        *(fact["address"] for fact in rows),
        *(n for m in members for n in (m.label, m.host)),
    ]
    return set(map(short, names)) - {""}, logged + (pasted or rows)


@check("lb.ingress_pool", LOGS)
def ingress_pool(case: Case) -> Iterator[RankedFinding]:
    """The routers run on nodes that are not in the balancer's pool."""
    routers = [fact for fact in case.all("router", state="Running") if fact["node"]]
    routes = [fact for fact in case.failed_calls if ".apps." in fact.target] or case.all(
        "operator", name=".*(?:console|authentication|ingress).*"
    )
    members, shown = _ingress_members(case)
    nodes = listing(fact["node"] for fact in routers)
    is_served = any({short(fact["node"]), fact["address"]} & members for fact in routers)
    on_masters = bool(routers) and all(_is_master(case, fact["node"]) for fact in routers)
    fix = "Add those nodes to the pools for 443 and 80. Or set mastersSchedulable to false and delete the router pods."
    is_comparable = members & {
        name for fact in case.all("node") for name in (short(fact["name"]), fact["address"]) if name
    } or any(map(role_in_name, members))
    if (
        routers
        and members
        and not is_served
        and is_comparable
        and not (on_masters and any(_is_master(case, m) for m in members))
    ):
        message = (
            f"The routers run on {nodes}, but the balancer sends ports 443 and 80 only to other nodes. "
            "No route answers."
        )
        yield verdict(Rank.PROVEN, message, fix, routers, shown, routes)
    elif (
        routes and on_masters and not is_served and not all(_is_master(case, fact["name"]) for fact in case.all("node"))
    ):
        message = (
            f"The routers run on the masters {nodes}. If the balancer sends ports 443 and 80 only to workers, "
            "no route answers."
        )
        yield verdict(Rank.POSSIBLE, message, fix, routers, routes)
    elif failing := [fact for fact in routes if fact.kind in ("request", "dial") and not is_served]:
        message = (
            f"Calls to {failing[0].target} on port 443 end in {failing[0]['why']}. No router runs, "
            "or the balancer does not reach it."
        )
        yield verdict(
            Rank.POSSIBLE,
            message,
            f"Compare `oc -n openshift-ingress get pods -o wide` with the pool for 443. {AGAIN}",
            failing,
        )


@check("cluster.csr_pending", LOGS)
def csr_pending(case: Case) -> Iterator[RankedFinding]:
    """Nodes wait for their certificate requests to be approved."""
    pending = case.all("pending_csr")
    if pending:
        joining = [fact for fact in pending if "node-bootstrapper" in fact["requester"]]
        # The bootstrap machine approves by itself, and so does the installer of 3.x.
        is_manual = case.generation != 3 and (case.ever("bootstrapped") or not case.ever("bundle"))
        yield verdict(
            Rank.LIKELY if is_manual and (joining or not case.all("operator")) else Rank.POSSIBLE,
            "Certificate requests (CSRs) are Pending. "
            + (
                "Until they are approved, those workers are not in the cluster."
                if joining
                else "Until they are approved, logs and exec fail for those nodes."
            ),
            "Check whose they are, and approve them: oc get csr -o name | xargs oc adm certificate approve. "
            "Each node asks twice.",
            joining or pending,
        )


@check("cluster.operator", LOGS)
def operator(case: Case) -> Iterator[RankedFinding]:
    """Operators or nodes are not ready."""
    if operators := case.all("operator"):
        names = listing(name for fact in operators for name in fact["name"].split(", "))
        yield verdict(Rank.SYMPTOM, f"These operators are not settled: {names}.", f"{IN_CLUSTER} {AGAIN}", operators)
    if nodes := case.all("node", state="NotReady"):
        fix = f"Run: oc describe node {nodes[0]['name']}; and read its kubelet's journal. {AGAIN}"
        yield verdict(Rank.SYMPTOM, f"These nodes are NotReady: {listing(fact['name'] for fact in nodes)}.", fix, nodes)


@check("lb.bootstrap_left", LOGS)
def bootstrap_left(case: Case) -> Iterator[RankedFinding]:
    """The bootstrap machine still gets calls after it has handed over."""
    pools = [pool for each in case.logs.load_balancers for frontend in each.frontends for pool in frontend.pools]
    left = [
        Fact("member", {}, m.location)
        for pool in pools
        for m in pool.members
        if m.active and role_in_name(f"{m.label} {m.host}") == "bootstrap"
    ]
    left += case.all("pool_row", name=".*bootstrap.*")
    if (
        left
        and case.ever("bootstrapped")
        and (failing := [fact for fact in case.failed_calls if fact["port"] in ("6443", "22623")])
    ):
        message = (
            f"Bootstrap is complete, but its machine is still in the balancer, and calls to {failing[0].endpoint} fail."
        )
        yield verdict(
            Rank.POSSIBLE,
            message,
            "Take it out of the pools for 6443 and 22623, and reload the balancer.",
            left,
            failing,
        )
