"""What booted nodes saw of the balancer: their calls through it, and its health checks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...knowledge.site4 import SERVICES, Service
from ...model.finding import Finding, NotSeen, fault, risk
from ...model.host import Host
from ...model.marks import (
    balancer_came,
    balancer_connected,
    doubt_about_pool,
    listener_mark,
    open_listener,
    was_called_through_balancer,
)
from ...model.openshift4 import booted
from ...model.openshift4.site import Site4
from ...model.rehearsal import Attempt
from ...model.wanted import Port
from ...wording import listing
from ..api import check
from ..hosts import gaps, on_host
from ..scopes import SITE4
from ..wording import CALL_FAILURES


def _is_tried(site: Site4) -> bool:
    return bool(site.booted) and site.needs_balancer


def _calls(site: Site4, service: Service, client: Host) -> list[Attempt]:
    if site.check_mode:
        raise NotSeen("Check mode opens no listener, so nothing was sent through the balancer.", status="skipped")
    if not (addresses := site.entrance_addresses(*service.entrances)):
        raise NotSeen("DNS gives no address at which to try the balancer.", "dns.entrance")
    return [client.rehearsal.attempt(booted.balancer_key(address, service)) or Attempt("") for address in addresses]


def _listeners(site: Site4, service: Service) -> dict[Host, Attempt]:
    found = {}
    for host in site.surveyed:
        with suppress(NotSeen):
            if listener := open_listener(host, Port(service.port)):
                found[host] = listener
    return found


def _from_node(site: Site4, service: Service, client: Host) -> Iterator[Finding]:
    for attempt in _calls(site, service, client):
        if attempt.outcome == "open":
            continue
        if attempt.outcome not in CALL_FAILURES:
            raise NotSeen("The balancer was not called in time.")
        if attempt.outcome == "refused" and any(each.health_checks for each in _listeners(site, service).values()):
            raise NotSeen("The balancer checks the nodes' health and refuses calls; some do until a member passes.")
        yield fault(
            f"The nodes' connections to {attempt.address} port {service.port} are {CALL_FAILURES[attempt.outcome]}. "
            f"{service.if_lost}",
            f"Make the balancer listen on {service.port}, and let the nodes through to it.",
            [client.saw(f"to {attempt.address} port {service.port}: {attempt.outcome}")],
            fatal=service.is_essential and (":" in attempt.address) == (":" in booted.address_of(site, client)),
        )


@check("lb.from_nodes", SITE4, live=True, applies=_is_tried)
def from_nodes(site: Site4) -> Iterator[Finding]:
    """Booted nodes can connect to the balancer on 6443, 22623, 443 and 80."""
    if not (clients := booted.balancer_clients(site)):
        raise NotSeen("No node could be reached.", "installer.unreachable")
    for service in SERVICES:
        for client in clients:
            yield from on_host(client, _from_node, site, service, client)


@check("lb.proxy_protocol", SITE4, live=True, applies=_is_tried)
def proxy_protocol(site: Site4) -> Iterator[Finding]:
    """The balancer sends the nodes no PROXY protocol header."""
    for service in SERVICES:
        listeners = _listeners(site, service)
        if not any(balancer_connected(site, each) for each in listeners.values()):
            yield NotSeen(f"Nothing that the balancer sends to port {service.port} was seen.", "lb.pool").finding
        if hit := [host for host, listener in listeners.items() if listener.got_proxy_header]:
            yield fault(
                f"The balancer starts each connection to port {service.port} with a PROXY protocol header, which "
                f"{service.name} will not understand as installed. {service.if_lost}",
                "Turn the PROXY protocol off for this pool (HAProxy: delete send-proxy).",
                [host.saw("got a PROXY header") for host in hit],
                hosts=[host.name for host in hit],
                fatal=service.is_control_plane,  # a manifest can teach the routers
            )


def _behind_each_address(site: Site4, service: Service, members: list[Host]) -> Iterator[Finding]:
    """Each address may have a pool of its own, and a health check does not tell whose it is."""
    calls = [_calls(site, service, client) for client in booted.balancer_clients(site)]
    by_address = [opened for each in zip(*calls) if (opened := [call for call in each if call.outcome == "open"])]
    for opened in by_address if len(by_address) > 1 else ():
        heard = {mark for call in opened for mark in call.heard}
        if unseen := tuple(host.name for host in members if listener_mark(site, host) not in heard):
            message = f"No call to {opened[0].address} port {service.port} came out at these nodes."
            yield Finding("unknown", message, "Confirm that the pool behind that address holds them.", hosts=unseen)


def _pool(site: Site4, service: Service) -> Iterator[Finding]:
    calls = [each for client in booted.balancer_clients(site) for each in _calls(site, service, client)]
    listeners, expected, port = _listeners(site, service), booted.expected_members(site, service), service.port
    if not expected or any(host not in listeners for host in expected):
        raise NotSeen(f"Not every node could listen on port {port}: it is in use, needs root, or the node was lost.")
    members = [host for host, listener in listeners.items() if balancer_came(site, listener)]
    absent, extra = (
        [host for host in expected if host not in members],
        [host for host in members if host not in expected],
    )
    fix = f"Put {service.members} into the pool for port {port}, and let the balancer through to them."
    seen = [host.saw(f"nothing came from the balancer on port {port}") for host in absent]
    if not members:
        if not any(call.outcome == "open" for call in calls):
            raise NotSeen(f"No connection to the balancer's port {port} was made.", "lb.from_nodes")
        message = (
            f"The balancer accepts port {port}, but sent no node a connection or a health check there. "
            "Its pool is empty or wrong, unless it checks health on another port."
        )
        yield risk(message, fix, seen, hosts=[host.name for host in absent])
        return
    yield from _behind_each_address(site, service, [host for host in expected if host in members])
    doubt = doubt_about_pool(listeners.values(), calls, absent, Port(port))
    # Without health checks, a spare member gets nothing while the others answer.
    is_checking = any(each.health_checks for each in listeners.values())
    may_be_spare = [] if is_checking else [host for host in absent if "bootstrap" in host.roles]
    if unsure := absent if doubt else may_be_spare:
        reason = doubt or "A spare member gets no call"
        message = f"{reason}, so these may or may not be in the pool for port {port}."
        yield Finding("unknown", message, hosts=tuple(host.name for host in unsure))
    if absent := [host for host in absent if host not in unsure]:
        has_router = any("worker" in host.roles or site.masters_schedulable is not False for host in members)
        if service.is_control_plane or not has_router or not any("infra" in host.name for host in members):
            is_lost = service.is_control_plane or not has_router
            names = dict.fromkeys(host.name for host in absent)
            yield fault(
                f"The balancer sent {listing(names)} neither a connection nor a health check on "
                f"port {port}, though it did to others. "
                f"{service.if_lost if is_lost else 'A router that lands there gets no traffic.'}",
                fix,
                [line for line in seen if line.host in names],
                hosts=names,
                fatal=is_lost and service.is_essential,
            )
    if service.is_control_plane and extra:
        message = (
            f"The pool for port {port} holds {listing(host.name for host in extra)}, where {service.name} never runs."
        )
        yield risk(message, "Take the workers out.", [host.saw(f"was called on port {port}") for host in extra])
    if not any(was_called_through_balancer(site, listener) for listener in listeners.values()):
        message = (
            f"The balancer checks the nodes' health on port {port}, but passed no call on. "
            "Its check may need the real service."
        )
        yield Finding("unknown", message)


@check("lb.pool", SITE4, live=True, applies=_is_tried)
def pool(site: Site4) -> Iterator[Finding]:
    """On each of its ports the balancer calls or checks the booted nodes that belong in that pool."""
    yield from gaps(site.booted, Host.require_rehearsal).values()
    for service in SERVICES:
        try:
            yield from _pool(site, service)
        except NotSeen as gap:
            yield gap.finding
