"""A host's routes and name servers. The installer accepts NMState without them; assisted-service does not."""

from __future__ import annotations

from collections.abc import Iterator

from ....model.derived import once_per_site
from ....model.openshift4 import agent_hosts
from ....model.openshift4.site import Site4
from ....readers.addresses import ip_version, is_subnet_end, overlaps, parse_address
from ....readers.installer.agent_config import AgentHost
from ....readers.installer.nmstate import Link, NetworkState, Route
from ....wording import listing
from ...api import SITE4, Finding, check, fail, fail_or_warn, passed
from .shared import NEVER_STARTS, about, installs, whole_network, with_nmstate


def _unless_spare(host: AgentHost, what: str) -> str:
    unused = agent_hosts.unused_nics(host)
    return f" Only DHCP on {listing(unused, 'or')} could give it {what}." * bool(unused)


def _has_spare_lease(site: Site4, host: AgentHost) -> bool:
    """boot.lease checks what such a reservation gives."""
    spare = {nic.mac for nic in host.nics if nic.name in agent_hosts.unused_nics(host)}
    return any(each.mac in spare for each in agent_hosts.reservations(site, host))


def _is_on_link(network: NetworkState, link: Link, gateway: str) -> bool:
    """A route without a gateway puts its destination on the link. So does NetworkManager for a /32's gateway."""
    if any(each.prefix == {4: 32, 6: 128}[ip_version(gateway)] for each in link.addresses):
        return True
    direct = [each.destination for each in network.routes if not each.gateway and str(each.link) == link.name]
    subnets = [*(each.cidr for each in link.addresses), *direct]
    parsed = parse_address(gateway)
    return bool(parsed and parsed.version == 6 and parsed.is_link_local) or any(overlaps(s, gateway) for s in subnets)


def _route(site: Site4, host: AgentHost, network: NetworkState, route: Route) -> Iterator[Finding]:
    which = "the default route" if route.is_default else f"the route to {route.destination}"
    link, family = network.link(route.link), ip_version(route.destination)
    usable = {each.name: each for each in agent_hosts.links(host) if each.addresses or each.dynamic}
    gateway = route.gateway
    fitting = [name for name, each in usable.items() if gateway and _is_on_link(network, each, gateway.value)]
    use = f"Set next-hop-interface to {listing(fitting or usable, 'or') or 'the interface with the address'}."
    if not route.link or (link and not usable):  # agent.address reports a host without any address
        return
    if not link or link.name not in usable:
        state = "has no address" if link else "networkConfig does not define"
        message = f"{which.capitalize()} goes through {route.link}, which {state}. The route is not installed."
        yield fail(message, use, [route.link.location])
        return
    own = [each for each in link.addresses if ip_version(each.address) == family]
    if not gateway or family in link.dynamic:
        return
    if any(each.address == gateway.value for each in own):
        message = f"The gateway {gateway} of {which} is the host's own address."
        yield fail(message, "Use the router's address.", [gateway.location])
    elif any(is_subnet_end(f"{gateway}/{each.prefix}") and overlaps(each.cidr, gateway.value) for each in own):
        message = f"The gateway {gateway} of {which} is the first or the last address of its subnet."
        yield fail(message, "Use the router's address.", [gateway.location])
    elif gateway.value in agent_hosts.hosted_vips(site):
        message = f"The gateway {gateway} of {which} is also a VIP. The cluster would take the router's address."
        yield fail(message, "Choose a free address for the VIP, or correct the gateway.", [gateway.location])
    elif not _is_on_link(network, link, gateway.value):
        networks = [cidr for cidr in site.machine_networks if overlaps(cidr, gateway.value)]
        only_prefix_is_wrong = any(overlaps(cidr, each.address) for cidr in networks for each in own)
        subnets = listing(each.cidr for each in own) or f"no IPv{family} address"
        yield fail_or_warn(
            f"The gateway {gateway} of {which} is outside the subnet of {link.name}, which has {subnets}. "
            "Unless the router is on that link all the same, nothing answers there.",
            use if fitting else "Correct next-hop-address, or the interface's address or prefix-length.",
            [gateway.location, *(each.location for each in own)],
            fatal=route.is_default and not only_prefix_is_wrong,
        )


def _routes(site: Site4, host: AgentHost) -> Iterator[Finding]:
    network = whole_network(host)
    for each in network.routes:
        yield from _route(site, host, network, each)
    defaults = [each for each in network.routes if each.is_default and each.is_in_main_table and each.gateway]
    leasing = [link for link in agent_hosts.links(host) if link.dynamic_gateway]
    if not defaults and not leasing and not _has_spare_lease(site, host):
        yield fail_or_warn(
            "The host has no default route with a gateway, so it fails a validation, also in a disconnected network. "
            f"{NEVER_STARTS}{_unless_spare(host, 'one')}",
            "Under routes.config, add the destination 0.0.0.0/0 or ::/0 with next-hop-address and next-hop-interface, "
            "in the main table.",
            [network.location, *(each.location for each in network.routes)],
            fatal=not agent_hosts.unused_nics(host),
        )
    lines = [each.gateway.location for each in defaults if each.gateway]
    yield passed("Each static default route has a gateway on its link.", lines)
    yield passed("The other hosts ask DHCP for a default route.", [] if defaults else [x.location for x in leasing])


@check("agent.route", SITE4, each=with_nmstate)
def route(site: Site4, host: AgentHost) -> Iterator[Finding]:
    """Each host has a default route, and each route has an interface with an address and a gateway on that link."""
    yield from about(host, _routes(site, host))


@once_per_site
def _cluster_addresses(site: Site4) -> set[str]:
    """Of a cluster that does not run yet."""
    static = (each.address for host in with_nmstate(site) for each in agent_hosts.static_addresses(host))
    return {*static, *agent_hosts.hosted_vips(site)} if installs(site) else set()


@check("agent.name_server", SITE4, each=with_nmstate)
def name_server(site: Site4, host: AgentHost) -> Iterator[Finding]:
    """Each host has a name server, from NMState or DHCP, in an IP family in which it has an address."""
    network, links = whole_network(host), agent_hosts.links(host)
    families = {ip_version(each.address) for each in agent_hosts.static_addresses(host)}
    families.update(family for link in links for family in link.dynamic)
    reachable = [each for each in network.nameservers if ip_version(each.value) in families]
    usable = [each for each in reachable if each.value not in _cluster_addresses(site)]
    leasing = [link.location for link in links if link.dynamic_dns]
    if not usable and not leasing and families and not _has_spare_lease(site, host):
        lack = "only name servers in an IP family that it lacks" if network.nameservers else "no name server"
        if reachable:
            lack = "only name servers at the cluster's own addresses, where none runs before the install"
        yield fail_or_warn(
            f"The host has {lack}, so it cannot resolve the registry or the cluster's names. {NEVER_STARTS}"
            f"{_unless_spare(host, 'one')}",
            "Add the server's address under dns-resolver.config.server.",
            [each.location for each in network.nameservers] or [network.location],
            fatal=not agent_hosts.unused_nics(host),
            hosts=[str(host)],
        )
    yield passed(
        "Each host with NMState names a name server, or asks DHCP for one.", [x.location for x in usable] or leasing
    )
