"""Connections to the load balancer from the controller or the vantage host."""

from __future__ import annotations

from collections.abc import Iterator

from ....evidence.network import PortTest
from ....knowledge.site4 import CLUSTER_ISSUERS, MACHINE_CONFIG, Service
from ....model.host import Host
from ....model.openshift4.booted import lb_key
from ....model.openshift4.site import Site4
from ....readers.addresses import is_same_site, of_version
from ...api import SITE4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, unknown, warn
from ...wording import CONNECT_FAILURES
from ..shared import needs_lb
from .frontends import port_binds
from .ports import IF_LOST, PORTS, each_port, port_list

SET_VANTAGE = "Check from a host on the nodes' network (shiftready_vantage)."


def _connections(site: Site4, *services: Service) -> Iterator[tuple[Service, PortTest]]:
    for service in services:
        for address in site.lb.addresses(service):
            if call := site.network.call(address, service.port):
                yield service, call


def _untested(site: Site4, *services: Service) -> Iterator[Finding]:
    targets = ((address, each.port) for each in services for address in site.lb.addresses(each))
    if missing := [Line(f"{address} port {port}") for address, port in targets if not site.network.call(address, port)]:
        yield unknown("Not every port of the load balancer was tested.", evidence=missing)


def _line(site: Site4, call: PortTest) -> Line:
    return Line(f"to {call.address} port {call.port}: {call.outcome}", host=site.options.vantage or None)


@check("lb.unreachable", SITE4, live=True, applies=needs_lb)
def unreachable(site: Site4) -> Iterator[Finding]:
    """The load balancer accepts connections from the controller or the vantage host on 6443, 22623, 443 and 80."""
    site.require_network()
    failed: dict[tuple[str, str, str], list[tuple[Service, PortTest]]] = {}
    for service, call in _connections(site, *site.topology.services):
        if call.outcome not in CONNECT_FAILURES and call.outcome != "open":
            yield unknown(f"No connection to {call.address} was attempted.", evidence=[_line(site, call)])
        elif call.outcome == "open":
            caveat = " That does not show that the nodes can connect." * _is_local(site, call)
            claim = f"The load balancer accepts connections from {_client(site, call)}.{caveat}"
            yield passed(claim, [_line(site, call)])
        elif call.outcome == "refused" and (nodes := _opened_for_nodes(site, service, call)):
            lines = [host.saw(f"to {call.address} port {call.port}: open") for host in nodes]
            yield passed("Ports that were refused at first opened once the test listeners were up.", lines)
        else:
            failed.setdefault((call.address, call.outcome, _doubt(site, service, call)), []).append((service, call))
    for (address, outcome, doubt), group in failed.items():
        ports = port_list(service.port for service, _ in group)
        if outcome != "refused":
            fix = f"Check that {address} is the load balancer and is up. Open {ports} in any firewall on the path."
        elif site.helper_has(address):  # no firewall is on the path
            fix = f"Start the load balancer with a listener on {ports}, bound to {address} or to every address."
        else:
            fix = f"Start the load balancer with a listener on {ports}, and open its firewall."
        yield fail_or_warn(
            f"Connections to {address} on {ports} are {CONNECT_FAILURES[outcome]}. {doubt or group[0][0].if_lost}",
            fix,
            [_line(site, call) for _, call in group],
            fatal=not doubt and any(service.is_essential for service, _ in group),
            caused_by="lb.listener"
            if outcome == "refused" and not any(site.lb.frontends(s) for s, _ in group)
            else None,
        )
    yield from _untested(site, *site.topology.services)
    if untested := [s.port for s in site.topology.services if not site.lb.addresses(s)]:
        cause = site.domain and ("dns.entrance" if site.dns.sources else "dns.server")
        raise MissingEvidence(f"DNS returns no load balancer address to test on {port_list(untested)}.", cause)


def _is_local(site: Site4, call: PortTest) -> bool:
    return call.source == call.address or site.helper_has(call.address)


def _client(site: Site4, call: PortTest) -> str:
    return "its own machine" if _is_local(site, call) else site.options.vantage or "the controller"


def _opened_for_nodes(site: Site4, service: Service, call: PortTest) -> list[Host]:
    """The vantage host connects before the test listeners start, when an appliance may have no healthy server."""
    key = lb_key(call.address, service)
    return [host for host in site.booted if (host.evidence.connectivity or {}).get(key, {}).get("outcome") == "open"]


def _doubt(site: Site4, service: Service, call: PortTest) -> str:
    """Why the failed connection may not be a fault."""
    addresses = [address for node in site.nodes for address in site.nodes.addresses(node)]
    usable = of_version(site.fallback_version, site.lb.addresses(service))
    if call.address not in usable and any(site.lb.is_open(each, service) for each in usable):
        return f"IPv{site.fallback_version} works, and clients fall back to it."
    accepting = [other for other in site.topology.services if site.lb.is_open(call.address, other)]
    sources = [other.source for other in site.network.calls if other.source]
    is_inside = any(is_same_site(source, address) for source in sources for address in (*addresses, call.address))
    if service == MACHINE_CONFIG and accepting and not is_inside:
        return f"That is expected if this host is outside the nodes' network. {SET_VANTAGE}"
    if service == MACHINE_CONFIG and accepting and site.is_installed and not _is_local(site, call):
        return "That is expected if the port is open only to the nodes. Otherwise a new worker gets no configuration."
    is_software = bool(site.lb.frontends(service) or site.files.load_balancers or site.lb_hosts)
    is_software = is_software or _is_local(site, call)
    has_open_sibling = any(other.is_control_plane == service.is_control_plane for other in accepting)
    if call.outcome == "refused" and not is_software and not has_open_sibling:
        return "HAProxy or nginx would accept them, but an appliance may reset them until a backend server is up."
    return ""


@check("lb.ends_tls", SITE4, over=each_port, live=True, applies=needs_lb)
def terminates_tls(site: Site4, service: Service) -> Iterator[Finding]:
    """The load balancer does not answer a TLS handshake with its own certificate or with plain HTTP."""
    site.require_network()
    if not any(
        each.speaks_tls and call.outcome == "open" for each, call in _connections(site, *site.topology.services)
    ):
        raise MissingEvidence("No connection to the load balancer succeeded.", "lb.unreachable")
    # A running cluster's routers often have the admin's own certificate.
    if service.speaks_tls and (service.is_control_plane or not site.is_installed):
        yield from _untested(site, service)
        yield from (_handshake(site, *each) for each in _connections(site, service) if each[1].outcome == "open")


def _handshake(site: Site4, service: Service, call: PortTest) -> Finding:
    where = f"{call.address} port {call.port}"
    fix = "Configure the listener for TCP passthrough, and move any web server off this port."
    if call.speaks == "http":
        message = f"{call.address} answers a TLS handshake on {PORTS} with plain HTTP. {IF_LOST}"
        return fail(message, fix, [Line(f"{where}: HTTP")])
    if _is_own_certificate(site, call):
        shown = call.certificates[0]
        message = (
            f'{call.address} terminates TLS on {PORTS}, with a certificate for "{shown.subject}" from "{shown.issuer}".'
        )
        lines = [Line(f"{where}: certificate {shown.fingerprint[:12]}")]
        if _is_passed_through(site, service):
            return warn(f"{message} The given configuration does not, so a different one may be running.", fix, lines)
        reencrypts = not service.is_control_plane and any(each.uses_tls for each in site.lb.backend_servers(service))
        return fail_or_warn(f"{message} {IF_LOST}", fix, lines, fatal=not reencrypts)
    if call.speaks == "tls" and not call.certificates and not _is_passed_through(site, service):
        message = "A TLS handshake with the load balancer was answered, but the certificate could not be read."
        return unknown(message, evidence=[Line(f"{where}: TLS")])
    issuer = call.certificates and f'certificate from "{call.certificates[0].issuer}"'
    return passed(
        f"A TLS handshake from {_client(site, call)} to {PORTS} got neither plain HTTP nor the load balancer's own "
        "certificate.",
        [Line(f"{where}: {issuer or ('TLS' if call.speaks else 'no answer')}")],
    )


def _is_passed_through(site: Site4, service: Service) -> bool:
    binds = port_binds(site, service)
    return bool(binds) and not any(bind.terminates_tls for bind in binds)


def _is_own_certificate(site: Site4, call: PortTest) -> bool:
    if all(CLUSTER_ISSUERS.fullmatch(each.issuer) for each in call.certificates):
        return False
    endpoints = {each.address for _, each in _connections(site, *site.topology.services)}
    behind = (other for other in site.network.calls if other.port == call.port and other.address not in endpoints)
    return call.certificates[0].fingerprint not in {each.fingerprint for other in behind for each in other.certificates}
