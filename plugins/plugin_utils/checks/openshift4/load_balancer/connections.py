"""What the load balancer did when it was called."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ....evidence.network import Call
from ....knowledge.site4 import CLUSTER_ISSUERS, MACHINE_CONFIG, SERVICES, Service
from ....model.finding import Finding, MissingEvidence, fail, fail_or_warn, passed, warn
from ....model.host import Host
from ....model.openshift4.booted import lb_key
from ....model.openshift4.load_balancer.pools import binds_on
from ....model.openshift4.site import Site4
from ....readers.addresses import is_near
from ....readers.source import Line
from ....wording import listing
from ...api import check
from ...scopes import SITE4
from ...wording import CALL_FAILURES
from .ports import IF_LOST, PORTS, OnPort, across_ports

LOOK_FROM_INSIDE = "Set shiftready_vantage to a host on the nodes' network."


def _calls(site: Site4) -> Iterator[tuple[Service, Call]]:
    for service in SERVICES:
        for address in site.dns.endpoint_addresses(*service.endpoints):
            if call := site.network.call(address, service.port):
                yield service, call


def _never_called(site: Site4, services: Iterable[Service]) -> Iterator[Finding]:
    ends = ((address, each.port) for each in services for address in site.dns.endpoint_addresses(*each.endpoints))
    if missing := [Line(f"{address} port {port}") for address, port in ends if not site.network.call(address, port)]:
        yield MissingEvidence("Not every port of the load balancer was called.", evidence=missing).finding


def _line(site: Site4, call: Call) -> Line:
    return Line(f"to {call.address} port {call.port}: {call.outcome}", host=site.options.vantage or None)


@check("lb.unreachable", SITE4, live=True, applies=lambda site: site.topology.needs_load_balancer)
def unreachable(site: Site4) -> Iterator[Finding]:
    """The load balancer's addresses in DNS accept connections on 6443, 22623, 443 and 80 from where the run looks."""
    site.require_network()
    failed: dict[tuple[str, str, str], list[tuple[Service, Call]]] = {}
    for service, call in _calls(site):
        if call.outcome not in CALL_FAILURES and call.outcome != "open":
            yield MissingEvidence(f"{call.address} was not called.", evidence=[_line(site, call)]).finding
        elif call.outcome == "open":
            yield passed(_what_it_shows(site, call), [_line(site, call)])
        elif call.outcome == "refused" and (nodes := _opened_for_nodes(site, service, call)):
            lines = [host.saw(f"to {call.address} port {call.port}: open") for host in nodes]
            yield passed("Ports that refused at first accepted the booted nodes once those listened.", lines)
        else:
            failed.setdefault((call.address, call.outcome, _doubt(site, service, call)), []).append((service, call))
    for (address, outcome, doubt), group in failed.items():
        ports = listing(service.port for service, _ in group)
        fix = (
            f"Start the balancer with a listener on {ports}, and open its firewall."
            if outcome == "refused"
            else f"Check that {address} is the balancer and is up, and open {ports} in the firewalls on the way."
        )
        if site.helper_has(address) and outcome == "refused":  # no firewall was passed on the way
            fix = f"Start the load balancer with a listener on {ports}, bound to {address} or to every address."
        yield fail_or_warn(
            f"Connections to {address} on port {ports} are {CALL_FAILURES[outcome]}. {doubt or group[0][0].if_lost}",
            fix,
            [_line(site, call) for _, call in group],
            fatal=not doubt and any(service.is_essential for service, _ in group),
        )
    yield from _never_called(site, SERVICES)
    if uncalled := [s.port for s in SERVICES if not site.dns.endpoint_addresses(*s.endpoints)]:
        cause = site.domain and ("dns.entrance" if site.dns.sources else "dns.server")
        raise MissingEvidence(f"DNS gives no address at which to try port {listing(uncalled)}.", cause)


def _is_to_itself(site: Site4, call: Call) -> bool:
    return call.source == call.address or site.helper_has(call.address)


def _what_it_shows(site: Site4, call: Call) -> str:
    if _is_to_itself(site, call):
        return "The load balancer's ports accept connections from their own machine, which says nothing of the nodes."
    return f"The load balancer's ports accept connections from {site.options.vantage or 'the controller'}."


def _opened_for_nodes(site: Site4, service: Service, call: Call) -> list[Host]:
    """The vantage host calls before the booted nodes listen, when an appliance may have no member yet."""
    key = lb_key(call.address, service)
    return [host for host in site.booted if (host.evidence.connectivity or {}).get(key, {}).get("outcome") == "open"]


def _doubt(site: Site4, service: Service, call: Call) -> str:
    """Why the failed call may not be a fault."""
    addresses = [address for node in site.nodes for address in site.nodes.addresses(node)]
    if ":" in call.address and not any(":" in address for address in addresses):
        others = [
            a for a in site.dns.endpoint_addresses(*service.endpoints) if ":" not in a and site.lb.is_open(a, service)
        ]
        if others:
            return "IPv4 works, and clients fall back to it."
    accepting = [other for other in SERVICES if site.lb.is_open(call.address, other)]
    sources = [other.source for other in site.network.calls if other.source]
    is_inside = any(is_near(source, address) for source in sources for address in (*addresses, call.address))
    if service == MACHINE_CONFIG and accepting and not is_inside:
        return f"That is right if this host is outside the nodes' network. {LOOK_FROM_INSIDE}"
    is_software = bool(site.lb.frontends(service) or site.files.load_balancers or site.lb_hosts)
    is_software = is_software or _is_to_itself(site, call)
    has_open_twin = any(other.is_control_plane == service.is_control_plane for other in accepting)
    if call.outcome == "refused" and not is_software and not has_open_twin:
        return "HAProxy or nginx would accept them, but an appliance may reset them until a member is up."
    return ""


@check("lb.ends_tls", SITE4, over=across_ports, live=True, applies=lambda site: site.topology.needs_load_balancer)
def ends_tls(site: Site4) -> Iterator[OnPort]:
    """The load balancer does not answer a TLS greeting with its own certificate, or in plain HTTP."""
    site.require_network()
    answered = [(service, call) for service, call in _calls(site) if service.speaks_tls and call.outcome == "open"]
    if not answered:
        raise MissingEvidence("No connection to the balancer could be made.", "lb.unreachable")
    yield from _never_called(site, (service for service in SERVICES if service.speaks_tls))
    fix = "Make the listener pass TCP through, and move any web server off this port."
    for service, call in answered:
        where = f"{call.address} port {call.port}"
        if call.speaks == "http":
            message = f"{call.address} answers a TLS greeting on {PORTS} in plain HTTP. {IF_LOST}"
            yield service, fail(message, fix, [Line(f"{where}: HTTP")])
        elif _is_own_certificate(site, call):
            shown = call.certificates[0]
            message = (
                f'{call.address} ends TLS on {PORTS}, with a certificate for "{shown.subject}" from "{shown.issuer}".'
            )
            lines = [Line(f"{where}: certificate {shown.fingerprint[:12]}")]
            if _is_passed_through(site, service):
                yield (
                    service,
                    warn(f"{message} The configuration passes TLS through, so another may be running.", fix, lines),
                )
            else:
                is_bridged = not service.is_control_plane and any(
                    member.wraps_tls for member in site.lb.backend_servers(service)
                )
                yield service, fail_or_warn(f"{message} {IF_LOST}", fix, lines, fatal=not is_bridged)
        elif call.speaks == "tls" and not call.certificates and not _is_passed_through(site, service):
            message = "Something answered a TLS greeting on the load balancer, but its certificate could not be read."
            yield MissingEvidence(message, evidence=[Line(f"{where}: TLS")]).finding
        else:
            issuer = call.certificates and f'certificate from "{call.certificates[0].issuer}"'
            origin = "its own machine" if _is_to_itself(site, call) else site.options.vantage or "the controller"
            yield (
                service,
                passed(
                    f"A TLS greeting from {origin} to {PORTS} got neither plain HTTP nor the load balancer's "
                    "certificate.",
                    [Line(f"{where}: {issuer or ('TLS' if call.speaks else 'no answer')}")],
                ),
            )


def _is_passed_through(site: Site4, service: Service) -> bool:
    binds = [bind for frontend in site.lb.frontends(service) for bind in binds_on(frontend, service.port)]
    return bool(binds) and not any(bind.ends_tls for bind in binds)


def _is_own_certificate(site: Site4, call: Call) -> bool:
    if all(CLUSTER_ISSUERS.fullmatch(each.issuer) for each in call.certificates):
        return False
    endpoints = {each.address for _, each in _calls(site)}
    behind = (other for other in site.network.calls if other.port == call.port and other.address not in endpoints)
    return call.certificates[0].fingerprint not in {each.fingerprint for other in behind for each in other.certificates}
