"""A load balancer that chooses the pool by the name in the TLS hello (SNI), as when clusters share an address."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge.site4 import NEEDED_ROUTES, Service
from ....model.openshift4.load_balancer.pools import frontends_on
from ....model.openshift4.load_balancer.source_rules import Client, routes
from ....model.openshift4.site import Site4
from ....readers.load_balancer.config import Frontend
from ....readers.load_balancer.source_rules import SERVER_NAME
from ....wording import listing
from ...api import SITE4, Finding, check, fail, passed, unknown
from ..shared import needs_lb, rule_lines
from .frontends import leads_to_nodes, on_config, pools_in
from .ports import IF_LOST, PORTS


def _routes_by_name(frontend: Frontend) -> bool:
    return any(SERVER_NAME in pool.route.condition.subjects for pool in frontend.pools)


def _has_such_routes(site: Site4) -> bool:
    frontends = (frontend for each in site.files.load_balancers for frontend in each.frontends)
    return any(map(_routes_by_name, frontends)) and bool(needs_lb(site))


def _arrivals(site: Site4, frontend: Frontend, client: Client) -> Iterator[bool]:
    """For each way that the client may take, whether it ends in this cluster. The pool checks judge the pools."""
    ours = {pool.name for pool in pools_in(site, frontend)}
    for pool in routes(frontend, client):
        yield bool(pool and (pool.name in ours or not pool.servers or leads_to_nodes(site, pool)))


@check("lb.server_name", SITE4, over=on_config, applies=_has_such_routes)
def server_name(site: Site4, service: Service) -> Iterator[Finding]:
    """Where HAProxy chooses the pool by SNI, each name that the install needs leads to this cluster's pool."""
    results: dict[str, set[bool]] = {}
    lines = []
    for label in service.endpoints if service.speaks_tls else ():
        addresses = site.dns.endpoint_addresses(label)
        frontends = frontends_on(site.files.load_balancers, service.port, addresses)
        if any(map(_routes_by_name, frontends)):
            lines += rule_lines(pool.route for each in frontends for pool in each.pools)
            for name in (f"{label.replace('*', route)}.{site.domain}" for route in NEEDED_ROUTES):
                client = Client("", addresses[0] if len(addresses) == 1 else "", service.port, name, True)
                results[name] = {way for each in frontends for way in _arrivals(site, each, client)}
    if lost := [name for name, ways in results.items() if ways == {False}]:
        fix = f"Choose this cluster's pool with `req.ssl_sni -m end .{site.domain}`."
        yield fail(f"On {PORTS}, no SNI rule sends {listing(lost)} to this cluster. {IF_LOST}", fix, lines)
    elif open_ := [name for name, ways in results.items() if False in ways]:
        message = f"On {PORTS}, the pool for {listing(open_)} depends on a condition that was not evaluated."
        yield unknown(message, "Test these names from a node.", lines)
    elif results:
        yield passed(f"The SNI rules on {PORTS} send the names that the install needs to this cluster.", lines)
