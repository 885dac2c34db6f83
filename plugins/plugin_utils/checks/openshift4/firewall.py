"""The firewalls of the machines that serve the nodes, as the nodes will meet them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...model.finding import COMMAND_FOLLOWS, Finding, MissingEvidence, fail, fail_or_warn, passed
from ...model.firewall import Closed, opening_commands
from ...model.host import Host
from ...model.openshift4 import helper
from ...model.openshift4.firewalls import blocking_rules, unroutable_nodes
from ...model.openshift4.helper import LOAD_BALANCER, RequiredPort
from ...model.openshift4.site import Site4
from ...readers.source import Line
from ...wording import listing
from ..api import check
from ..scopes import SITE4
from .load_balancer.hosts import lb_hosts

Obstacles = dict[RequiredPort, list[Closed]]
_SAVING = {
    "iptables": "save the rules (on RHEL: iptables-save >/etc/sysconfig/iptables)",
    "ip6tables": "save the rules (on RHEL: ip6tables-save >/etc/sysconfig/ip6tables)",
    "nftables": "add the rule to the file that nftables loads (on RHEL: /etc/sysconfig/nftables.conf)",
}


@check("firewall.balancer", SITE4, each=lb_hosts, live=True)
def load_balancer(site: Site4, host: Host) -> Iterator[Finding]:
    """The firewall of each host in the group lb lets the nodes in on the four ports, in their IP families."""
    found = blocking_rules(site, host)
    if not _is_lbs_fault(site, host):
        found = {duty: rules for duty, rules in found.items() if duty.service == LOAD_BALANCER}
    yield from _judged(site, host, found)
    yield from _way_back(site, host)


def _helpers(site: Site4) -> list[Host]:
    return [helper.as_lb_host(site) or site.helper] if site.helper and helper.required_ports(site) else []


@check("firewall.helper", SITE4, each=_helpers, live=True)
def own(site: Site4, host: Host) -> Iterator[Finding]:
    """Where the controller or the vantage host serves the nodes, its firewall lets them in on each service's port."""
    found = blocking_rules(site, host)
    if host in lb_hosts(site) and site.run_options.wants("firewall.balancer"):
        is_told = _is_lbs_fault(site, host)
        found = {duty: rules for duty, rules in found.items() if duty.service != LOAD_BALANCER and not is_told}
    else:
        yield from _way_back(site, host)
    yield from _judged(site, host, found)


def _way_back(site: Site4, host: Host) -> Iterator[Finding]:
    lost = unroutable_nodes(site, host)
    # A table that `ip rule` puts first often stands in for a default route that is missing or leads nowhere.
    if routes := {address: route for address, route in lost.items() if route and route.destination != "default"}:
        yield fail(
            f"A route on the host discards its answers to {listing(routes)}, so those nodes can use none of its "
            "services.",
            "Delete the route with `ip route del`, and from the file or connection profile that sets it.",
            [host.saw(f"ip route: {route.text}") for route in dict.fromkeys(routes.values())],
        )
    if others := [address for address in lost if address not in routes]:
        yield MissingEvidence(
            f"The host's main routing table has no way back to {listing(others)}.",
            evidence=[host.saw(f"no route to {address}") for address in others],
            fix="Correct the prefix length of the host's address, or add a route to the nodes' network.",
        ).finding


def _is_lbs_fault(site: Site4, host: Host) -> bool:
    """One closed firewall is one finding, whichever other ports it closes too."""
    return any(duty.service == LOAD_BALANCER for duty in _certain(blocking_rules(site, host)))


def _certain(found: Obstacles) -> Obstacles:
    certain = {duty: [each for each in rules if each.block.certain] for duty, rules in found.items()}
    return {duty: rules for duty, rules in certain.items() if rules}


def _judged(site: Site4, host: Host, found: Obstacles) -> Iterator[Finding]:
    shut = _certain(found)
    open_question = {d: rules for d, rules in found.items() if rules and d not in shut and not _got_in(site, d)}
    if shut:
        worst = max(shut, key=lambda duty: duty.is_essential)
        yield fail_or_warn(
            f"The host's firewall keeps the nodes from {_services(shut)}. {worst.if_lost}",
            _fix([each for rules in shut.values() for each in rules]),
            _rule_lines(host, shut),
            fatal=worst.is_essential,
        )
    if diverted := {d: rules for d, rules in open_question.items() if all(each.is_diverted for each in rules)}:
        yield MissingEvidence(
            f"A rule of the host may send the nodes' calls to {_services(diverted)} somewhere else than its own.",
            evidence=_rule_lines(host, diverted),
            fix="Delete or narrow the rule, or try the ports from another machine on the nodes' network.",
        ).finding
    if open_question := {duty: rules for duty, rules in open_question.items() if duty not in diverted}:
        is_anyone = any(not each.packet.source for rules in open_question.values() for each in rules)
        yield MissingEvidence(
            f"Whether the host's firewall lets the nodes reach {_services(open_question)} depends on "
            f"{'their addresses, or on ' * is_anyone}a condition that cannot be worked out.",
            evidence=_rule_lines(host, open_question),
            fix="Set shiftready_nodes." if is_anyone else "Try the ports from another machine on the nodes' network.",
        ).finding
    for duty, rules in found.items():
        where = f"{duty.port} at {duty.address}" if duty.address.strip(":") else str(duty.port)
        if duty in shut or (rules and not _got_in(site, duty)):
            continue
        if rules:
            claim = "Where the rules leave it open, a call from another machine got in."
            yield passed(claim, [host.saw(f"{where}: accepted")])
        else:
            claim = "No rule of the host's own firewall stops the nodes on these ports."
            yield passed(claim, [host.saw(f"{where} ({duty.service}): no rule stops it")])


def _got_in(site: Site4, duty: RequiredPort) -> bool:
    call = site.network.call(duty.address, duty.port.number) if duty.service == LOAD_BALANCER else None
    return bool(call and call.outcome == "open" and call.source != duty.address and not site.helper_has(duty.address))


def _services(duties: Iterable[RequiredPort]) -> str:
    ports: dict[str, dict[str, None]] = {}
    for duty in duties:
        ports.setdefault(duty.service, {})[f"{duty.port}{' over IPv6' * (':' in duty.address)}"] = None
    named = [f"{service} ({', '.join(own)})" for service, own in ports.items()]
    return " and ".join(filter(None, [", ".join(named[:-1]), named[-1]]))


def _rule_lines(host: Host, found: Obstacles) -> list[Line]:
    blocks = (each.block for rules in found.values() for each in rules)
    return [host.saw(f"{b.program}{f', zone {b.zone}' * bool(b.zone)}: {b.rule.text}") for b in blocks]


def _fix(closed: list[Closed]) -> str:
    parts = []
    if diverted := [each.port for each in closed if each.is_diverted]:
        parts.append(f"Delete or correct the rule that forwards {listing(diverted)} to a port where nothing listens.")
    if meant := [each.port for each in closed if each.is_deliberate and not each.is_diverted]:
        parts.append(f"Delete or narrow the rule that shuts out the nodes on {listing(meant)}.")
    if commands := opening_commands(closed):
        programs = dict.fromkeys(each.block.program for each in closed if not each.is_deliberate)
        saving = " and ".join(_SAVING[program] for program in programs if program in _SAVING)
        then = f"  # Then {saving}, or a reboot undoes it." * bool(saving)  # a comment, so the line can be pasted
        parts.append(f"To open the {'other ' * bool(parts)}ports{COMMAND_FOLLOWS}{' && '.join(commands)}{then}")
    return " ".join(parts)
