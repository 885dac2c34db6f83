"""The listeners and pools of a load balancer whose names have both A and AAAA records."""

from __future__ import annotations

from collections.abc import Iterator

from ....evidence.site_options import Node
from ....knowledge.site4 import Service
from ....model.openshift4.load_balancer.pools import accepts, binds_on
from ....model.openshift4.site import Site4
from ....readers.addresses import ip_version, of_version
from ....readers.load_balancer.config import BackendServer, Frontend
from ....wording import listing
from ...api import SITE4, Finding, check, passed, warn
from ..shared import needs_lb
from .frontends import on_config, pools_in, port_binds
from .ports import PORTS


def _has_both(site: Site4, service: Service) -> bool:
    return len(set(map(ip_version, site.lb.addresses(service)))) > 1


def _is_dual_stack(site: Site4) -> bool:
    return (
        needs_lb(site)
        and site.ip_versions != [4]
        and any(_has_both(site, service) for service in site.topology.services)
    )


def _frontends(site: Site4, service: Service, version: int) -> list[Frontend]:
    addresses = of_version(version, site.lb.addresses(service))
    return [
        frontend
        for frontend in site.lb.frontends(service)
        if any(accepts(bind, address) for bind in binds_on(frontend, service.port) for address in addresses)
    ]


def _servers(site: Site4, frontends: list[Frontend]) -> list[BackendServer]:
    return [server for each in frontends for pool in pools_in(site, each) for server in pool.servers if server.active]


@check("lb.ip_family", SITE4, over=on_config, applies=_is_dual_stack)
def ip_family(site: Site4, service: Service) -> Iterator[Finding]:
    """Where DNS gives the load balancer both IP families, it listens on both and forwards both to the same nodes."""
    frontends = {version: _frontends(site, service, version) for version in (4, 6)}
    if not _has_both(site, service) or not any(frontends.values()):
        return
    binds = [bind.location for bind in port_binds(site, service)]
    for version in (version for version, found in frontends.items() if not found):
        addresses = of_version(version, site.lb.addresses(service))
        # lb.bind reports the family that the nodes depend on.
        if site.fallback_version not in (0, version) and not any(site.lb.is_open(each, service) for each in addresses):
            yield warn(
                f"DNS sends IPv{version} clients of {PORTS} to {listing(addresses)}, where the load balancer has no "
                f"listener. They fall back to IPv{site.fallback_version} if they have it.",
                "Bind both families (:::PORT v4v6; in nginx, also listen [::]:PORT), or delete the record.",
                binds,
            )
        return
    site.lb.require_pools(service)
    servers = {version: _servers(site, found) for version, found in frontends.items()}
    lines = list(dict.fromkeys(server.location for found in servers.values() for server in found))
    reached: dict[int, set[Node]] = {
        version: {node for server in found for node in site.nodes.at(server.host)} for version, found in servers.items()
    }
    for version, other in ((4, 6), (6, 4)):
        is_matched = all(site.nodes.at(server.host) for server in servers[version])
        if is_matched and (lacking := sorted(map(str, reached[other] - reached[version]))):
            yield warn(
                f"The IPv{version} pool for {PORTS} lacks {listing(lacking)}, which the IPv{other} pool has. "
                f"IPv{version} clients fail whenever only those nodes serve.",
                "Give both listeners the same backend servers.",
                lines,
                hosts=lacking,
            )
    yield passed(f"The load balancer listens on {PORTS} for IPv4 and IPv6.", binds)
