"""The masters that a site shows, whatever number install-config asks for."""

from __future__ import annotations

from typing import NamedTuple

from ...knowledge.site4 import API, MACHINE_CONFIG, SERVICES
from .discovery import Discovery, is_arbiter
from .given import Node
from .site import Site4


class HeadCount(NamedTuple):
    masters: list[Node]
    left_over: list[Node]  # further ones in a zone or in DHCP alone, where a pool or a boot menu picks the others


def head_count(site: Site4) -> HeadCount:
    if site.given.nodes:
        return HeadCount([node for node in site.with_role("master") if not is_arbiter(node)], [])
    discovery = Discovery(site.contents, site.known_domain, site.files_view)
    services = sorted(SERVICES, key=lambda service: service != MACHINE_CONFIG)
    members = [(service, member) for service in services for member in site.members(service)]
    nodes = discovery.nodes(members, site.master_count, site.entrance_addresses(API))
    masters = [node for node in nodes if node.role == "master" and not is_arbiter(node)]
    are_picked = all(map(discovery.is_in_use, masters))
    left_over = [node for node in discovery.spares if are_picked and not discovery.is_in_use(node)]
    return HeadCount([*masters, *(node for node in discovery.spares if node not in left_over)], left_over)
