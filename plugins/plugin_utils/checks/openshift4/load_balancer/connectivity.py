"""What booted nodes saw of the load balancer: their calls through it, and its health checks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ....evidence.site_options import Node
from ....knowledge.site4 import SERVICES, Service
from ....model.connectivity import Attempt
from ....model.finding import Finding, MissingEvidence, fail_or_warn, passed, warn
from ....model.flow_tokens import (
    SLOWEST_CHECK,
    doubt_about_pool,
    how_lb_came,
    lb_came,
    lb_connected,
    listener_token,
    open_listener,
    was_called_through_lb,
)
from ....model.host import Host
from ....model.openshift4 import booted
from ....model.openshift4.site import Site4
from ....model.requirements import Port
from ....readers.source import Line
from ....wording import listing
from ...api import check
from ...hosts import gaps, on_host
from ...scopes import SITE4
from ...wording import CALL_FAILURES
from .ports import IF_LOST, PORTS, SERVICE, OnPort, across_ports


def _is_tried(site: Site4) -> bool:
    return bool(site.booted) and site.topology.needs_load_balancer


def _calls(site: Site4, service: Service, client: Host) -> list[Attempt]:
    if site.check_mode:
        raise MissingEvidence(
            "Check mode opens no listener, so nothing was sent through the balancer.", status="skipped"
        )
    if not (addresses := site.dns.endpoint_addresses(*service.endpoints)):
        raise MissingEvidence("DNS gives no address at which to try the balancer.", "dns.entrance")
    return [client.connectivity.attempt(booted.lb_key(address, service)) or Attempt("") for address in addresses]


def _listeners(hosts: Iterable[Host], service: Service) -> dict[Host, Attempt]:
    found = {}
    for host in hosts:
        with suppress(MissingEvidence):
            if listener := open_listener(host, Port(service.port)):
                found[host] = listener
    return found


def _is_checking(listeners: dict[Host, Attempt]) -> bool:
    return any(each.health_checks for each in listeners.values())


def _expected_listeners(site: Site4, service: Service) -> dict[Host, Attempt]:
    expected = booted.expected_backends(site, service)
    if not expected or len(listeners := _listeners(expected, service)) < len(expected):
        raise MissingEvidence(
            f"Not every node could listen on {PORTS}: it is in use, needs root, or the node was lost."
        )
    return listeners


def _from_node(site: Site4, service: Service, client: Host, passing_on: set[str]) -> Iterator[Finding]:
    for attempt in _calls(site, service, client):
        seen = [client.saw(f"to {attempt.address} port {service.port}: {attempt.outcome}")]
        if attempt.outcome == "open":
            if not attempt.heard and attempt.address in passing_on:
                message = f"The load balancer accepts these nodes on {PORTS}, but passed on only the calls of others."
                raise MissingEvidence(message, evidence=seen, fix="See that no source rule of it keeps them out.")
            yield passed(f"The load balancer accepts connections from the nodes that tried {PORTS}.", seen)
            continue
        if attempt.outcome not in CALL_FAILURES:
            raise MissingEvidence("The balancer was not called in time.")
        if attempt.outcome == "refused" and _is_checking(_listeners(site.surveyed, service)):
            raise MissingEvidence(
                "The balancer checks the nodes' health and refuses calls; some do until a member passes."
            )
        yield fail_or_warn(
            f"The nodes' connections to {attempt.address} {PORTS} are {CALL_FAILURES[attempt.outcome]}. {IF_LOST}",
            f"Make the load balancer listen on {PORTS}, and let the nodes through to it.",
            seen,
            fatal=service.is_essential and (":" in attempt.address) == (":" in booted.address_of(site, client)),
        )


@check("lb.from_nodes", SITE4, over=across_ports, live=True, applies=_is_tried)
def from_nodes(site: Site4) -> Iterator[OnPort]:
    """Booted nodes can connect to the load balancer on 6443, 22623, 443 and 80."""
    if not (clients := booted.lb_clients(site)):
        raise MissingEvidence("No node could be reached.", "installer.unreachable")
    yield from gaps(site.booted, Host.require_connectivity).values()
    for service in SERVICES:
        passing_on: set[str] = set()
        for client in clients:
            with suppress(MissingEvidence):  # it is met again below
                passing_on.update(call.address for call in _calls(site, service, client) if call.heard)
        for client in clients:
            yield from ((service, each) for each in on_host(client, _from_node, site, service, client, passing_on))


@check("lb.proxy_protocol", SITE4, over=across_ports, live=True, applies=_is_tried)
def proxy_protocol(site: Site4) -> Iterator[OnPort]:
    """The load balancer sends the nodes no PROXY protocol header."""
    yield from gaps(site.booted, Host.require_connectivity).values()
    for service in SERVICES:
        listeners = _listeners(expected := booted.expected_backends(site, service), service)
        if len(listeners) < len(expected) and not site.check_mode:
            yield service, MissingEvidence(f"Not every node could listen on {PORTS}.", "lb.pool").finding
        reached = [host for host, listener in listeners.items() if lb_connected(site, listener)]
        lines = [host.saw(f"port {service.port}: no PROXY header") for host in reached]
        yield passed("The connections that came from the load balancer had no PROXY protocol header.", lines)
        if not reached:
            yield (
                service,
                MissingEvidence(f"Nothing that the load balancer sends to {PORTS} was seen.", "lb.pool").finding,
            )
        if hit := [host for host, listener in listeners.items() if listener.got_proxy_header]:
            yield (
                service,
                fail_or_warn(
                    f"The load balancer starts each connection to {PORTS} with a PROXY protocol header, which "
                    f"{SERVICE} will not understand as installed. {IF_LOST}",
                    "Turn the PROXY protocol off for this pool (HAProxy: delete send-proxy).",
                    [host.saw("got a PROXY header") for host in hit],
                    hosts=[host.name for host in hit],
                    fatal=service.is_control_plane,  # a manifest can teach the routers
                ),
            )


def _behind_each_address(site: Site4, service: Service, members: list[Host]) -> Iterator[Finding]:
    """Each address may have a pool of its own, and a health check does not tell whose it is."""
    calls = [_calls(site, service, client) for client in booted.lb_clients(site)]
    by_address = [opened for each in zip(*calls) if (opened := [call for call in each if call.outcome == "open"])]
    for opened in by_address if len(by_address) > 1 else ():
        heard = {mark for call in opened for mark in call.heard}
        if unseen := tuple(host.name for host in members if listener_token(site, host) not in heard):
            message = f"No call to {opened[0].address} port {service.port} came out at these nodes."
            yield Finding("unknown", message, "Confirm that the pool behind that address holds them.", hosts=unseen)


def _out_of_sight(site: Site4, service: Service) -> list[Node]:
    """Those that the configuration has in the pool, with a health check that the test cannot see."""
    hidden = (
        m
        for m in site.lb.backend_servers(service)
        if m.check_seconds > SLOWEST_CHECK or m.check_port not in (0, m.port)
    )
    return [node for member in hidden for node in site.nodes.at(member.host)]


def _silence(hosts: list[Host], service: Service) -> list[Line]:
    return [host.saw(f"nothing came from the load balancer on port {service.port}") for host in hosts]


def _undecided(reason: str, hosts: list[Host], service: Service) -> Finding:
    message = f"{reason}, so these may or may not be in the pool for {PORTS}."
    fix = f"Confirm that the pool holds {service.backends}, and that the load balancer can reach them."
    return Finding("unknown", message, fix, tuple(_silence(hosts, service)), tuple(host.name for host in hosts))


def _missing(site: Site4, service: Service, absent: list[Host], members: list[Host]) -> Iterator[Finding]:
    has_router = any("worker" in host.roles or site.nodes.masters_schedulable is not False for host in members)
    is_lost = service.is_control_plane or not has_router
    outcome = IF_LOST if is_lost else "A router that lands there gets no traffic."
    if is_lost or not any("infra" in host.name for host in members):
        yield fail_or_warn(
            f"The load balancer sent {listing(host.name for host in absent)} neither a connection nor a health check "
            f"on {PORTS}, though it did to others. {outcome}",
            f"Put {service.backends} into the pool for {PORTS}, let the load balancer through to them, "
            "and have it check each at least every 30 seconds.",
            _silence(absent, service),
            hosts=[host.name for host in absent],
            fatal=is_lost and service.is_essential,
        )


def _pool(site: Site4, service: Service) -> Iterator[Finding]:
    calls = [each for client in booted.lb_clients(site) for each in _calls(site, service, client)]
    listeners = _expected_listeners(site, service)
    expected = list(listeners)
    if not all(call.outcome for call in calls):
        yield MissingEvidence(f"Not every node called {PORTS} of the load balancer in time.", "lb.from_nodes").finding
    if not all(each.health_checks for each in listeners.values()):  # else the other nodes can tell nothing more
        listeners = _listeners(site.surveyed, service)
    members = [host for host, listener in listeners.items() if lb_came(site, listener)]
    absent = [host for host in expected if host not in members]
    if not members:
        if not any(call.outcome == "open" for call in calls):
            raise MissingEvidence(f"No connection to the load balancer's {PORTS} was made.", "lb.from_nodes")
        reason = "The load balancer sent no node anything. Its pool is empty or wrong, or it checks seldom or elsewhere"
        yield _undecided(reason, absent, service)
        return
    yield from _behind_each_address(site, service, [host for host in expected if host in members])
    is_checking = _is_checking(listeners)
    hidden = _out_of_sight(site, service) if absent else []
    doubts = {
        doubt_about_pool(listeners.values(), calls, absent, Port(service.port)): absent,
        "The configuration checks them seldom, or on another port": [h for h in absent if site.booted[h] in hidden],
        "A backup server without a health check gets nothing": [
            host for host in absent if "bootstrap" in host.roles and not is_checking
        ],
    }
    for reason, hosts in doubts.items():
        if reason and (unsure := [host for host in hosts if host in absent]):
            yield _undecided(reason, unsure, service)
            absent = [host for host in absent if host not in unsure]
    if absent:
        yield from _missing(site, service, absent, members)
    # One that is checked will be marked down, and does no harm.
    if service.is_control_plane and not is_checking and (extra := [host for host in members if host not in expected]):
        names = listing(host.name for host in extra)
        message = f"The pool for {PORTS} holds {names} with no health check, where {SERVICE} never runs."
        yield warn(message, "Take the workers out.", [host.saw(f"was called on port {service.port}") for host in extra])
    if not any(was_called_through_lb(site, listener) for listener in listeners.values()):
        message = (
            f"The load balancer checks the nodes' health on {PORTS}, but passed no call on in the time of the test."
        )
        yield Finding("unknown", f"{message} Its check may be slow, or need the real service.")
    held = "the infra nodes" if absent else "every booted node that belongs in the pool"
    yield passed(
        f"On {PORTS} the load balancer called or checked {held}.",
        [host.saw(f"port {service.port}: got {how_lb_came(site, listeners[host])}") for host in members],
    )


@check("lb.pool", SITE4, over=across_ports, live=True, applies=_is_tried)
def pool(site: Site4) -> Iterator[OnPort]:
    """On each of its ports the load balancer calls or checks the booted nodes that belong in that pool."""
    yield from gaps(site.booted, Host.require_connectivity).values()
    for service in SERVICES:
        try:
            yield from ((service, finding) for finding in _pool(site, service))
        except MissingEvidence as gap:
            yield service, gap.finding
