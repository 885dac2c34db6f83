"""The listeners in a load balancer's configuration."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from ....knowledge.site4 import API, API_INT, APPS, SERVICES, Service
from ....model.finding import Finding, MissingEvidence, fail, fail_or_warn, passed, warn
from ....model.openshift4.inputs import not_given
from ....model.openshift4.load_balancer.conflicts import site_per_load_balancer
from ....model.openshift4.load_balancer.pools import accepts, binds_on, known_node_addresses, pools_of
from ....model.openshift4.site import Site4
from ....model.openshift4.site_options import same_address
from ....readers.addresses import is_address, is_loopback, is_near, overlaps
from ....readers.load_balancer.config import ANY_ADDRESS, Bind, Frontend, Pool
from ....readers.source import Line, Problem
from ....wording import listing
from ...api import check
from ...file_problems import file_faults
from ...scopes import SITE4
from .ports import IF_LOST, PORTS, SERVICE, OnPort, across_ports


def _problems(site: Site4) -> list[Problem]:
    return [
        *site.files.lb_problems,
        *(p for load_balancer in site.files.load_balancers for p in load_balancer.problems),
    ]


def needs_lb(site: Site4) -> bool:
    return site.topology.needs_load_balancer


def on_config(site: Site4, rule: Callable[[Site4], Iterable[OnPort]]) -> Iterator[Finding]:
    """For `over`: the rule runs only on a configuration that was read in full."""
    if not site.options.lb_config:
        raise not_given("load balancer configuration was", "lb_config")
    site.require_files()
    if not site.files.load_balancers or any(problem.partial for problem in _problems(site)):
        raise MissingEvidence("The load balancer's configuration could not be read in full.", "lb.file")
    yield from across_ports(site, lambda whole: (item for each in site_per_load_balancer(whole) for item in rule(each)))


def pools_in(site: Site4, frontend: Frontend) -> list[Pool]:
    return pools_of(frontend, site.known_domain, known_node_addresses(site.options, site.files, site.known_domain))


def pools(site: Site4, service: Service) -> list[Pool]:
    return [pool for frontend in site.lb.frontends(service) for pool in pools_in(site, frontend)]


def _binds(site: Site4, service: Service) -> list[Bind]:
    return [bind for frontend in site.lb.frontends(service) for bind in binds_on(frontend, service.port)]


@check("lb.file", SITE4, applies=lambda site: site.topology.needs_load_balancer or site.options.lb_config)
def file(site: Site4) -> Iterator[Finding]:
    """The load balancer's configuration can be read, and has none of the common slips that stop HAProxy or nginx."""
    if not site.options.lb_config:
        raise not_given("load balancer configuration was", "lb_config")
    site.require_files()
    if not site.files.load_balancers and not _problems(site):
        raise MissingEvidence(
            "None of the files is a configuration of HAProxy or nginx.", fix="Correct shiftready_lb_config."
        )
    yield from file_faults(_problems(site))
    yield passed(
        "The load balancer's configuration was read in full, and has none of the common slips that stop it.",
        [Line(f"{each.program}, listeners: {len(each.frontends)}", each.file) for each in site.files.load_balancers],
    )


@check("lb.listener", SITE4, over=on_config, applies=needs_lb)
def listener(site: Site4) -> Iterator[OnPort]:
    """The load balancer's configuration has listeners on 6443, 22623, 443 and 80."""
    served = {label for service in SERVICES if site.lb.frontends(service) for label in service.endpoints}
    files = [Line("no such listener", load_balancer.file) for load_balancer in site.files.load_balancers]
    for service in (service for service in SERVICES if not site.lb.frontends(service)):
        addresses, others = site.dns.endpoint_addresses(*service.endpoints), site.dns.endpoint_addresses(*served)
        if others and addresses and served.isdisjoint(service.endpoints) and set(addresses).isdisjoint(others):
            message = f"DNS puts {PORTS} at {listing(addresses)}, which seems to be another balancer than this file's."
            yield service, MissingEvidence(message, fix="Add its configuration to shiftready_lb_config.").finding
        elif (others_to := _leading_to(site, service)) and any(site.lb.is_open(each, service) for each in addresses):
            message = f"The file has no listener on {PORTS}, yet connections are accepted. Its host may redirect them."
            yield (
                service,
                MissingEvidence(message, evidence=others_to, fix="Confirm that they reach these listeners.").finding,
            )
        else:
            message = f"The load balancer has no listener on {PORTS} ({SERVICE}). {IF_LOST}"
            fix = f"Listen for TCP on {PORTS}, and pass it to the same port on {service.backends}."
            yield service, fail_or_warn(message, fix, files, fatal=service.is_essential)
    locations = [bind.location for service in SERVICES for bind in _binds(site, service)]
    yield passed("The configuration has listeners on 6443, 22623, 443 and 80.", locations)


def _leading_to(site: Site4, service: Service) -> list[Line]:
    """Listeners on other ports, as in a rootless container, whose servers have the service's port."""
    return [
        bind.location
        for load_balancer in site.files.load_balancers
        for frontend in load_balancer.frontends
        if any(member.port == service.port for pool in frontend.pools for member in pool.members)
        for bind in frontend.binds
    ]


@check("lb.bind", SITE4, over=on_config, applies=needs_lb)
def bind_address(site: Site4) -> Iterator[OnPort]:
    """Each listener is configured to take plain connections at the address that DNS gives for it."""
    everywhere = [bind for service in SERVICES for bind in _binds(site, service)]
    in_dns = site.dns.endpoint_addresses(API, API_INT, APPS)
    is_direct = any(same_address(bind.address) in in_dns for bind in everywhere)  # so there is no NAT in front
    for service in SERVICES:
        if binds := _binds(site, service):
            yield from ((service, finding) for finding in _bound(site, service, binds, is_direct=is_direct))
    yield from _stray_internal_name(site, everywhere)


def _needed_addresses(site: Site4, service: Service, binds: list[Bind]) -> list[str]:
    """Nodes that have both families fall back to IPv4."""
    addresses = site.dns.endpoint_addresses(*service.endpoints)
    ipv4 = [address for address in addresses if ":" not in address]
    if ipv4 and len(ipv4) < len(addresses) and any(bind.is_ipv4_only for bind in binds):
        known = filter(None, map(site.nodes.addresses, site.nodes))
        return addresses if any(all(":" in address for address in own) for own in known) else ipv4
    return addresses


def _bound(site: Site4, service: Service, binds: list[Bind], *, is_direct: bool) -> Iterator[Finding]:
    addresses, locations = _needed_addresses(site, service, binds), [bind.location for bind in binds]
    own = ["0.0.0.0" if bind.is_ipv4_only else bind.address for bind in binds]
    unbound = [address for address in addresses if not any(accepts(bind, address) for bind in binds)]
    missed = [address for address in unbound if not site.lb.is_open(address, service)]
    if missed or all(map(is_loopback, own)):
        is_other_family = any(all((":" in address) != (":" in each) for each in own) for address in missed)
        is_close = any(is_near(address, each) for address in missed for each in own)
        is_sure = is_direct or is_other_family or is_close or all(map(is_loopback, own))
        yield fail_or_warn(
            f"The load balancer binds {PORTS} to {listing(own)} only"
            f"{f', but DNS sends clients to {listing(missed)}' if missed else ''}. {IF_LOST}",
            "Bind every address (*:PORT, or :::PORT v4v6), or correct the address or the DNS record."
            + " Behind NAT this may be right." * (not is_sure),
            locations,
            fatal=service.is_essential and is_sure,
        )
    elif all(bind.wants_proxy_header for bind in binds):
        message = f"The load balancer expects the PROXY protocol on {PORTS}, which the cluster's clients do not speak."
        is_called_directly = is_direct or any(_is_own_address(site, address) for address in addresses)
        fix = "Take the option out, unless another load balancer in front sends it."
        yield fail_or_warn(message, fix, locations, fatal=is_called_directly and service.is_essential)
    elif unbound:
        called = [Line(f"to {address} port {service.port}: open") for address in unbound]
        yield passed("Where DNS gives an address that the file does not bind, a connection to it was accepted.", called)
    elif any(each in (ANY_ADDRESS, "0.0.0.0") for each in own) and not addresses:
        yield passed("Listeners are bound to every address of their host.", locations)
    elif not addresses:
        yield MissingEvidence(
            "The addresses in DNS are not known.", fix="Set shiftready_dns_files, or run online."
        ).finding
    elif not all(_is_surely_bound(site, service, binds, address) for address in addresses):
        message = f"The address of the listener on {PORTS} is a name or a variable, which only its host can work out."
        yield MissingEvidence(message, evidence=locations, fix="Run online, or write the address.").finding
    else:
        yield passed("Listeners are bound to every address of their host, or to the one in DNS.", locations)


def _is_own_address(site: Site4, address: str) -> bool:
    return site.helper_has(address) or any(h.surveyed and h.survey.holds(address) for h in site.lb_hosts)


def _is_surely_bound(site: Site4, service: Service, binds: list[Bind], address: str) -> bool:
    hosts = (bind.address for bind in binds if accepts(bind, address))
    is_named = any(host == ANY_ADDRESS or is_address(host) or address in site.dns.addresses_of(host) for host in hosts)
    return is_named or site.lb.is_open(address, service)


def _stray_internal_name(site: Site4, binds: list[Bind]) -> Iterator[Finding]:
    """An address on another network is the usual inner side of a load balancer. One on the same may be mistyped."""
    internal, others = site.dns.endpoint_addresses(API_INT), site.dns.endpoint_addresses(API, APPS)
    is_vouched = not set(internal).isdisjoint([*others, *(same_address(bind.address) for bind in binds)])
    is_beside = any(overlaps(f"{one}/{64 if ':' in one else 24}", other) for one in internal for other in others)
    if is_beside and not is_vouched and len(site.files.load_balancers) == 1 and not site.network.calls:
        yield warn(
            f"{site.endpoint(API_INT)} is at {listing(internal)}, "
            f"but the load balancer's other names are at {listing(others)}. "
            "If that is not the load balancer too, masters never fetch their configuration.",
            "Correct the record, or run online to settle it.",
            site.dns.file_source.addresses(site.endpoint(API_INT)).lines,
        )


@check("lb.passthrough", SITE4, over=on_config, applies=needs_lb)
def passthrough(site: Site4) -> Iterator[OnPort]:
    """The load balancer is configured to pass TLS through untouched, and to send no PROXY header."""
    for service in SERVICES:
        yield from ((service, finding) for finding in _passed_through(site, service))
    site.lb.require_pools(*SERVICES)


def _passed_through(site: Site4, service: Service) -> Iterator[Finding]:
    members, binds = site.lb.backend_servers(service), _binds(site, service)
    if announcing := [member.location for member in members if member.sends_proxy_header]:
        message = f"The load balancer sends a PROXY header to {SERVICE} on {PORTS}, where it is not expected."
        yield fail_or_warn(f"{message} {IF_LOST}", "Take the option out.", announcing, fatal=service.is_control_plane)
    if not service.speaks_tls:
        return
    wrapping = [member.location for member in members if member.wraps_tls]
    parts: list[Frontend | Pool] = [*site.lb.frontends(service), *pools(site, service)]
    if ending := [bind.location for bind in binds if bind.ends_tls]:
        yield fail_or_warn(
            f"The load balancer ends TLS on {PORTS}. The cluster's parts trust only its own certificates. {IF_LOST}",
            "Pass TCP through: take ssl and the certificate off the listener and its servers.",
            ending,
            fatal=service.is_control_plane or not wrapping,  # early manuals allowed routers to be bridged
        )
    elif in_http := [part.location for part in parts if part.speaks_http]:
        yield fail(
            f"The load balancer takes the TLS on {PORTS} for HTTP. {IF_LOST}",
            "Set `mode tcp` on the frontend and its backend. In nginx, move the server to the stream block.",
            in_http,
        )
    elif wrapping:
        yield fail(
            f"The load balancer wraps {PORTS} in a second layer of TLS. {IF_LOST}",
            "Take ssl off the servers. For health checks alone, write check-ssl.",
            wrapping,
        )
    elif binds:
        locations = [*(bind.location for bind in binds), *(part.location for part in parts)]
        yield passed(f"The configuration passes TCP through untouched on {PORTS}.", locations)
