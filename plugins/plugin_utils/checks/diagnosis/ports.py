"""Ports that a service could not have."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...knowledge.logs.signature import Rank
from ...knowledge.site4 import WEB_SERVERS
from ...model.diagnosis import Case
from ...readers.logs.fact import Fact
from ...wording import listing
from ..api import check
from ..scopes import LOGS
from .connections import LOAD_LBS
from .ranked_finding import RankedFinding, grouped, verdict

_LIBVIRT_BRIDGE = "192.168.122.1"  # libvirt runs a dnsmasq of its own there


def _denials(case: Case) -> list[Fact]:
    return case.all("avc", process=LOAD_LBS, permissive="0?")


@check("lb.selinux", LOGS)
def selinux(case: Case) -> Iterator[RankedFinding]:
    """SELinux keeps the balancer from a port."""
    refused = [fact for fact in case.all("bind", why="permission denied") if re.fullmatch(f"{LOAD_LBS}|", fact.program)]
    if found := _denials(case) or refused:
        ports = listing(fact["port"] for fact in found)
        is_nginx = "nginx" in (found[0]["process"] or found[0].program or found[0].location.text)
        yield verdict(
            Rank.PROVEN if _denials(case) else Rank.LIKELY,
            f"SELinux denies the balancer port {ports}, so nothing passes through it.",
            f"Run: semanage port -a -t http_port_t -p tcp {found[0]['port']}; setsebool -P "
            f"{'httpd_can_network_connect' if is_nginx else 'haproxy_connect_any'} 1; and restart it.",
            found,
            case.all("bind", port=found[0]["port"]),
        )


@check("ports.taken", LOGS)
def taken(case: Case) -> Iterator[RankedFinding]:
    """Another process holds a port that the cluster or its balancer needs."""
    denied = {fact["port"] for fact in _denials(case)}
    for port, facts in grouped(case.all("bind", why="address already in use|"), lambda fact: fact["port"] or "53"):
        holders = [fact for fact in case.listeners(port) if fact["process"] and fact["process"] not in facts[0].program]
        if port not in denied:
            is_sure = holders or (facts[0]["why"] and facts[0]["address"] != _LIBVIRT_BRIDGE)
            # The control plane's own pods wait for their predecessors' ports.
            rank = (
                Rank.POSSIBLE
                if not is_sure or (facts[0].program == "container" and not holders and case.generation == 4)
                else Rank.NAMED
            )
            yield verdict(
                rank,
                f"Port {port} could not be bound. "
                + (
                    f"{holders[0]['process'] if holders else 'Another process'} holds it."
                    if is_sure
                    else "A process holds it, or SELinux denies it."
                ),
                f"Stop or move what `ss -lntup sport = :{port}` shows."
                + ("" if is_sure else " If that is nothing, run: ausearch -m avc"),
                facts,
                holders,
            )
    routes = [fact for fact in case.failed_calls if ".apps." in fact.target]
    squatters = case.all("listener", port="443", process="|".join(WEB_SERVERS))
    if routes and squatters:
        yield verdict(
            Rank.PROVEN,
            f"{squatters[0]['process']} holds port 443, so calls to {routes[0].target} never reach the routers.",
            "Move the web server off 443 and 80, and restart the balancer.",
            squatters,
            routes,
        )


@check("address.not_local", LOGS)
def not_local(case: Case) -> Iterator[RankedFinding]:
    """A service is told to listen on an address that its host does not have."""
    for address, facts in grouped(
        case.all("bind", why="cannot assign requested address"), lambda fact: fact["address"]
    ):
        message = (
            f"A service cannot listen on {address}, which is not an address of its host: a NAT, floating or old one."
        )
        yield verdict(
            Rank.NAMED,
            message,
            "Give it the address that `ip addr` shows, in openshift_ip, etcd_ip or the bind line.",
            facts,
        )
