"""The masters that a site shows, whatever number install-config asks for."""

from __future__ import annotations

from typing import NamedTuple

from ...evidence.site_options import Node
from ...knowledge.site4 import API, MACHINE_CONFIG, SERVICES
from .boot import kernel_args
from .discovery import Discovery, is_arbiter
from .site import Site4


class MasterCount(NamedTuple):
    masters: list[Node]
    left_over: list[Node]  # further ones in a zone or in DHCP alone, where a pool or a boot menu picks the others
    without_entry: list[Node]  # where the boot menus have an entry for each of the others, and none that fits any
    without_record: list[Node]  # known by no name, where the DNS files have others


def count_masters(site: Site4) -> MasterCount:
    if site.options.nodes:
        return MasterCount([node for node in site.nodes.with_role("master") if not is_arbiter(node)], [], [], [])
    discovery = Discovery(site.files, site.known_domain, site.dns.file_source)
    services = sorted(SERVICES, key=lambda service: service != MACHINE_CONFIG)
    members = [(service, member) for service in services for member in site.lb.backend_servers(service)]
    nodes = discovery.nodes(members, site.nodes.master_count, site.dns.endpoint_addresses(API))
    masters = [node for node in nodes if node.role == "master" and not is_arbiter(node)]
    are_picked = all(map(discovery.is_in_use, masters))
    left_over = [node for node in discovery.spares if are_picked and not discovery.is_in_use(node)]
    without_entry = [node for node in masters if "boot" not in discovery.kinds_of(node)]
    if without_entry == masters or _has_shared_entry(site, nodes):
        without_entry = []
    has_records = any("dns" in discovery.kinds_of(node) for node in masters)
    without_record = [node for node in masters if has_records and not node.name]
    masters += [node for node in discovery.spares if node not in left_over]
    return MasterCount(masters, left_over, without_entry, without_record)


def _has_shared_entry(site: Site4, nodes: list[Node]) -> bool:
    """One that is no single machine's, and may install a master."""
    owned = {location for node in nodes for location in node.locations}
    return any(
        entry.location not in owned and kernel_args.role_of_file(kernel_args.ignition_url(entry)) in ("master", "")
        for entry in filter(kernel_args.installs, site.boot_entries)
    )
