"""Whether a node can boot with what DHCP gives it."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Iterator
from dataclasses import replace

from ....model.finding import Finding, MissingEvidence, fail, passed
from ....model.openshift4.boot import kernel_args, leases, naming, netboot
from ....model.openshift4.boot.leases import Lease
from ....model.openshift4.site import Site4
from ....readers.addresses import is_address, overlaps
from ....readers.boot.dhcp import BOOTING, FILE, NAME_SERVER, ROUTER
from ....readers.source import Line
from ...api import check
from ...scopes import SITE4
from ..dns.nodes import has_own_nodes

_ITS_OWN = "0.0.0.0"
_PROXY_DHCP_PORT = 4011


def _flaw(message: str, fix: str, seen: list[Line], *, is_certain: bool) -> Finding:
    return fail(message, fix, seen) if is_certain else MissingEvidence(message, None, seen, fix).finding


def _is_whole(site: Site4, lease: Lease) -> bool:
    """dnsmasq's other files are seen only through the main one."""
    if lease.server.program == "dhcpd":
        return True
    is_main = any(posixpath.basename(each.file) == "dnsmasq.conf" for each in leases.dnsmasq_dhcp(site))
    return is_main and not any(each.options.unread for each in leases.dnsmasq_configs(site))


def _range(site: Site4, lease: Lease) -> Iterator[Finding]:
    parts = leases.dnsmasq_dhcp(site)
    ranges, address = [each for part in parts for each in part.leasing], lease.reservation.address
    if lease.server.program != "dnsmasq" or any(each.shares_networks or each.is_proxy for each in parts):
        return
    if serving := [each for each in ranges if overlaps(each.subnet, address) or overlaps(lease.link, each.first)]:
        yield passed("dnsmasq has a range on the subnet of these nodes.", [serving[0].location])
    elif lease.link or (ranges and all(each.subnet for each in ranges)):
        yield _flaw(
            "dnsmasq has no dhcp-range on the nodes' subnet, so it ignores their reservations. They get no address.",
            "Correct the range, or add dhcp-range=NETWORK,static,NETMASK for that subnet. If another file has it, "
            "give the main dnsmasq.conf.",
            [*(each.location for each in ranges), lease.reservation.location],
            is_certain=_is_whole(site, lease),
        )


def _booting(_site: Site4, lease: Lease) -> Iterator[Finding]:
    options = lease.of_kind(BOOTING)
    if options and not any(each.values for each in options) and not options[0].is_conditional:
        message = "dhcpd is set to deny these nodes a lease, so they get no address."
        yield fail(message, "Delete the statement, or add `allow booting;` to each node's host.", [options[0].location])


def _gateway(site: Site4, lease: Lease) -> Iterator[Finding]:
    options, networks = lease.of_kind(ROUTER), lease.networks
    values = [value for each in options for value in each.values]
    if not networks or not values or not all(map(is_address, values)):
        return
    if near := [e for e in options if any(v == _ITS_OWN or overlaps(n, v) for v in e.values for n in networks)]:
        yield passed("DHCP names a gateway in the subnet of these nodes.", [near[0].location])
    elif not options[0].is_conditional:
        yield _flaw(
            f"DHCP names the gateway {values[0]}, which is outside the nodes' subnet. They reach no other network.",
            "Name the router's address in that subnet.",
            [options[0].location],
            is_certain=_is_whole(site, lease) and not lease.server.shares_networks,
        )


def _name_server(site: Site4, lease: Lease) -> Iterator[Finding]:
    options = lease.of_kind(NAME_SERVER)
    if naming_one := [each for each in options if each.values]:
        if not naming_one[0].is_conditional:
            yield passed("DHCP gives these nodes a name server.", [naming_one[0].location])
        return
    seen = [each.location for each in options if not each.is_conditional]
    if lease.server.program == "dnsmasq":  # it names itself, unless it serves no DNS
        ports = [config.options.get("port") for config in leases.dnsmasq_configs(site)]
        seen += [port.location for port in ports if port and port.value == "0" and len(ports) == 1]
        is_lacking, fix = bool(seen), "Add dhcp-option=option:dns-server,ADDRESS."
    else:  # a file of hosts alone is part of another
        is_lacking, fix = bool(lease.subnet), "Add `option domain-name-servers ADDRESS;` to their subnet."
    if is_lacking and not any(map(kernel_args.nameservers, site.boot_entries)):
        yield _flaw(
            'DHCP gives these nodes no name server, and no boot entry has nameserver=. They loop on "lookup api-int".',
            f"{fix} If they get one in another way, such as from an ISO image, skip boot.lease.",
            seen or [lease.reservation.location],
            is_certain=bool(site.boot_entries) and not site.options.nameservers and _is_whole(site, lease),
        )


def _boot_file(site: Site4, lease: Lease) -> Iterator[Finding]:
    if not lease.subnet or not (entries := netboot.network_menus(site)):
        return
    if named := [each for each in lease.of_kind(FILE) if each.values]:
        yield passed("DHCP names a boot file for these nodes.", [named[0].location])
    elif not any(each.boot_files for each in site.files.dhcp if each is not lease.server) and not _has_proxy(site):
        line = 'filename "LOADER";' if lease.server.program == "dhcpd" else "dhcp-boot=LOADER"
        yield _flaw(
            "Menus for a network boot are given, but DHCP names no boot file for these nodes. "
            "Unless a proxyDHCP server does, they do not boot from the network.",
            f"Add `{line}`, with a loader such as pxelinux.0. If another server names it, give its configuration too.",
            [entries[0].location, lease.reservation.location],
            is_certain=False,
        )


def _has_proxy(site: Site4) -> bool:
    is_listed = site.helper and "ss" in site.network.survey
    return bool(site.helper and is_listed and any(e.port == _PROXY_DHCP_PORT for e in site.helper.survey.listeners))


@check("boot.lease", SITE4, applies=lambda site: site.files.dhcp and has_own_nodes(site))
def lease(site: Site4) -> Iterator[Finding]:
    """DHCP serves each reserved node, with a name server, no gateway outside its subnet, and for PXE a boot file."""
    if not leases.leases(site):
        return
    if any(problem.partial for server in site.files.dhcp for problem in server.problems):
        raise MissingEvidence("The DHCP configuration could not be read in full.", "boot.file")
    for each in leases.leases(site):
        rules: list[Callable[[Site4, Lease], Iterator[Finding]]] = [_range, _booting, _boot_file]
        if not naming.static_entries(site, each.node):  # else the lease serves only the firmware
            rules += [_gateway, _name_server]
        for finding in (finding for rule in rules for finding in rule(site, each)):
            yield finding if finding.status == "pass" else replace(finding, hosts=(str(each.node),))
