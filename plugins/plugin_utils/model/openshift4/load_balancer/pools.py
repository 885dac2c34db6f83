"""The frontends and pools of a load balancer that serve this cluster."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace

from ....evidence.site_files import SiteFiles
from ....evidence.site_options import SiteOptions
from ....knowledge.site4 import SERVICES, role_in_name
from ....readers.addresses import canonical_ip, is_address, is_loopback, of_version
from ....readers.load_balancer.config import ANY_ADDRESS, Bind, Frontend, LoadBalancer, Pool
from ....readers.load_balancer.source_rules import DESTINATION, PORT, REQUEST, SERVER_NAME, SOURCE
from ..dns.sources import ADDRESS_TYPES
from .source_rules import Client, holds, routes, routes_by_source


def binds_on(frontend: Frontend, port: int) -> list[Bind]:
    return [bind for bind in frontend.binds if bind.first_port <= port <= bind.last_port]


def accepts(bind: Bind, address: str) -> bool:
    """A bind to a name or a variable is assumed to match."""
    if bind.address == "::":
        return ":" in address
    if bind.is_ipv4_only:
        return ":" not in address
    return bind.address == ANY_ADDRESS or not is_address(bind.address) or canonical_ip(bind.address) == address


def are_conflicting(one: LoadBalancer, other: LoadBalancer) -> bool:
    """Whether both bind the same cluster port at the same address, and so cannot run together."""
    return one is not other and any(
        _share_an_address(first, second)
        for service in SERVICES
        if service.speaks_tls  # any web server has port 80
        for first in (bind for frontend in one.frontends for bind in binds_on(frontend, service.port))
        for second in (bind for frontend in other.frontends for bind in binds_on(frontend, service.port))
    )


def _share_an_address(one: Bind, other: Bind) -> bool:
    return ANY_ADDRESS in (one.address, other.address) or canonical_ip(one.address) == canonical_ip(other.address)


def frontends_on(load_balancers: list[LoadBalancer], port: int, addresses: Collection[str]) -> list[Frontend]:
    """One load balancer may serve several clusters, each at its own addresses."""
    found = [frontend for each in load_balancers for frontend in each.frontends if binds_on(frontend, port)]
    serving = {id(f) for version in (4, 6) for f in _serving(found, port, of_version(version, addresses))}
    chosen = [frontend for frontend in found if id(frontend) in serving] or found
    client = Client("", next(iter(addresses)) if len(addresses) == 1 else "", port)
    return [_narrowed(frontend, client) for frontend in chosen]


def _serving(frontends: list[Frontend], port: int, addresses: list[str]) -> list[Frontend]:
    exact = [f for f in frontends if any(canonical_ip(bind.address) in addresses for bind in binds_on(f, port))]
    return exact or [f for f in frontends if any(accepts(b, a) for b in binds_on(f, port) for a in addresses)]


def _narrowed(frontend: Frontend, client: Client) -> Frontend:
    """Keep only the pools that the client's port and destination address select."""
    if all(pool.route.condition.subjects.isdisjoint((PORT, DESTINATION)) for pool in frontend.pools):
        return frontend
    reached = filter(None, routes(frontend, client))
    pools = [replace(pool, condition="") if holds(pool.route.condition, client) else pool for pool in reached]
    return replace(frontend, pools=pools or frontend.pools)


def pools_of(frontend: Frontend, domain: str, sources: Iterable[str] = ()) -> list[Pool]:
    """The pools selected by the cluster's names, or else by the nodes' addresses, or else the default."""
    pools = frontend.pools
    if by_source := routes_by_source(frontend):
        pools = list(filter(has_servers, pools)) or pools
        reached = {id(pool) for source in set(sources) or [""] for pool in routes(frontend, Client(source))}
        pools = [pool for pool in pools if id(pool) in reached] or pools
    by_name = [pool for pool in pools if domain and domain in pool.condition.replace("\\", "").lower()]
    for_any_name = (pool for pool in pools if not pool.condition or (by_source and _is_for_any_name(pool)))
    return by_name or list(for_any_name) or pools


def _is_for_any_name(pool: Pool) -> bool:
    subjects = pool.route.condition.subjects
    return SOURCE in subjects and subjects.isdisjoint((SERVER_NAME, REQUEST))


def has_servers(pool: Pool) -> bool:
    """Unwanted clients are often sent to an empty pool, or to an error page on the same machine."""
    return any(each.active and not is_loopback(each.host) and each.host != "localhost" for each in pool.servers)


def known_node_addresses(options: SiteOptions, files: SiteFiles, domain: str) -> Iterator[str]:
    """From the node list and the DNS files, not from the pools."""
    yield from (each for node in options.nodes for each in (node.address, *node.other_addresses) if is_address(each))
    for record in (record for source in files.dns for record in source.records if record.type in ADDRESS_TYPES):
        label, _, parent = record.name.partition(".")
        if parent == domain and is_address(record.value) and role_in_name(label):
            yield record.value
