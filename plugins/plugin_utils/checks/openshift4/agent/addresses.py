"""The static addresses in NMState. Those that the nodes are known by also pass through the address checks."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

from ....model.derived import grouped
from ....model.openshift4 import agent_hosts
from ....model.openshift4.site import Site4
from ....readers.addresses import ip_version, is_subnet_end, overlaps, parse_address, parse_network
from ....readers.installer.agent_config import AgentHost
from ....readers.installer.nmstate import FAMILIES, StaticAddress
from ....wording import listing
from ...api import SITE4, Finding, check, fail, fail_or_warn, passed, warn
from ..addresses import machine_networks
from .shared import NEVER_STARTS, about, installs, require_nmstate, whole_network, with_nmstate

_MOST_COMPARED = 200


def _routable(host: AgentHost) -> list[StaticAddress]:
    """Every machine may have the same link-local address, such as that of its BMC's USB link."""
    parsed = ((each, parse_address(each.address)) for each in agent_hosts.static_addresses(host))
    return [each for each, address in parsed if address and not (address.is_link_local or address.is_loopback)]


def _own_faults(site: Site4, host: AgentHost) -> Iterator[Finding]:
    network, links, own = whole_network(host), agent_hosts.links(host), _routable(host)
    if not own and not any(link.dynamic for link in links):
        yield fail_or_warn(
            f"The host has no address: no interface that is up has a static one or uses DHCP. {NEVER_STARTS}",
            "Give its interface the state up, and enabled: true with an address or dhcp: true.",
            [network.location],
            fatal=not agent_hosts.unused_nics(host),
        )
    for each in (each for each in own if is_subnet_end(each.cidr)):
        message = f"{each.cidr} is the first or the last address of its subnet, which no host may have."
        yield fail(message, "Correct the address or its prefix-length.", [each.location])
    families = site.ip_versions or FAMILIES
    placed = [(link, each) for link in links for each in link.addresses if each in own][:_MOST_COMPARED]
    for (link, one), (other_link, other) in combinations(placed, 2):
        if link is not other_link and ip_version(one.address) in families and overlaps(one.cidr, other.cidr):
            yield fail(
                f"{link.name} ({one.cidr}) and {other_link.name} ({other.cidr}) are in overlapping "
                f"subnets, which fails a validation. {NEVER_STARTS}",
                "Put the two interfaces in a bond, or in different subnets.",
                [one.location, other.location],
            )


def _against_machine_network(site: Site4, host: AgentHost) -> Iterator[Finding]:
    """Where the cluster runs the VIPs, each host must be in every machine network, with its exact prefix."""
    own = _routable(host)
    for network in machine_networks(site):
        family, wanted = ip_version(network.cidr), parse_network(network.cidr)
        inside = [each for each in own if overlaps(network.cidr, each.address)]
        lacks_family = own and not any(ip_version(each.address) == family for each in own)
        if lacks_family and not agent_hosts.is_dynamic(host, family):
            yield fail_or_warn(
                f"The host has no IPv{family} address, but must be in {network}. {NEVER_STARTS}",
                f"Enable ipv{family} on its interface, with an address in that network.",
                [own[0].location, *network.lines],
                fatal=not agent_hosts.unused_nics(host),
            )
        elif wanted and inside and site.topology.uses_vips and all(x.prefix != wanted.prefixlen for x in inside):
            yield warn(
                f"{host} has {inside[0].cidr}, whose prefix differs from that of {network}. The installation service "
                "groups hosts by their subnet, and does not count this one as connected to the others.",
                "Use the subnet's real prefix length in both places.",
                [inside[0].location, *network.lines],
            )


def _duplicates(site: Site4) -> Iterator[Finding]:
    owners = grouped((each.address, (host, each)) for host in with_nmstate(site) for each in _routable(host))
    for address, uses in owners.items():
        hosts = list(dict.fromkeys(host for host, _ in uses))
        if len(hosts) > 1 and len(site.nodes.at(address)) < 2:  # else address.duplicate reports it
            yield fail_or_warn(
                f"{listing(hosts)} have the same static address, {address}. Only one of them can use it.",
                "Give each host its own address.",
                [each.location for _, each in uses],
                fatal=any(overlaps(cidr, address) for cidr in site.machine_networks),
                hosts=map(str, hosts),
            )


def _gateways_on_hosts(site: Site4) -> Iterator[Finding]:
    routes = ((host, route) for host in with_nmstate(site) for route in host.routes)
    gateways = {route.gateway.value: (host, route.gateway) for host, route in routes if route.gateway}
    for host in with_nmstate(site):
        own = {str(route.gateway) for route in host.routes}
        for each in _routable(host):
            if each.address in gateways and each.address not in own:  # else agent.route reports it
                user, gateway = gateways[each.address]
                message = f"{host} has the address {each.address}, which is the gateway of {user}."
                yield fail(
                    message, "Correct the one that is wrong.", [each.location, gateway.location], hosts=[str(host)]
                )


@check("agent.address", SITE4, applies=with_nmstate)
def address(site: Site4) -> Iterator[Finding]:
    """Each host has its own usable address in each IP family that it needs, and no two links in one subnet."""
    yield from _duplicates(site)
    yield from _gateways_on_hosts(site)
    topology = site.topology
    is_strict = (
        installs(site)
        and site.has_machine_network
        and (topology.load_balancer == "installer" or topology.is_single_node)
    )
    for host in (host for host in with_nmstate(site) if host.network and host.network.is_complete):
        yield from about(host, _own_faults(site, host))
        yield from about(host, _against_machine_network(site, host)) if is_strict else ()
    require_nmstate(site)
    lines = [each.location for host in with_nmstate(site) for each in _routable(host)]
    yield passed("Each static address is usable, and no host has two interfaces in one subnet.", lines)
