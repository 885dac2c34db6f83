"""The listeners in a load balancer's configuration."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge.site4 import API, API_INT, APPS, SERVICES, Service
from ....model.openshift4.inputs import not_given
from ....model.openshift4.load_balancer.conflicts import site_per_load_balancer
from ....model.openshift4.load_balancer.pools import accepts, binds_on, has_servers, known_node_addresses, pools_of
from ....model.openshift4.site import Site4
from ....readers.addresses import canonical_ip, is_address, is_loopback, is_same_site, of_version, overlaps
from ....readers.load_balancer.config import ANY_ADDRESS, Bind, Frontend, Pool
from ....readers.source import Problem
from ....wording import listing
from ...api import SITE4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, unknown, warn
from ...file_problems import file_faults
from ..shared import needs_lb
from .ports import IF_LOST, PORTS, SERVICE, PortRule, each_port

_BOUND = "The load balancer's listeners are bound to every address of their host, or to the one in DNS."


def _problems(site: Site4) -> list[Problem]:
    return [*site.files.lb_problems, *(p for each in site.files.load_balancers for p in each.problems)]


def _require_config(site: Site4) -> None:
    if not site.options.lb_config:
        raise not_given("load balancer configuration was", "lb_config")
    site.require_files()


def on_config(site: Site4, rule: PortRule) -> Iterator[Finding]:
    """For `over`: runs the rule on each port of each load balancer, if the whole configuration was read."""
    _require_config(site)
    if not site.files.load_balancers or any(problem.partial for problem in _problems(site)):
        raise MissingEvidence("The load balancer's configuration could not be read completely.", "lb.file")
    return each_port(site, rule, site_per_load_balancer(site))


def pools_in(site: Site4, frontend: Frontend) -> list[Pool]:
    return pools_of(frontend, site.known_domain, known_node_addresses(site.options, site.files, site.known_domain))


def pools(site: Site4, service: Service) -> list[Pool]:
    return [pool for frontend in site.lb.frontends(service) for pool in pools_in(site, frontend)]


def leads_to_nodes(site: Site4, pool: Pool) -> bool:
    """Also true if the addresses of its servers are not known."""
    hosts = [server.host for server in pool.servers if server.active]
    is_resolved = all(is_address(host) or site.dns.addresses_of(host) for host in hosts)
    return has_servers(pool) and (not is_resolved or any(map(site.nodes.at, hosts)))


def port_binds(site: Site4, service: Service) -> list[Bind]:
    return [bind for frontend in site.lb.frontends(service) for bind in binds_on(frontend, service.port)]


@check("lb.file", SITE4, applies=lambda site: site.topology.needs_load_balancer or site.options.lb_config)
def file(site: Site4) -> Iterator[Finding]:
    """The load balancer's configuration can be read, and has no common mistake that stops HAProxy or nginx."""
    _require_config(site)
    if not site.files.load_balancers and not _problems(site):
        raise MissingEvidence(
            "No file is an HAProxy or nginx configuration.", fix="Correct the path (shiftready_lb_config)."
        )
    yield from file_faults(_problems(site))
    yield passed(
        "The load balancer's configuration was read completely, and has no common mistake that stops it.",
        [Line(f"{each.program}, listeners: {len(each.frontends)}", each.file) for each in site.files.load_balancers],
    )


@check("lb.listener", SITE4, over=on_config, applies=needs_lb)
def listener(site: Site4, service: Service) -> Iterator[Finding]:
    """The load balancer's configuration has listeners on 6443, 443, 80 and, except for a lone node, 22623."""
    if site.lb.frontends(service):
        locations = [bind.location for bind in port_binds(site, service)]
        yield passed(f"The load balancer is configured to listen on {PORTS}.", locations)
        return
    served = {label for each in SERVICES if site.lb.frontends(each) for label in each.endpoints}
    addresses, others = site.lb.addresses(service), site.dns.endpoint_addresses(*served)
    if others and addresses and served.isdisjoint(service.endpoints) and set(addresses).isdisjoint(others):
        message = f"DNS sends clients of {PORTS} to {listing(addresses)}, which seems to be another load balancer."
        yield unknown(message, "Provide its configuration too (shiftready_lb_config).")
    elif (forwarding := _forwarding_binds(site, service)) and any(site.lb.is_open(each, service) for each in addresses):
        message = f"No listener is configured on {PORTS}, but connections are accepted. The host may redirect them."
        yield unknown(message, "Check that they are redirected to these listeners.", forwarding)
    else:
        backends = (
            "every master" if service.is_control_plane and not site.topology.needs_bootstrap else service.backends
        )
        yield fail_or_warn(
            f"The load balancer has no listener on {PORTS} ({SERVICE}). {IF_LOST}",
            f"Add a TCP listener on {PORTS} that forwards to the same port on {backends}.",
            [Line("no such listener", each.file) for each in site.files.load_balancers],
            fatal=service.is_essential,
        )


def _forwarding_binds(site: Site4, service: Service) -> list[Line]:
    """Listeners on other ports, as in a rootless container, whose backend servers use the service's port."""
    return [
        bind.location
        for load_balancer in site.files.load_balancers
        for frontend in load_balancer.frontends
        if any(server.port == service.port for pool in frontend.pools for server in pool.servers)
        for bind in frontend.binds
    ]


@check("lb.bind", SITE4, over=on_config, applies=needs_lb)
def bind_address(site: Site4, service: Service) -> Iterator[Finding]:
    """Each listener binds the address that DNS returns for it, and does not require a PROXY protocol header."""
    all_binds = [bind for each in SERVICES for bind in port_binds(site, each)]
    in_dns = site.dns.endpoint_addresses(API, API_INT, APPS)
    is_direct = any(canonical_ip(bind.address) in in_dns for bind in all_binds)  # so there is no NAT in front
    if binds := port_binds(site, service):
        yield _bound(site, service, binds, is_direct=is_direct)
    if service.is_control_plane and API_INT in site.topology.endpoints:
        yield from _mistyped_api_int(site, all_binds)


def _needed_addresses(site: Site4, service: Service, binds: list[Bind]) -> list[str]:
    """Clients fall back from a family that is not bound. lb.ip_family reports that."""
    addresses = site.lb.addresses(service)
    usable = of_version(site.fallback_version, addresses)
    others = [address for address in addresses if address not in usable]
    return usable if usable and not any(accepts(bind, each) for bind in binds for each in others) else addresses


def _bound(site: Site4, service: Service, binds: list[Bind], *, is_direct: bool) -> Finding:
    addresses, locations = _needed_addresses(site, service, binds), [bind.location for bind in binds]
    own = ["0.0.0.0" if bind.is_ipv4_only else bind.address for bind in binds]
    unbound = [address for address in addresses if not any(accepts(bind, address) for bind in binds)]
    missed = [address for address in unbound if not site.lb.is_open(address, service)]
    if missed or all(map(is_loopback, own)):
        is_other_family = any(all((":" in address) != (":" in each) for each in own) for address in missed)
        is_close = any(is_same_site(address, each) for address in missed for each in own)
        is_sure = is_direct or is_other_family or is_close or all(map(is_loopback, own))
        return fail_or_warn(
            f"The load balancer binds {PORTS} to {listing(own)} "
            f"only{f', but DNS sends clients to {listing(missed)}' if missed else ''}. {IF_LOST}",
            "Bind every address (*:PORT, or :::PORT v4v6), or correct the address or the DNS record."
            + " Behind NAT this may be correct." * (not is_sure),
            locations,
            fatal=service.is_essential and is_sure,
        )
    if all(bind.expects_proxy_protocol for bind in binds):
        message = f"The load balancer requires a PROXY header on {PORTS}, which the cluster's clients do not send."
        is_direct = is_direct or any(_is_own_address(site, address) for address in addresses)
        fix = "Remove the option, unless another load balancer in front sends the header."
        return fail_or_warn(message, fix, locations, fatal=is_direct and service.is_essential)
    if unbound:
        lines = [Line(f"to {address} port {service.port}: open") for address in unbound]
        return passed("Addresses in DNS that the configuration does not bind still accepted a connection.", lines)
    if any(each in (ANY_ADDRESS, "0.0.0.0") for each in own) and not addresses:
        return passed(_BOUND, locations)
    if not addresses:
        return unknown(
            "The addresses in DNS are not known.", "Provide the DNS files (shiftready_dns_files), or run online."
        )
    if not all(_is_surely_bound(site, service, binds, address) for address in addresses):
        message = f"The listener on {PORTS} binds a host name or a variable, which only its own host can resolve."
        return unknown(message, "Run online, or bind an IP address.", locations)
    return passed(_BOUND, locations)


def _is_own_address(site: Site4, address: str) -> bool:
    return site.helper_has(address) or any(h.reached and h.facts.holds(address) for h in site.lb_hosts)


def _is_surely_bound(site: Site4, service: Service, binds: list[Bind], address: str) -> bool:
    hosts = (bind.address for bind in binds if accepts(bind, address))
    is_named = any(host == ANY_ADDRESS or is_address(host) or address in site.dns.addresses_of(host) for host in hosts)
    return is_named or site.lb.is_open(address, service)


def _mistyped_api_int(site: Site4, binds: list[Bind]) -> Iterator[Finding]:
    """An address in another subnet is usually the internal side. One in the same subnet may be a typo."""
    internal, others = site.dns.endpoint_addresses(API_INT), site.dns.endpoint_addresses(API, APPS)
    is_confirmed = not set(internal).isdisjoint([*others, *(canonical_ip(bind.address) for bind in binds)])
    is_same_subnet = any(overlaps(f"{one}/{64 if ':' in one else 24}", other) for one in internal for other in others)
    if is_same_subnet and not is_confirmed and len(site.files.load_balancers) == 1 and not site.network.calls:
        yield warn(
            f"{site.endpoint(API_INT)} resolves to {listing(internal)}, but the load balancer's other names resolve to "
            f"{listing(others)}. Unless both are the load balancer, the nodes cannot reach the control plane.",
            "Correct the record, or run online to test the address.",
            site.dns.file_source.addresses(site.endpoint(API_INT)).lines,
        )


@check("lb.passthrough", SITE4, over=on_config, applies=needs_lb)
def passthrough(site: Site4, service: Service) -> Iterator[Finding]:
    """The load balancer is configured for TLS passthrough, and sends no PROXY protocol header."""
    if sending := [server.location for server in site.lb.backend_servers(service) if server.sends_proxy_protocol]:
        message = f"The load balancer sends a PROXY header to {SERVICE} on {PORTS}, where it is not expected."
        yield fail_or_warn(f"{message} {IF_LOST}", "Remove the option.", sending, fatal=service.is_control_plane)
    if service.speaks_tls:
        yield from _tls_handling(site, service)
    site.lb.require_pools(service)


def _tls_handling(site: Site4, service: Service) -> Iterator[Finding]:
    binds = port_binds(site, service)
    wrapping = [server.location for server in site.lb.backend_servers(service) if server.uses_tls]
    parts: list[Frontend | Pool] = [*site.lb.frontends(service), *pools(site, service)]
    if terminating := [bind.location for bind in binds if bind.terminates_tls]:
        yield fail_or_warn(
            f"The load balancer terminates TLS on {PORTS}, but cluster components trust only the cluster's "
            f"certificates. {IF_LOST}",
            "Use TCP passthrough: remove `ssl` and the certificate from the listener and its backend servers.",
            terminating,
            fatal=service.is_control_plane or not wrapping,  # early manuals allowed re-encryption to the routers
        )
    elif in_http := [part.location for part in parts if part.is_http_mode]:
        yield fail(
            f"The load balancer handles {PORTS} in HTTP mode, but the traffic is TLS. {IF_LOST}",
            "Set `mode tcp` on the frontend and its backend. In nginx, move the server to the stream block.",
            in_http,
        )
    elif wrapping:
        yield fail(
            f"The load balancer wraps {PORTS} in a second layer of TLS. {IF_LOST}",
            "Remove `ssl` from the server lines. To use TLS for health checks only, set `check-ssl`.",
            wrapping,
        )
    elif binds:
        locations = [*(bind.location for bind in binds), *(part.location for part in parts)]
        yield passed(f"The load balancer is configured for TCP passthrough on {PORTS}.", locations)
