"""Whether a node can boot with its DHCP lease."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import replace

from ....model.openshift4.boot import kernel_args, leases, naming, netboot
from ....model.openshift4.boot.leases import Lease
from ....model.openshift4.site import Site4
from ....readers.addresses import is_address, overlaps
from ....readers.boot.dhcp import BOOTING, FILE, NAME_SERVER, ROUTER
from ...api import SITE4, Finding, check, fail, passed, unknown
from ..dns.nodes import needs_node_names
from ..shared import fail_or_unknown
from .addresses import require_dhcp

_SERVER_ITSELF = "0.0.0.0"
_PROXY_DHCP_PORT = 4011


def _is_fully_read(site: Site4, lease: Lease) -> bool:
    """dnsmasq's other files are found only through its main file."""
    if lease.server.program == "dhcpd":
        return True
    is_main = any(posixpath.basename(each.file) == "dnsmasq.conf" for each in leases.dnsmasq_dhcp(site))
    return is_main and not any(each.options.unread for each in leases.dnsmasq_configs(site))


def _range(site: Site4, lease: Lease) -> Iterator[Finding]:
    parts = leases.dnsmasq_dhcp(site)
    ranges, address = [each for part in parts for each in part.lease_ranges], lease.reservation.address
    if lease.server.program != "dnsmasq" or any(each.shares_networks or each.is_proxy for each in parts):
        return
    if serving := [each for each in ranges if overlaps(each.subnet, address) or overlaps(lease.link, each.first)]:
        yield passed(
            "The dnsmasq configuration has a range on the subnet of the nodes that it serves.", [serving[0].location]
        )
    elif lease.link or (ranges and all(each.subnet for each in ranges)):
        yield fail_or_unknown(
            "dnsmasq has no dhcp-range on the nodes' subnet, so it ignores their reservations. They get no address.",
            "Correct the range, or add dhcp-range=NETWORK,static,NETMASK for that subnet. "
            "If it is in another file, provide the main dnsmasq.conf (shiftready_boot_files).",
            [*(each.location for each in ranges), lease.reservation.location],
            is_certain=_is_fully_read(site, lease),
        )


def _deny_booting(_site: Site4, lease: Lease) -> Iterator[Finding]:
    options = lease.of_kind(BOOTING)
    if options and not any(each.values for each in options) and not options[0].is_conditional:
        message = "dhcpd is configured to deny these nodes a lease, so they get no address."
        fix = "Delete the statement, or add `allow booting;` to each node's host declaration."
        yield fail(message, fix, [options[0].location])


def _gateway(site: Site4, lease: Lease) -> Iterator[Finding]:
    options, networks = lease.of_kind(ROUTER), lease.networks
    values = [value for each in options for value in each.values]
    if site.agent and lease.subnet and not values and (options or lease.server.program == "dhcpd"):
        yield fail_or_unknown(
            "DHCP gives these hosts no gateway. Without a default route they fail a validation of the agent-based "
            "installer, also in a disconnected network.",
            "Give their subnet a router.",
            [lease.reservation.location],
            is_certain=_is_fully_read(site, lease),
        )
    if not networks or not values or not all(map(is_address, values)):
        return
    if near := [e for e in options if any(v == _SERVER_ITSELF or overlaps(n, v) for v in e.values for n in networks)]:
        yield passed("DHCP gives the nodes that it serves a gateway in their subnet.", [near[0].location])
    elif not options[0].is_conditional:
        yield fail_or_unknown(
            f"The DHCP gateway {values[0]} is outside the nodes' subnet, so they cannot reach other networks.",
            "Set the gateway to the router's address in that subnet.",
            [options[0].location],
            is_certain=_is_fully_read(site, lease) and not lease.server.shares_networks,
        )


def _name_server(site: Site4, lease: Lease) -> Iterator[Finding]:
    options = lease.of_kind(NAME_SERVER)
    if with_server := [each for each in options if each.values]:
        if not with_server[0].is_conditional:
            yield passed("DHCP gives the nodes that it serves a name server.", [with_server[0].location])
        return
    seen = [each.location for each in options if not each.is_conditional]
    if lease.server.program == "dnsmasq":  # it advertises itself, unless its DNS is disabled
        ports = [config.options.get("port") for config in leases.dnsmasq_configs(site)]
        seen += [port.location for port in ports if port and port.value == "0" and len(ports) == 1]
        is_lacking, fix = bool(seen), "Add dhcp-option=option:dns-server,ADDRESS."
    else:  # a file with only host declarations is included by another
        is_lacking, fix = bool(lease.subnet), "Add `option domain-name-servers ADDRESS;` to their subnet."
    if is_lacking and not any(map(kernel_args.nameservers, site.boot_entries)):
        yield fail_or_unknown(
            "DHCP gives these nodes no name server, and nothing else sets one. They cannot look up api-int.",
            f"{fix} If they get one in another way, such as from an ISO image, skip boot.lease.",
            seen or [lease.reservation.location],
            is_certain=bool(site.boot_entries or site.agent)
            and not site.options.nameservers
            and _is_fully_read(site, lease),
        )


def _boot_file(site: Site4, lease: Lease) -> Iterator[Finding]:
    if not lease.subnet or not (entries := netboot.network_menus(site)):
        return
    if named := [each for each in lease.of_kind(FILE) if each.values]:
        yield passed("DHCP sets a boot file for the nodes that boot from the network.", [named[0].location])
    elif not any(each.boot_files for each in site.files.dhcp if each is not lease.server) and not _has_proxy(site):
        line = 'filename "LOADER";' if lease.server.program == "dhcpd" else "dhcp-boot=LOADER"
        yield unknown(
            "There are network boot menus, but DHCP sets no boot file for these nodes. "
            "Unless a proxyDHCP server sets one, they cannot boot from the network.",
            f"Add `{line}`, with a loader such as pxelinux.0. "
            "If another server sets it, provide its configuration (shiftready_boot_files).",
            [entries[0].location, lease.reservation.location],
        )


def _has_proxy(site: Site4) -> bool:
    is_listed = site.helper and "ss" in site.network.facts
    return bool(site.helper and is_listed and any(e.port == _PROXY_DHCP_PORT for e in site.helper.facts.listeners))


@check("boot.lease", SITE4, applies=lambda site: site.files.dhcp and (site.agent or needs_node_names(site)))
def lease(site: Site4) -> Iterator[Finding]:
    """Each reserved node gets a lease with a name server, no gateway outside its subnet, and for PXE a boot file."""
    if not leases.leases(site):
        return
    require_dhcp(site)
    for each in leases.leases(site):
        rules: list[Callable[[Site4, Lease], Iterator[Finding]]] = [_range, _deny_booting, _boot_file]
        network = (host := site.nodes.agent_host(each.node)) and host.network
        if not naming.static_entries(site, each.node):  # otherwise only the firmware uses the lease
            rules += [] if network and any(route.is_default for route in network.routes) else [_gateway]
            rules += [] if network and network.nameservers else [_name_server]
        for finding in (finding for rule in rules for finding in rule(site, each)):
            if finding.is_fault and (entry := naming.hiding_entry(site, each.node)):
                message = f"{finding.message} That does not matter if a script gives them static addresses."
                finding = unknown(message, finding.fix, [*finding.evidence, entry.location])
            yield finding if finding.status == "pass" else replace(finding, hosts=(str(each.node),))
