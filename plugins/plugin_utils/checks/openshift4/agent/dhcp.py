"""The agent's hosts and the VIPs, compared with the DHCP server's dynamic ranges."""

from __future__ import annotations

from collections.abc import Iterator

from ....model.openshift4 import agent_hosts
from ....model.openshift4.site import Site4
from ....readers.addresses import canonical_ip, is_address, overlaps
from ....wording import listing
from ...api import SITE4, Finding, Line, check, passed, warn
from ..boot.addresses import is_between, require_dhcp
from .shared import NEVER_STARTS, hosts


def _ranges(site: Site4) -> list[tuple[str, str, Line]]:
    return [(a, b, Line(f"range {a} {b}", server.file)) for server in site.files.dhcp for a, b in server.ranges]


def _fixed_addresses(site: Site4) -> dict[str, Line]:
    fixed = {each.address: each.location for host in hosts(site) for each in agent_hosts.static_addresses(host)}
    fixed |= {vip: Line(f"VIP {vip}", site.config.file) for vip in agent_hosts.hosted_vips(site)}
    reserved = {canonical_ip(each.address) for each in site.files.reservations}
    return {address: line for address, line in fixed.items() if is_address(address) and address not in reserved}


def _without_lease(site: Site4) -> Iterator[Finding]:
    """Only where these files are known to serve the hosts' subnet. Without VIPs, boot.dhcp asks for reservations."""
    networks = site.machine_networks
    served = [each for server in site.files.dhcp for each in server.subnets if any(overlaps(each, n) for n in networks)]
    has_pool = any(overlaps(network, first) for first, _, _ in _ranges(site) for network in networks)
    waiting = [
        host
        for host in hosts(site)
        if agent_hosts.is_dynamic(host, 4)
        and not (agent_hosts.static_addresses(host) or agent_hosts.reservations(site, host))
    ]
    if served and waiting and not has_pool and not site.topology.needs_node_records:
        yield warn(
            f"DHCP has no dynamic range in {listing(served)}, and no reservation for this host's MAC addresses. "
            f"It gets no address. {NEVER_STARTS}",
            "Add a reservation with its MAC address.",
            [nic.location for host in waiting for nic in host.nics[:1]],
            hosts=map(str, waiting),
        )


@check("agent.dhcp", SITE4, applies=lambda site: site.agent and site.files.dhcp)
def dhcp(site: Site4) -> Iterator[Finding]:
    """No VIP or static address is in a dynamic range of DHCP, and each host that uses DHCP can get a lease."""
    fixed = _fixed_addresses(site)
    for first, last, line in _ranges(site):
        if inside := [address for address in fixed if is_between(address, first, last)]:
            yield warn(
                f"The dynamic range {first} to {last} contains {listing(inside)}, which the cluster uses without "
                "DHCP. Another machine may get such an address.",
                "Narrow the range, or choose addresses outside it.",
                [line, *(fixed[address] for address in inside)],
            )
    require_dhcp(site)
    yield from _without_lease(site)
    lines = [*(line for _, _, line in _ranges(site)), *fixed.values()] if fixed and _ranges(site) else []
    yield passed("No VIP or static address is in a dynamic range of DHCP.", lines)
