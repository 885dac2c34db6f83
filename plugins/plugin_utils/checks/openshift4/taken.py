"""Whether another machine already has a VIP or a node's address."""

from __future__ import annotations

from collections.abc import Iterator

from ...evidence.network import AddressTest
from ...evidence.site_options import Node
from ...knowledge.links import LOCAL_MAC, PORTS_OF_A_CARD
from ...model.openshift4.claims import (
    MOST_TESTED,
    Claim,
    claims,
    is_answer_for_all,
    is_from_its_subnet,
    knows_every_mac,
    macs_of,
    unlisted_ports,
)
from ...model.openshift4.site import Site4
from ...wording import listing
from ..api import SITE4, Finding, Line, check, fail_or_warn, passed, unknown, warn

_FROM_THE_LINK = (
    "Run preflight on a machine in the nodes' subnet, or name one as the vantage host (shiftready_vantage)."
)
_FREE_IT = "Take the address from the machine that has it, or choose a free one and change its DNS records."


def _seen(test: AddressTest) -> str:
    if test.outcome == "own":
        return "an address of the vantage host"
    if test.outcome == "answered":
        return f"answered by {listing(test.macs)}"
    if test.open or test.refused:
        return f"{'accepts' if test.open else 'refuses'} connections to port {listing(test.open or test.refused)}"
    return f"no answer{f' to {test.source}' if test.source else ''}"


def _line(claim: Claim, test: AddressTest) -> Line:
    return Line(f"{claim.address} ({claim.owner}): {_seen(test)}")


def _holder(site: Site4, test: AddressTest) -> Node | None:
    """The node whose MAC address has answered."""
    return next((node for node in site.nodes if not set(macs_of(site, node)).isdisjoint(test.macs)), None)


def _may_be_one_card(first: str, second: str) -> bool:
    one, other = (int(mac.replace(":", "") or "0", 16) for mac in (first, second))
    return not one & LOCAL_MAC and abs(one - other) < PORTS_OF_A_CARD


def _has_other_port(site: Site4, node: Node, test: AddressTest) -> bool:
    return any(_may_be_one_card(own, mac) for own in macs_of(site, node) for mac in test.macs)


def _doubt_about_vip(site: Site4, test: AddressTest) -> str:
    """Why what answers may be this cluster. Empty if it cannot be."""
    if test.outcome == "own":
        return ""
    if not test.macs and not test.open:
        return "A firewall may be refusing on behalf of an address that is free."
    if any(_has_other_port(site, node, test) for node in site.nodes):
        return "The MAC address is close to a node's, so it may be another port of that machine."
    unnamed = [each for each in claims(site) if each.node and not (test.macs and macs_of(site, each.node))]
    at_nodes = [site.network.addresses.get(each.address, AddressTest("")) for each in unnamed]
    if any(other.macs == test.macs and (other.macs or other.open) for other in at_nodes):
        return "A node's address answers in the same way, so it may be one of this cluster's machines."
    if (site.directory.states or site.directory.ignitions) and not (test.macs and knows_every_mac(site)):
        return "The installer has already run in this directory, so it may be one of this cluster's machines."
    return ""


def _at_vip(site: Site4, claim: Claim, test: AddressTest) -> Finding:
    lines = [_line(claim, test), *claim.lines]
    if holder := _holder(site, test):
        return passed(f"This cluster's own {holder} holds {claim.owner}, from a running or an earlier install.", lines)
    doubt = _doubt_about_vip(site, test)
    own_lb = "set loadBalancer.type to UserManaged in the platform's section"
    return fail_or_warn(
        f"Something already answers at {claim.address}, {claim.owner}. The cluster's nodes host that address "
        f"themselves, and cannot while another machine has it. {doubt}".strip(),
        f"{_FREE_IT} If it is your load balancer, {'use platform none' if site.directory.is_for_agent else own_lb}.",
        lines,
        fatal=not doubt,
    )


def _at_node(site: Site4, claim: Claim, node: Node, test: AddressTest) -> Finding:
    own, lines, hosts = macs_of(site, node), [_line(claim, test), *claim.lines], [str(node)]
    if not set(own).isdisjoint(test.macs):
        return passed("A node that is already up answers at its address with its own MAC address.", lines)
    if not (own and test.macs):
        return unknown(
            "Something answers at a node's address. Without MAC addresses to compare, it may be the node itself.",
            "List the host's interfaces with their MAC addresses." if test.macs else _FROM_THE_LINK,
            lines,
            hosts=hosts,
        )
    lines.insert(1, Line(f"{node} has {listing(own)}"))
    if holder := _holder(site, test):
        return warn(
            f"{holder} now has {claim.address}, the address of {node}. The two conflict until {holder} is restarted.",
            f"Shut down {holder} before you boot {node}, or correct the hosts' MAC addresses if they are swapped.",
            lines,
            hosts=hosts,
        )
    doubt = "It may be another port of the same card." if _has_other_port(site, node, test) else ""
    if ports := unlisted_ports(site, node):
        doubt = f"It may be that of its port {listing(ports, 'or')}."
    return fail_or_warn(
        f"{claim.address}, the address of {node}, is in use with a MAC address that is not listed for that node. "
        + (doubt or "Two machines cannot share an address."),
        f"{_FREE_IT} If it is {node} itself, add that MAC address to the host's interfaces.",
        lines,
        fatal=not doubt,
        hosts=hosts,
    )


def _judged(site: Site4, claim: Claim) -> Finding:
    test, hosts = site.network.addresses.get(claim.address), [str(claim.node)] if claim.node else []
    if test is None or test.outcome not in ("own", "answered", "silent", "routed"):
        reason = (
            {
                "metadata": "A cloud metadata address is never contacted.",
                "broadcast": "On the vantage host's network, this is no address for a single machine.",
            }.get(test.outcome, "The test did not finish in time.")
            if test
            else ""
        )
        limit = f"Only the first {MOST_TESTED} addresses are tested." if len(claims(site)) > MOST_TESTED else ""
        lines = [Line(f"{claim.address} ({claim.owner})")]
        return unknown(reason or limit or "The address was not tested.", "", lines, hosts=hosts)
    lines = [_line(claim, test)]
    is_free = "that a node's address is free" if claim.node else "that a VIP is free"
    if test.outcome == "silent" and is_from_its_subnet(site, claim.address, test.source):
        asked = "neighbour discovery" if ":" in claim.address else "ARP"
        return passed(f"No other machine answered {asked} on the vantage host's link.", lines)
    if not (test.outcome == "own" or test.macs or test.open or test.refused):
        message = f"The vantage host cannot ask on the nodes' link. From elsewhere, silence does not show {is_free}."
        return unknown(message, _FROM_THE_LINK, lines, hosts=hosts)
    if is_answer_for_all(site, test):
        return unknown(
            "Unrelated addresses give the same answer, as they do with proxy ARP, a firewall or a transparent proxy. "
            f"Nothing shows {is_free}.",
            "Look the address up in the router's ARP table or in your address plan." if test.macs else _FROM_THE_LINK,
            [*lines, Line(f"compared with {listing(test.controls)}")],
            hosts=hosts,
        )
    return _at_node(site, claim, claim.node, test) if claim.node else _at_vip(site, claim, test)


@check("address.taken", SITE4, applies=claims, live=True, module="check_load_balancer")
def taken(site: Site4) -> Iterator[Finding]:
    """No other machine answers at a VIP, or at the address of a host of an agent-based install."""
    site.require_network()
    for claim in claims(site):
        yield _judged(site, claim)
