"""How a node gets its address and its host name when it boots."""

from __future__ import annotations

from typing import NamedTuple

from ....evidence.site_options import Node
from ....readers.addresses import canonical_ip, is_address
from ....readers.boot.dhcp import Reservation
from ....readers.boot.kernel_ip import KernelIp
from ....readers.boot.menu import BootEntry
from ....readers.source import Line
from ...derived import Index, once_per_site
from ...names import is_dns_name, short
from .. import agent_hosts
from ..site import Site4
from . import kernel_args

LONGEST_NAME = 63  # the name becomes a label value


def is_localhost(name: str) -> bool:
    return short(name).rstrip("46") == "localhost"


def is_valid_node_name(name: str) -> bool:
    return is_dns_name(name) and len(name) <= LONGEST_NAME


class Assignment(NamedTuple):
    """What NMState, a static ip= argument or a DHCP reservation gives a machine."""

    address: str
    hostname: str  # if empty, the PTR record decides
    location: Line


def _keys_of_entry(site: Site4, address: str, *names: str) -> list[tuple[str, str]]:
    # An entry that names another node belongs to that node, even if it has this node's address.
    by_address = [("address", canonical_ip(address))] if site.nodes.names.isdisjoint(names) else []
    return [*(("name", name) for name in names), *by_address]


def _keys_of_node(site: Site4, node: Node) -> list[tuple[str, str]]:
    names = filter(None, (node.name, node.label, short(node.name), *site.dns.full_names(node.name)))
    return [*(("name", name) for name in names), *(("address", address) for address in site.nodes.addresses(node))]


@once_per_site
def _static_entries(site: Site4) -> Index[tuple[BootEntry, KernelIp]]:
    def keys_of(static: tuple[BootEntry, KernelIp]) -> list[tuple[str, str]]:
        entry, ip = static
        return _keys_of_entry(site, ip.address, ip.hostname or entry.label.lower())

    return Index(site.static_entries, keys_of)


@once_per_site
def _reservations(site: Site4) -> Index[Reservation]:
    return Index(
        site.files.reservations,
        lambda each: _keys_of_entry(site, each.address, each.hostname or each.label, each.address),
    )


def static_entries(site: Site4, node: Node) -> list[BootEntry]:
    return [entry for entry, _ in _static_entries(site).find(_keys_of_node(site, node))]


@once_per_site
def _hiding_entries(site: Site4) -> dict[str, BootEntry]:
    entries = filter(kernel_args.hides_network, reversed(site.possible_entries))
    return {kernel_args.role_of_file(kernel_args.ignition_source(entry)): entry for entry in entries}


def hiding_entry(site: Site4, node: Node) -> BootEntry | None:
    """A command that may give the node network settings that no file shows, in place of those from DHCP."""
    by_role = _hiding_entries(site)
    return None if static_entries(site, node) else by_role.get(node.role) or by_role.get("")


def reservations(site: Site4, node: Node) -> list[Reservation]:
    if (host := site.nodes.agent_host(node)) and host.nics:
        return agent_hosts.reservations(site, host)
    return _reservations(site).find(_keys_of_node(site, node))


def assignments(site: Site4, node: Node) -> list[Assignment]:
    """A static address, in NMState or the kernel arguments, takes precedence over DHCP."""
    if (host := site.nodes.agent_host(node)) and (own := agent_hosts.node_addresses(site, host)):
        leased = next((each.hostname for each in reservations(site, node)), "")
        return [Assignment(address, leased, location) for address, location in own]
    if entries := _static_entries(site).find(_keys_of_node(site, node)):
        return [Assignment(canonical_ip(ip.address), ip.hostname, entry.location) for entry, ip in entries]
    return [
        Assignment(canonical_ip(each.address) if is_address(each.address) else "", each.hostname, each.location)
        for each in reservations(site, node)
    ]
