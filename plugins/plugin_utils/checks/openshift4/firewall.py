"""The firewalls of the hosts that run services for the nodes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...model.finding import COMMAND_FOLLOWS
from ...model.firewall import Closed, opening_commands
from ...model.host import Host
from ...model.openshift4 import helper
from ...model.openshift4.firewalls import blocking_rules, unroutable_nodes
from ...model.openshift4.helper import LOAD_BALANCER, RequiredPort
from ...model.openshift4.site import Site4
from ...wording import listing
from ..api import SITE4, Finding, Line, check, fail, fail_or_warn, passed, unknown
from .shared import helper_hosts, lb_hosts
from .spare_mirrors import effect_of_loss

Blocked = dict[RequiredPort, list[Closed]]
_SAVE_RULES = {
    "iptables": "save the rules (on RHEL: iptables-save >/etc/sysconfig/iptables)",
    "ip6tables": "save the rules (on RHEL: ip6tables-save >/etc/sysconfig/ip6tables)",
    "nftables": "add the rule to the file that nftables loads (on RHEL: /etc/sysconfig/nftables.conf)",
}


@check("firewall.balancer", SITE4, each=lb_hosts, live=True)
def load_balancer(site: Site4, host: Host) -> Iterator[Finding]:
    """The firewall of each host in the lb group allows the nodes on 6443, 22623, 443 and 80, in their IP families."""
    found = blocking_rules(site, host)
    if not _blocks_lb(site, host):
        found = {need: rules for need, rules in found.items() if need.service == LOAD_BALANCER}
    yield from _firewall_findings(site, host, found)
    yield from _return_routes(site, host)


def _helpers(site: Site4) -> list[Host]:
    return [helper.as_lb_host(site) or host for host in helper_hosts(site)]


@check("firewall.helper", SITE4, each=_helpers, live=True)
def helper_firewall(site: Site4, host: Host) -> Iterator[Finding]:
    """The firewall of the controller or the vantage host allows the nodes to reach each service that it runs."""
    found = blocking_rules(site, host)
    if host in lb_hosts(site) and site.run_options.wants("firewall.balancer"):
        is_reported = _blocks_lb(site, host)
        found = {need: rules for need, rules in found.items() if need.service != LOAD_BALANCER and not is_reported}
    else:
        yield from _return_routes(site, host)
    yield from _firewall_findings(site, host, found)


def _return_routes(site: Site4, host: Host) -> Iterator[Finding]:
    lost = unroutable_nodes(site, host)
    # With policy routing (`ip rule`), another table often replaces a missing or dead default route.
    if routes := {address: route for address, route in lost.items() if route and route.destination != "default"}:
        yield fail(
            f"A route on the host discards replies to {listing(routes)}, so those nodes cannot use its services.",
            "Delete the route with `ip route del`, and from the file or connection profile that sets it.",
            [host.saw(f"ip route: {route.text}") for route in dict.fromkeys(routes.values())],
        )
    if others := [address for address in lost if address not in routes]:
        yield unknown(
            f"The host's main routing table has no route to {listing(others)}.",
            "Correct the prefix length of the host's address, or add a route to the nodes' network.",
            [host.saw(f"no route to {address}") for address in others],
        )


def _blocks_lb(site: Site4, host: Host) -> bool:
    """If so, firewall.balancer reports all the closed ports of the host as one finding."""
    return any(need.service == LOAD_BALANCER for need in _certain(blocking_rules(site, host)))


def _certain(found: Blocked) -> Blocked:
    certain = {need: [each for each in rules if each.block.certain] for need, rules in found.items()}
    return {need: rules for need, rules in certain.items() if rules}


def _firewall_findings(site: Site4, host: Host, found: Blocked) -> Iterator[Finding]:
    blocked = _certain(found)
    undecided = {d: rules for d, rules in found.items() if rules and d not in blocked and not _was_accepted(site, d)}
    if blocked:
        effect, is_fatal = effect_of_loss(site, blocked, blocked)
        yield fail_or_warn(
            f"The host's firewall blocks the nodes' access to {_services(blocked)}. {effect}",
            _fix([each for rules in blocked.values() for each in rules]),
            _block_lines(host, blocked),
            fatal=is_fatal,
        )
    if diverted := {d: rules for d, rules in undecided.items() if all(each.is_diverted for each in rules)}:
        yield unknown(
            f"A NAT rule on the host may redirect the nodes' connections to {_services(diverted)}.",
            "Delete or narrow the rule, or test the ports from another machine on the nodes' network.",
            _block_lines(host, diverted),
        )
    if undecided := {need: rules for need, rules in undecided.items() if need not in diverted}:
        lacks_addresses = any(not each.packet.source for rules in undecided.values() for each in rules)
        yield unknown(
            f"It is not known whether the host's firewall allows the nodes to reach {_services(undecided)}. "
            f"That depends on {'their addresses, or on ' * lacks_addresses}a condition that could not be evaluated.",
            "Provide the list of nodes (shiftready_nodes)."
            if lacks_addresses
            else "Test the ports from another machine on the nodes' network.",
            _block_lines(host, undecided),
        )
    for need, rules in found.items():
        where = f"{need.port} at {need.address}" if need.address.strip(":") else str(need.port)
        if need in blocked or (rules and not _was_accepted(site, need)):
            continue
        if rules:
            claim = "Where the rules could not be evaluated, a connection from another machine was accepted."
            yield passed(claim, [host.saw(f"{where}: accepted")])
        else:
            claim = "No rule in the host's firewall blocks the nodes on the ports that were examined."
            yield passed(claim, [host.saw(f"{where} ({need.service}): no rule blocks it")])


def _was_accepted(site: Site4, need: RequiredPort) -> bool:
    call = site.network.call(need.address, need.port.number) if need.service == LOAD_BALANCER else None
    return bool(call and call.outcome == "open" and call.source != need.address and not site.helper_has(need.address))


def _services(needs: Iterable[RequiredPort]) -> str:
    ports: dict[str, dict[str, None]] = {}
    for need in needs:
        ports.setdefault(need.service, {})[f"{need.port}{' over IPv6' * (':' in need.address)}"] = None
    named = [f"{service} ({', '.join(own)})" for service, own in ports.items()]
    return " and ".join(filter(None, [", ".join(named[:-1]), named[-1]]))


def _block_lines(host: Host, found: Blocked) -> list[Line]:
    blocks = (each.block for rules in found.values() for each in rules)
    return [host.saw(f"{b.program}{f', zone {b.zone}' * bool(b.zone)}: {b.rule.text}") for b in blocks]


def _fix(closed: list[Closed]) -> str:
    parts = []
    if diverted := [each.port for each in closed if each.is_diverted]:
        parts.append(f"Delete or correct the rule that forwards {listing(diverted)} to a port where nothing listens.")
    if deliberate := [each.port for each in closed if each.is_deliberate and not each.is_diverted]:
        parts.append(f"Delete or narrow the rule that blocks the nodes on {listing(deliberate)}.")
    if commands := opening_commands(closed):
        programs = dict.fromkeys(each.block.program for each in closed if not each.is_deliberate)
        saving = " and ".join(_SAVE_RULES[program] for program in programs if program in _SAVE_RULES)
        then = f"  # Then {saving}, or a reboot undoes it." * bool(saving)  # a comment, so the line can be pasted
        parts.append(f"To open the {'other ' * bool(parts)}ports{COMMAND_FOLLOWS}{' && '.join(commands)}{then}")
    return " ".join(parts)
