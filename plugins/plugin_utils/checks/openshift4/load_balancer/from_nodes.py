"""The connectivity test through the load balancer: the booted nodes' connections, and its health checks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ....evidence.site_options import Node
from ....knowledge.site4 import Service
from ....model.connectivity import Attempt
from ....model.flow_tokens import (
    SLOWEST_CHECK,
    doubt_about_pool,
    got_test_connection,
    lb_connected,
    lb_contact,
    lb_reached,
    listener_token,
    open_listener,
)
from ....model.host import Host
from ....model.openshift4 import booted
from ....model.openshift4.site import Site4
from ....model.requirements import Port
from ....wording import listing
from ...api import SITE4, Finding, Line, MissingEvidence, check, fail_or_warn, passed, unknown, warn
from ...hosts import gaps, on_host
from ...wording import CONNECT_FAILURES
from .ports import IF_LOST, PORTS, SERVICE, each_port


def _is_tested(site: Site4) -> bool:
    return bool(site.booted) and site.topology.needs_load_balancer


def _attempts(site: Site4, service: Service, client: Host) -> list[Attempt]:
    if site.check_mode:
        raise MissingEvidence("Check mode does not run the load balancer's connectivity test.", status="skipped")
    if not (addresses := site.lb.addresses(service)):
        raise MissingEvidence("DNS returns no load balancer address to test.", "dns.entrance")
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
        raise MissingEvidence(f"Not every node could listen on {PORTS}: in use, no root access, or unreachable.")
    return listeners


def _from_node(site: Site4, service: Service, client: Host, forwarding: set[str]) -> Iterator[Finding]:
    for attempt in _attempts(site, service, client):
        seen = [client.saw(f"to {attempt.address} port {service.port}: {attempt.outcome}")]
        if attempt.outcome == "open":
            if not attempt.heard and attempt.address in forwarding:
                message = f"The load balancer accepts these nodes on {PORTS}, but forwarded only others' connections."
                raise MissingEvidence(message, evidence=seen, fix="Check that no access rule denies these nodes.")
            yield passed(f"The load balancer accepts connections from the nodes that tested {PORTS}.", seen)
            continue
        if attempt.outcome not in CONNECT_FAILURES:
            raise MissingEvidence("The test timed out before the node connected to the load balancer.")
        if attempt.outcome == "refused" and _is_checking(_listeners(site.reached, service)):
            raise MissingEvidence(
                "The load balancer sends health checks but refuses connections. "
                "Some do that until a backend server is healthy."
            )
        yield fail_or_warn(
            f"The nodes' connections to {attempt.address} {PORTS} are {CONNECT_FAILURES[attempt.outcome]}. {IF_LOST}",
            f"Make the load balancer listen on {PORTS}, and allow the nodes to reach it.",
            seen,
            fatal=service.is_essential and (":" in attempt.address) == (":" in booted.address_of(site, client)),
        )


@check("lb.from_nodes", SITE4, over=each_port, live=True, applies=_is_tested)
def from_nodes(site: Site4, service: Service) -> Iterator[Finding]:
    """Booted nodes can connect to the load balancer on 6443, 22623, 443 and 80."""
    if not (clients := booted.lb_clients(site)):
        raise MissingEvidence("No node could be reached.", "installer.unreachable")
    yield from gaps(site.booted, Host.require_connectivity).values()
    forwarding: set[str] = set()
    for client in clients:
        with suppress(MissingEvidence):  # it is reported below
            forwarding.update(each.address for each in _attempts(site, service, client) if each.heard)
    for client in clients:
        yield from on_host(client, _from_node, site, service, client, forwarding)


@check("lb.proxy_protocol", SITE4, over=each_port, live=True, applies=_is_tested)
def proxy_protocol(site: Site4, service: Service) -> Iterator[Finding]:
    """The load balancer does not send a PROXY protocol header to the nodes."""
    if site.is_installed and service.is_control_plane:
        return
    yield from gaps(site.booted, Host.require_connectivity).values()
    listeners = _listeners(expected := booted.expected_backends(site, service), service)
    if len(listeners) < len(expected) and not site.check_mode:
        yield unknown(f"Not every node could listen on {PORTS}.", caused_by="lb.pool")
    reached = [host for host, listener in listeners.items() if lb_connected(site, listener)]
    lines = [host.saw(f"port {service.port}: no PROXY header") for host in reached]
    yield passed("Connections from the load balancer had no PROXY protocol header.", lines)
    if not reached:
        yield unknown(f"No connection from the load balancer arrived on {PORTS}.", caused_by="lb.pool")
    if affected := [host for host, listener in listeners.items() if listener.got_proxy_header]:
        yield fail_or_warn(
            f"The load balancer sends a PROXY protocol header on {PORTS}, which {SERVICE} will not accept by default. "
            f"{IF_LOST}",
            "Disable the PROXY protocol for this pool (HAProxy: delete send-proxy).",
            [host.saw("got a PROXY header") for host in affected],
            hosts=[host.name for host in affected],
            fatal=service.is_control_plane,  # a manifest can enable it on the routers
        )


def _behind_each_address(site: Site4, service: Service, reached: list[Host]) -> Iterator[Finding]:
    """Each address may have its own pool, and a health check does not show which pool it belongs to."""
    attempts = [_attempts(site, service, client) for client in booted.lb_clients(site)]
    by_address = [opened for row in zip(*attempts) if (opened := [each for each in row if each.outcome == "open"])]
    for opened in by_address if len(by_address) > 1 else ():
        heard = {token for each in opened for token in each.heard}
        if unseen := tuple(host.name for host in reached if listener_token(site, host) not in heard):
            message = f"No connection to {opened[0].address} port {service.port} was forwarded to these nodes."
            yield unknown(message, "Check that the pool for that address contains them.", hosts=unseen)


def _checked_unseen(site: Site4, service: Service) -> list[Node]:
    """Nodes in the configured pool whose health check the test cannot see."""
    servers = site.lb.backend_servers(service)
    hidden = (each for each in servers if each.check_seconds > SLOWEST_CHECK or each.check_port not in (0, each.port))
    return [node for each in hidden for node in site.nodes.at(each.host)]


def _no_traffic(hosts: list[Host], service: Service) -> list[Line]:
    return [host.saw(f"nothing came from the load balancer on port {service.port}") for host in hosts]


def _undecided(reason: str, hosts: list[Host], service: Service) -> Finding:
    message = f"{reason}, so these nodes may or may not be in the pool for {PORTS}."
    fix = f"Check that the pool contains {service.backends}, and that the load balancer can reach them."
    return unknown(message, fix, _no_traffic(hosts, service), hosts=[host.name for host in hosts])


def _not_in_pool(site: Site4, service: Service, absent: list[Host], reached: list[Host]) -> Iterator[Finding]:
    has_router = any(host.roles.intersection(site.nodes.router_roles) for host in reached)
    is_lost = not site.is_installed and (service.is_control_plane or not has_router)
    outcome = IF_LOST if is_lost else "A router pod on such a node gets no traffic."
    if is_lost or not any("infra" in host.name for host in reached):
        yield fail_or_warn(
            f"The load balancer sent no connection or health check to {listing(host.name for host in absent)} on "
            f"{PORTS}, but did to other nodes. {outcome}",
            f"Add {service.backends} to the pool for {PORTS}. "
            "Allow the load balancer to reach them, and run a health check at least every 30 seconds.",
            _no_traffic(absent, service),
            hosts=[host.name for host in absent],
            fatal=is_lost and service.is_essential,
        )


@check("lb.pool", SITE4, over=each_port, live=True, applies=_is_tested)
def pool(site: Site4, service: Service) -> Iterator[Finding]:
    """On each port, the load balancer sends connections or health checks to the booted nodes that serve it."""
    if site.is_installed and service.is_control_plane:
        return
    yield from gaps(site.booted, Host.require_connectivity).values()
    attempts = [each for client in booted.lb_clients(site) for each in _attempts(site, service, client)]
    listeners = _expected_listeners(site, service)
    expected = list(listeners)
    if not all(each.outcome for each in attempts):
        yield unknown(f"The test of {PORTS} timed out on some nodes.", caused_by="lb.from_nodes")
    if not all(each.health_checks for each in listeners.values()):  # otherwise the other nodes add nothing
        listeners = _listeners(site.reached, service)
    reached = [host for host, listener in listeners.items() if lb_reached(site, listener)]
    absent = [host for host in expected if host not in reached]
    if not reached:
        if not any(each.outcome == "open" for each in attempts):
            raise MissingEvidence(f"No connection to the load balancer on {PORTS} succeeded.", "lb.from_nodes")
        reason = (
            "No node got traffic from the load balancer. "
            "Its pool is empty or wrong, or its health checks are rare or on another port"
        )
        yield _undecided(reason, absent, service)
        return
    yield from _behind_each_address(site, service, [host for host in expected if host in reached])
    is_checking = _is_checking(listeners)
    hidden = _checked_unseen(site, service) if absent else []
    doubts = {
        doubt_about_pool(listeners.values(), attempts, absent, Port(service.port)): absent,
        "The configured health check is rare or uses another port": [h for h in absent if site.booted[h] in hidden],
        "A backup server without a health check gets no traffic": [
            host for host in absent if "bootstrap" in host.roles and not is_checking
        ],
    }
    for reason, hosts in doubts.items():
        if reason and (unsure := [host for host in hosts if host in absent]):
            yield _undecided(reason, unsure, service)
            absent = [host for host in absent if host not in unsure]
    if absent:
        yield from _not_in_pool(site, service, absent, reached)
    # With a health check, an extra server is marked down and does no harm.
    if service.is_control_plane and not is_checking and (extra := [host for host in reached if host not in expected]):
        names = listing(host.name for host in extra)
        message = f"The pool for {PORTS} contains {names} without a health check. Workers never run {SERVICE}."
        yield warn(message, "Remove the workers.", [host.saw(f"got traffic on port {service.port}") for host in extra])
    if not any(got_test_connection(site, listener) for listener in listeners.values()):
        yield unknown(
            f"The load balancer sent health checks on {PORTS}, but forwarded no connection during the test. "
            "Its health check may be slow, or may need the real service."
        )
    targets = "the infra nodes" if absent else "every booted node that belongs in the pool"
    yield passed(
        f"On {PORTS} the load balancer sent a connection or a health check to {targets}.",
        [host.saw(f"port {service.port}: got {lb_contact(site, listeners[host])}") for host in reached],
    )
