"""Connections that failed."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...knowledge.logs.errors import CLUSTER_PORTS
from ...knowledge.logs.signature import Rank
from ...knowledge.networks import CLUSTER_DEVICES, POD_NETWORK, SERVICE_NETWORK
from ...model.diagnosis import Case, is_cluster_name
from ...model.names import short
from ...readers.addresses import is_address, is_loopback, overlaps
from ...readers.logs.fact import Fact
from ...wording import listing
from ..api import check
from ..scopes import LOGS
from ..wording import open_command
from .ranked_finding import RankedFinding, grouped, verdict

_BLOCKED = r"no route to host|.*time.*out|couldn't connect"
_FIREWALLD_SERVICES = {
    "http": "80",
    "https": "443",
    "kube-apiserver": "6443",
    "etcd-client": "2379",
    "etcd-server": "2380",
    "dns": "53",
}
LOAD_LBS = r"haproxy.*|nginx"


def direct_dials(case: Case, why: str) -> list[Fact]:
    """To machines of the site: not to a registry, a proxy or a pod."""
    found = (fact for fact in case.calls("dial", why=why) if case.is_needed(fact) or not fact.program)
    found = (fact for fact in found if not {"pull", "proxy"}.intersection(fact.context) and fact["port"] != "22")
    inner = (POD_NETWORK, SERVICE_NETWORK, "127.0.0.0/8", "::1")
    return [
        fact
        for fact in found
        if fact.target and not any(overlaps(network, fact["address"] or fact.target) for network in inner)
    ]


def _is_open(shown: Fact, port: str) -> bool:
    ranges = [text.partition("/")[0].split("-") for text in shown["ports"].split() if text.endswith("/tcp")]
    in_rules = ",".join(re.findall(r"(?:dpts?:|dports? )([\d,:]+)", shown["rules"]))
    ranges += [text.split(":") for text in in_rules.split(",")]
    is_allowed = shown["target"] == "ACCEPT" or port in map(_FIREWALLD_SERVICES.get, shown["services"].split())
    return is_allowed or any(
        ends[0].isdecimal() and ends[-1].isdecimal() and int(ends[0]) <= int(port) <= int(ends[-1]) for ends in ranges
    )


def _about(facts: list[Fact], call: Fact) -> list[Fact]:
    return [fact for fact in facts if {fact["name"], fact["address"]} & {call["name"], call["address"]} - {""}]


def _may_be_at(shown: Fact, call: Fact) -> bool:
    """Whether a command's output may be from the host that was called."""
    if is_cluster_name(call.target) and not call.target.startswith("etcd-"):
        return bool(re.fullmatch(f"{LOAD_LBS}|", shown["process"])) and not re.search(
            "master|bootstrap|worker|control", shown.host
        )
    if shown.host and not is_address(call.target) and not is_address(shown.host):
        return short(shown.host) == short(call.target) or short(shown.host) != short(call.host)
    return not shown.host or short(shown.host) != short(call.host)


@check("firewall.blocked", LOGS)
def blocked(case: Case) -> Iterator[RankedFinding]:
    """A host is up, and a firewall closes its port."""
    for endpoint, facts in grouped(direct_dials(case, _BLOCKED), lambda fact: fact.endpoint):
        call, port = facts[0], facts[0]["port"] or "0"
        pinged, listening = (
            _about(case.all("pinged"), call),
            [fact for fact in case.listeners(port) if _may_be_at(fact, call)],
        )
        closed = [fact for fact in case.all("open_ports") if not _is_open(fact, port) and _may_be_at(fact, call)]
        is_rejected = "route" in call["why"].lower()
        if _about(case.all("ping_failed"), call) and not pinged:
            continue
        if closed or (pinged and (is_rejected or listening)) or (listening and is_rejected):
            shown = [
                text
                for text, seen in (
                    ("answers ping", pinged),
                    ("listens there", listening),
                    ("lacks the port in its firewall", closed),
                )
                if seen
            ]
            yield verdict(
                Rank.PROVEN,
                f'Calls to {endpoint} end in "{call["why"]}", though the host {listing(shown)}. '
                f"A firewall closes port {port}.",
                f"Open it: {open_command('firewalld', int(port), 'tcp')}",
                facts,
                pinged[:1],
                listening[:1],
                closed,
            )
        elif not call["path"].endswith((".ign", ".img")):
            yield verdict(
                Rank.POSSIBLE,
                f'Calls to {endpoint} end in "{call["why"]}". '
                "A firewall does that, and so does a machine that is not up.",
                f"Run: ping -c1 {call['address'] or call.target}; and on that host: "
                "ss -lntp; firewall-cmd --list-all; iptables -S.",
                facts,
            )


@check("address.unreachable", LOGS)
def unreachable(case: Case) -> Iterator[RankedFinding]:
    """A machine has no network, or nothing is at the address that it calls."""
    if found := [fact for fact in case.calls("dial", "lookup", why="network is unreachable") if case.is_needed(fact)]:
        is_ipv6 = all(":" in fact["address"] for fact in found)
        is_lasting = sum(fact.count for fact in found) >= 3 or found[0].program != "ignition"
        yield verdict(
            Rank.LIKELY if is_lasting and not is_ipv6 else Rank.POSSIBLE,
            f"The machine has no route towards {found[0].target}: "
            f"it got no address or no gateway{' for IPv6' * is_ipv6}.",
            "On its console run: ip addr; ip route. Check its DHCP reservation, or the interface and gateway in ip=.",
            found,
        )
    for target, facts in grouped(direct_dials(case, _BLOCKED), lambda fact: fact.target):
        if (silent := _about(case.all("ping_failed"), facts[0])) and not _about(case.all("pinged"), facts[0]):
            yield verdict(
                Rank.LIKELY if "route" in facts[0]["why"].lower() else Rank.POSSIBLE,
                f"Nothing answers at {facts[0]['address'] or target}, neither on port {facts[0]['port']} nor to ping.",
                f"Start that machine, or correct the address that DNS gives for {target}.",
                facts,
                silent,
            )


@check("lb.not_forwarding", LOGS)
def not_forwarding(case: Case) -> Iterator[RankedFinding]:
    """A port fails by the cluster's name, though a machine serves it."""
    calls = case.calls("dial", why=".*refused") + case.calls("request", why="EOF|SSL_ERROR_SYSCALL|read tcp.*")
    through = [fact for fact in calls if fact["port"] in ("6443", "22623", "8443") and not is_loopback(fact["address"])]
    for port, facts in grouped(through, lambda fact: fact["port"]):
        name = facts[0].target
        direct = [
            fact for fact in case.all("answered") if f":{port}" in fact["url"] and f"//{name}:" not in fact["url"]
        ]
        load_balancer = case.all("listener", process=LOAD_LBS)
        is_endpoint = is_cluster_name(name)
        fix = (
            f"Give the balancer a TCP listener on {port} that leads to "
            f"{'the bootstrap machine and ' * (port != '8443')}every master."
        )
        if direct and is_endpoint:
            message = (
                f"{name}:{port} fails, but {direct[0]['url']} answers. The balancer does not pass the port on, "
                "or the name is not at the balancer."
            )
            yield verdict(Rank.PROVEN, message, fix, facts, direct)
        elif is_endpoint and len({fact["port"] for fact in load_balancer}) > 1 and not case.listeners(port):
            yield verdict(
                Rank.PROVEN,
                f"The balancer does not listen on port {port}, so calls to {name} are refused.",
                fix,
                facts,
                load_balancer,
            )
        elif is_endpoint and any(fact.kind == "dial" for fact in facts):
            yield verdict(
                Rank.POSSIBLE,
                f"{name}:{port} ({CLUSTER_PORTS[port]}) refuses connections. "
                "HAProxy and nginx accept them even with no member up, "
                "so the balancer may be down, lack the port, or not be at that address.",
                f"Run: getent hosts {name}; curl -k https://BOOTSTRAP:{port}/healthz; and on the balancer: ss -lntp.",
                facts,
            )


@check("address.inside_cluster_network", LOGS)
def inside_cluster_network(case: Case) -> Iterator[RankedFinding]:
    """A host's own address lies in the default pod or service network."""
    own = [fact for fact in case.all("interface") if not fact["device"].startswith((*CLUSTER_DEVICES, "ovn-"))]
    for network in (POD_NETWORK, SERVICE_NETWORK) if case.has_failed else ():
        if inside := [fact for fact in own if overlaps(network, fact["address"])]:
            yield verdict(
                Rank.POSSIBLE,
                f"The host's address {inside[0]['address']} lies in {network}, which the cluster takes for itself "
                "unless it is told otherwise.",
                "Give the pod and service networks ranges that the site does not use, and install afresh.",
                inside,
            )
