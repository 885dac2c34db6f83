"""The DHCP options that a node gets, and the interfaces on which dnsmasq does not serve."""

from __future__ import annotations

from fnmatch import fnmatchcase
from typing import NamedTuple

from ....evidence.site_options import Node
from ....readers.addresses import is_address, overlaps, parse_network
from ....readers.boot.dhcp import MASK, Dhcp, Option, Reservation
from ....readers.dns.access import NameServerConfig, Setting
from ....readers.source import Line
from ...derived import Index, once_per_site
from ..site import Site4
from . import naming, netboot


class Lease(NamedTuple):
    node: Node
    server: Dhcp
    reservation: Reservation
    link: str  # the node's network on the helper, if the helper is its DHCP server
    subnet: str  # in the server's configuration; empty if unknown
    options: list[Option]  # all that may apply to the node

    def of_kind(self, kind: str) -> list[Option]:
        """The option in the narrowest scope, plus the conditional ones."""
        own = [each for each in self.options if each.kind == kind]
        sure = sorted((each for each in own if not each.is_conditional), key=lambda each: (bool(each.macs), each.depth))
        return [*sure[-1:], *(each for each in own if each.is_conditional)]

    @property
    def networks(self) -> list[str]:
        """The networks that the node may take for its own."""
        masks = [mask for each in self.of_kind(MASK) for mask in each.values]
        stated = [text for mask in masks if parse_network(text := f"{self.reservation.address}/{mask}") is not None]
        return [*stated, *filter(None, [self.subnet])]


def dnsmasq_dhcp(site: Site4) -> list[Dhcp]:
    return [each for each in site.files.dhcp if each.program == "dnsmasq"]


@once_per_site
def leases(site: Site4) -> list[Lease]:
    """The leases of the nodes that have a reserved IPv4 address."""
    nodes = {id(each): node for node in site.nodes for each in naming.reservations(site, node)}
    found = []
    for server in (each for each in site.files.dhcp if each.has_read_options):
        parts = dnsmasq_dhcp(site) if server.program == "dnsmasq" else [server]  # its files may be given one by one
        options = [option for part in parts for option in part.options]
        general, by_mac = [each for each in options if not each.macs], Index(options, lambda each: each.macs)
        subnets = [*server.subnets, *(each.subnet for part in parts for each in part.lease_ranges)]
        served = netboot.dhcp_addresses(site, server)
        links = [each.cidr for each in site.helper_interfaces if each.address in served] if served else []
        for each in server.reservations:
            if id(each) in nodes and is_address(each.address) and ":" not in each.address:
                link = _containing(links, each.address)
                subnet = _containing(subnets, each.address) or (link if server.program == "dnsmasq" else "")
                applying = [one for one in general if not one.subnets or _containing(one.subnets, each.address)]
                found.append(Lease(nodes[id(each)], server, each, link, subnet, applying + by_mac.find([each.mac])))
    return found


def _containing(networks: list[str], address: str) -> str:
    return next((each for each in networks if overlaps(each, address)), "")


def dnsmasq_configs(site: Site4) -> list[NameServerConfig]:
    """The running configurations, which include the command line, or else the given DHCP and TFTP files."""
    files = {each.file for each in dnsmasq_dhcp(site)}
    given = [each for each in site.files.name_servers if each.program == "dnsmasq" and each.file in files]
    return [each for each in site.network.name_servers if each.program == "dnsmasq"] or given


class Exclusion(NamedTuple):
    location: Line
    fix: str
    is_certain: bool = True


def dnsmasq_exclusion(site: Site4, address: str, *, is_tftp: bool) -> Exclusion | None:
    """The setting that excludes the interface with this address. Source: src/dhcp.c and src/tftp.c."""
    parts = dnsmasq_dhcp(site)
    if not site.helper or not parts or (is_tftp and not any(each.serves_tftp for each in parts)):
        return None
    facts = site.helper.facts
    device = facts.device_of(address)
    lists = [each for part in parts for each in part.devices]
    if is_tftp and (own := [each for each in lists if each.option == "enable-tftp"]):  # it overrides the rest
        is_listed = any(_matches(each.patterns, device) for each in own)
        return None if is_listed else Exclusion(own[0].location, f"Add {device} to the interfaces of enable-tftp.")
    options = ("no-dhcp-interface",) if is_tftp else ("no-dhcp-interface", "no-dhcpv4-interface")
    if excluded := [each for each in lists if each.option in options and _matches(each.patterns, device)]:
        return Exclusion(excluded[0].location, f"Remove {device} from {excluded[0].option}.")
    addresses = [each.address for each in facts.all_interfaces if each.device == device]
    configs = dnsmasq_configs(site)
    running = [[config] for config in configs if config.pid]
    exclusions = [_interface_exclusion(each, device, addresses) for each in running or [configs]]
    return exclusions[0] if all(exclusions) else None


def _matches(patterns: list[str], device: str) -> bool:
    return any(fnmatchcase(device, each.partition(":")[0]) for each in patterns)


def _interface_exclusion(configs: list[NameServerConfig], device: str, addresses: list[str]) -> Exclusion | None:
    def settings(*options: str) -> list[Setting]:
        return [each for config in configs for each in config.options.all(*options)]

    def values(*found: Setting) -> list[str]:
        return [element.text for each in found for element in each.elements]

    if not {*addresses, "0.0.0.0"}.isdisjoint(values(*settings("listen-address"))):
        return None
    if excepted := [each for each in settings("except-interface") if _matches(values(each), device)]:
        return Exclusion(excepted[0].location, f"Remove {device} from except-interface.")
    chosen = settings("interface", "listen-address")
    if not chosen or _matches(values(*settings("interface")), device):
        return None
    # Another file or the command line may add the interface.
    is_complete = all(config.pid and not config.options.unread for config in configs)
    return Exclusion(chosen[0].location, f"Add the line `interface={device}`.", is_complete)
