"""The firewalls of the machines that serve the nodes, as the nodes will meet them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...model.finding import COMMAND_FOLLOWS, Finding, NotSeen, fault, passed
from ...model.firewall import Closed, opening_commands
from ...model.host import Host
from ...model.openshift4 import helper
from ...model.openshift4.admission import obstacles
from ...model.openshift4.helper import BALANCER, Duty
from ...model.openshift4.site import Site4
from ...readers.source import Line
from ...wording import listing
from ..api import check
from ..scopes import SITE4
from .balancer_host import balancer_hosts

Obstacles = dict[Duty, list[Closed]]


@check("firewall.balancer", SITE4, each=balancer_hosts, live=True)
def balancer(site: Site4, host: Host) -> Iterator[Finding]:
    """The firewall of each host in the group lb lets the nodes in on the four ports, in their IP families."""
    found = obstacles(site, host)
    if not _is_balancers_fault(site, host):
        found = {duty: rules for duty, rules in found.items() if duty.service == BALANCER}
    yield from _judged(site, host, found)


def _helpers(site: Site4) -> list[Host]:
    return [helper.twin(site) or site.helper] if site.helper and helper.duties(site) else []


@check("firewall.helper", SITE4, each=_helpers, live=True)
def own(site: Site4, host: Host) -> Iterator[Finding]:
    """Where the controller or the vantage host serves the nodes, its firewall lets them in on each service's port."""
    found = obstacles(site, host)
    if host in balancer_hosts(site) and site.asked.wants("firewall.balancer"):
        is_told = _is_balancers_fault(site, host)
        found = {duty: rules for duty, rules in found.items() if duty.service != BALANCER and not is_told}
    yield from _judged(site, host, found)


def _is_balancers_fault(site: Site4, host: Host) -> bool:
    """One closed firewall is one finding, whichever other ports it closes too."""
    return any(duty.service == BALANCER for duty in _certain(obstacles(site, host)))


def _certain(found: Obstacles) -> Obstacles:
    certain = {duty: [each for each in rules if each.block.certain] for duty, rules in found.items()}
    return {duty: rules for duty, rules in certain.items() if rules}


def _judged(site: Site4, host: Host, found: Obstacles) -> Iterator[Finding]:
    shut = _certain(found)
    open_question = {d: rules for d, rules in found.items() if rules and d not in shut and not _got_in(site, d)}
    if shut:
        worst = max(shut, key=lambda duty: duty.is_essential)
        yield fault(
            f"The host's firewall keeps the nodes from {_services(shut)}. {worst.if_lost}",
            _fix([each for rules in shut.values() for each in rules]),
            _rule_lines(host, shut),
            fatal=worst.is_essential,
        )
    if open_question:
        is_anyone = any(not each.packet.source for rules in open_question.values() for each in rules)
        yield NotSeen(
            f"Whether the host's firewall lets the nodes reach {_services(open_question)} depends on "
            f"{'their addresses, or on ' * is_anyone}a condition that cannot be worked out.",
            evidence=_rule_lines(host, open_question),
            fix="Set shiftready_nodes." if is_anyone else "Try the ports from another machine on the nodes' network.",
        ).finding
    for duty, rules in found.items():
        where = f"{duty.port} at {duty.address}" if duty.address.strip(":") else str(duty.port)
        if rules:
            claim = "Where the rules leave it open, a call from another machine got in."
            yield passed(claim, [host.saw(f"{where}: accepted")])
        else:
            claim = "No rule of the host's own firewall stops the nodes on these ports."
            yield passed(claim, [host.saw(f"{where} ({duty.service}): no rule stops it")])


def _got_in(site: Site4, duty: Duty) -> bool:
    call = site.network.call(duty.address, duty.port.number) if duty.service == BALANCER else None
    return bool(call and call.outcome == "open" and call.source != duty.address and not site.helper_holds(duty.address))


def _services(duties: Iterable[Duty]) -> str:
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
    if meant := [each.port for each in closed if each.is_deliberate]:
        parts.append(f"Delete or narrow the rule that shuts out the nodes on {listing(meant)}.")
    if commands := opening_commands(closed):
        if any(each.block.program != "firewalld" for each in closed):
            parts.append("Save the rules afterwards, or a reboot undoes it.")
        parts.append(f"To open the {'other ' * bool(meant)}ports{COMMAND_FOLLOWS}{' && '.join(commands)}")
    return " ".join(parts)
