"""The addresses that machines get from ip= and from DHCP."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ....evidence.site_options import Node
from ....knowledge.site4 import JOINING_ROLES, role_in_name
from ....model.derived import grouped
from ....model.names import short
from ....model.openshift4 import install_config
from ....model.openshift4.boot import naming
from ....model.openshift4.boot.kernel_args import (
    ignition_source,
    is_complete,
    kernel_ips,
    nameservers,
    role_of_file,
    static_ip,
)
from ....model.openshift4.site import Site4
from ....readers.addresses import canonical_ip, is_address, overlaps, parse_address
from ....readers.boot.dhcp import Dhcp, Reservation
from ....readers.boot.kernel_ip import FORM, read_kernel_ip
from ....readers.boot.menu import BootEntry
from ....wording import listing
from ...api import SITE4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, unknown, warn
from ..addresses import may_share_address
from ..dns.nodes import needs_node_names
from ..shared import node_lines
from .entries import entry_line, has_entries, over_entries, place, unresolved

_VERSION = re.compile(r"\d+(?:\.\d+)+|x86_64|x64")
_MOST_COMPARED = 20  # of the machines at one address
_NO_NETWORK = "The machine boots without a network and cannot fetch its Ignition file."


@check("boot.ip", SITE4, over=over_entries, applies=has_entries)
def ip_argument(site: Site4, entry: BootEntry) -> Iterator[Finding]:
    """Each ip= argument is valid, and a static one has a name server and a gateway in its own subnet."""
    for text in entry.values("ip"):
        seen = entry_line(entry, f"ip={text}")
        if "$" in text:
            yield unresolved(site, entry, "the ip= argument", "ip", seen=seen)
            continue
        try:
            ip = read_kernel_ip(text)
        except ValueError as error:
            yield fail(f"An ip= argument is invalid: {error}. {_NO_NETWORK}", f"Use {FORM}.", seen)
            continue
        if ip.gateway and not overlaps(ip.network, ip.gateway) and not ip.gateway.lower().startswith("fe80"):
            message = f"The gateway {ip.gateway} in ip= is outside the machine's subnet, so there is no default route."
            yield fail(message, "Correct the gateway or the netmask.", seen)
        elif ip.address and canonical_ip(ip.address) == canonical_ip(ip.gateway):
            yield fail("The gateway in ip= is the machine's own address.", f"Use {FORM}.", seen)
        yield passed("Each ip= argument is valid.", seen)
        if ip.gateway:
            yield passed("Each gateway is in its machine's subnet.", seen)
    ips = kernel_ips(entry)
    url = ignition_source(entry)
    is_open = (
        entry.embeds_network or not is_complete(entry) or (entry.is_scripted and "$" in "".join(entry.values("ip")))
    )
    if ips and all(ip.address for ip in ips) and not nameservers(entry) and url and not is_open:
        yield fail_or_warn(
            'A boot entry has a static address but no name server. Its machine fails with "lookup api-int".',
            "Add nameserver=ADDRESS.",
            [entry.location],
            fatal=len(ips) == len(entry.values("ip")) and role_of_file(url) != "",
        )


def _machine(entry: BootEntry) -> tuple[str, str, str]:
    """Two entries may be for one machine, such as one for BIOS and one for UEFI."""
    role = role_in_name(entry.label)
    numbers = re.findall(r"\d+", _VERSION.sub("", entry.label)) if role in JOINING_ROLES else []
    return (role or role_of_file(ignition_source(entry)), "-".join(numbers), static_ip(entry).hostname)


def _may_be_one_machine(entry: BootEntry, other: BootEntry) -> bool:
    """A script and a menu, or two steps of a script, name one machine in their own ways."""
    if not (entry.is_scripted or other.is_scripted):
        return False
    is_same_kind = (entry.loader, entry.location.file) == (other.loader, other.location.file)
    (role, numbers, name), (other_role, other_numbers, other_name) = _machine(entry), _machine(other)
    pairs = [(role, other_role), (short(name), short(other_name)), *[(numbers, other_numbers)] * is_same_kind]
    return all(one == another or not (one and another) for one, another in pairs)


def _shown(entry: BootEntry) -> str:
    if not entry.is_scripted:
        return entry.label
    return entry.label or static_ip(entry).hostname or f"at line {entry.location.line}"


@check("boot.duplicate", SITE4, applies=lambda site: has_entries(site) and site.static_entries)
def duplicate(site: Site4) -> Iterator[Finding]:
    """No two machines' boot entries have the same static address or host name."""
    by_address: dict[str, dict[tuple[str, str, str], BootEntry]] = {}
    by_name: dict[str, dict[str, BootEntry]] = {}
    for entry, ip in site.static_entries:
        if ignition_source(entry):
            machines = by_address.setdefault(canonical_ip(ip.address), {})
            if not any(_may_be_one_machine(entry, other) for other in islice(machines.values(), _MOST_COMPARED)):
                machines[_machine(entry)] = entry
            by_name.setdefault(ip.hostname, {})[canonical_ip(ip.address)] = entry
    for address, machines in by_address.items():
        if len(machines) > 1:
            yield fail_or_warn(
                f"The boot entries {listing(map(_shown, machines.values()))} all have the address {address}.",
                "Give each machine its own address.",
                [entry.location for entry in machines.values()],
                fatal=not may_share_address([role for role, _, _ in machines]),
            )
    for name, entries in by_name.items():
        if name and len(entries) > 1:
            message = f"The machines at {listing(entries)} all get the host name {name}, and register as one node."
            yield fail(message, "Give each machine its own host name.", [entry.location for entry in entries.values()])
    for entry in site.boot_entries:
        if entry.is_scripted and entry.values("ip") and not kernel_ips(entry) and "$" in "".join(entry.values("ip")):
            yield unresolved(site, entry, "the address", "ip")
    compared = [(address, entry) for address, machines in by_address.items() for entry in machines.values()]
    claim = "No two machines' boot entries have the same static address or host name."
    yield passed(claim, [line for address, entry in compared for line in entry_line(entry, address)])


def _has_two_sources(site: Site4) -> bool:
    if site.options.nodes and site.nodes.of_agent:
        return True
    return bool(site.static_entries or site.files.dhcp) and needs_node_names(site)


@check("boot.address", SITE4, applies=_has_two_sources)
def address(site: Site4) -> Iterator[Finding]:
    """The address that ip=, NMState or DHCP gives a node matches its address in DNS and in the node list."""
    wrong: dict[str, str] = {}
    locations: list[Line] = []
    for node in site.nodes:
        known = [*site.dns.addresses_of(node.name), *([] if node.is_login_address else site.nodes.addresses(node))]
        given = [each for each in naming.assignments(site, node) if each.address]
        comparable = [a for a in known if any((":" in a) == (":" in each.address) for each in given)]
        others = [a for a in comparable if a not in {each.address for each in given}]
        if comparable and (entry := naming.hiding_entry(site, node)):
            yield _not_shown(node, entry)
        elif others and (len(others) == len(comparable) or node.address in others):
            wrong[str(node)] = (
                f"{node} will boot with {listing(each.address for each in given)}, but DNS or the node list has "
                f"{listing(others)}."
            )
            locations += [*(each.location for each in given), *node.locations[:1]]
        elif comparable and _has_second_source(site, node, given):
            claim = "The nodes that were examined boot with the address that DNS or the node list has for them."
            yield passed(claim, [each.location for each in given])
    if wrong:
        first, *more = wrong
        message = wrong[first] + f" The same applies to {listing(more)}." * bool(more)
        yield fail(message, "Correct the address that is wrong.", locations, hosts=wrong)


def _not_shown(node: Node, entry: BootEntry) -> Finding:
    message = f"{place(entry)}: the addresses of these nodes were not checked, because this command may set them."
    return replace(unknown(message, evidence=[entry.location]), hosts=(str(node),))


def _has_second_source(site: Site4, node: Node, given: list[naming.Assignment]) -> bool:
    """A node may be known only from the same line that gives it its address."""
    return bool(site.dns.addresses_of(node.name) or set(node.locations) - {each.location for each in given})


def _serves_leases(site: Site4) -> bool:
    """dnsmasq may only serve TFTP, or add boot files to another server's leases."""
    return any(each.reservations or each.ranges or each.subnets for each in site.files.dhcp)


@check("boot.dhcp", SITE4, applies=_serves_leases)
def dhcp(site: Site4) -> Iterator[Finding]:
    """DHCP has one valid reservation for each node that has no static address."""
    for server in site.files.dhcp:
        yield from _conflicts(server)
        # A known host without a fixed address gets its lease from a pool that denies unknown clients.
        has_dynamic_host = any(each.mac and not each.address for each in server.reservations)
        pools = server.ranges + server.closed_ranges * has_dynamic_host
        for reservation in server.reservations:
            yield from _reservation(site, server, reservation, pools)
    if not needs_node_names(site):
        return
    require_dhcp(site)
    hidden = {node: naming.hiding_entry(site, node) for node in site.nodes if not naming.assignments(site, node)}
    yield from (_not_shown(node, entry) for node, entry in hidden.items() if entry)
    if unserved := [node for node, entry in hidden.items() if not entry]:
        uses_reservations = any(naming.reservations(site, node) for node in site.nodes)  # or it is typed in at boot
        has_pool = any(server.ranges for server in site.files.dhcp)
        yield fail_or_warn(
            f"DHCP has no reservation for {listing(unserved)}, and no boot entry gives a static address. "
            f"The node gets {'an address that DNS and the load balancer do not know' if has_pool else 'no address'}.",
            "Add a reservation with its MAC address, IP address and host name.",
            node_lines(unserved),
            fatal=uses_reservations and _is_needed(site, unserved),
            hosts=map(str, unserved),
        )
    offered = [each.location for node in site.nodes for each in naming.assignments(site, node)]
    yield passed("Each node has a reservation or a static address.", offered)


def require_dhcp(site: Site4) -> None:
    if any(problem.partial for server in site.files.dhcp for problem in server.problems):
        raise MissingEvidence("The DHCP configuration could not be read completely.", "boot.file")


def _is_needed(site: Site4, unserved: list[Node]) -> bool:
    """The install completes without a worker that is known only from the files, if enough others come up."""
    if site.nodes.are_listed or any(node.role != "worker" for node in unserved):
        return True
    wanted = max(1, install_config.worker_count(site.known_config) if site.known_config else 0)
    served = len(site.nodes.with_role("worker")) - len(unserved)
    return served < wanted and any(map(site.nodes.is_sure_to_boot, unserved))


def _conflicts(server: Dhcp) -> Iterator[Finding]:
    for key, what in (("mac", "MAC address"), ("address", "address")):
        for value, group in grouped((getattr(each, key), each) for each in server.reservations).items():
            roles = [role_in_name(each.hostname or each.label) for each in group]
            names = {each.hostname or each.label for each in group}
            if value and len(names) > 1 and any(roles):
                yield fail_or_warn(
                    f"The DHCP reservations {listing(each.label for each in group)} have the same {what}, {value}.",
                    f"Give each machine its own {what}.",
                    [each.location for each in group],
                    fatal=not may_share_address(roles),
                )


def _reservation(site: Site4, server: Dhcp, reservation: Reservation, pools: list[list[str]]) -> Iterator[Finding]:
    text, location = reservation.address, [reservation.location]
    if not text or not (role_in_name(reservation.hostname or reservation.label) or site.nodes.at(text)):
        return
    if not is_address(text):
        if site.dns.is_unresolved(text):
            yield fail("A fixed-address does not resolve, so DHCP offers no lease.", "Use an IP address.", location)
    elif server.subnets and not any(overlaps(subnet, text) for subnet in server.subnets):
        message = f"A reserved address is outside the subnet {listing(server.subnets)}, so DHCP never offers it."
        yield fail(message, "Correct the address, or declare its subnet.", location)
    elif server.program == "dhcpd" and any(is_between(text, *ends) for ends in pools):  # dnsmasq keeps it free
        message = "A reserved address is inside a dynamic range, so dhcpd may lease it to another machine."
        yield warn(message, "Narrow the range, or put it in a pool with `deny unknown-clients;`.", location)
    else:
        yield passed("No two of the nodes' reservations conflict.", location)


def is_between(text: str, first: str, last: str) -> bool:
    numbers = [int(parse_address(each) or 0) for each in (first, text, last)]
    return numbers == sorted(numbers)
