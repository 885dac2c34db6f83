"""The hosts of an agent-based install as nodes: the role and the addresses that each will have."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from ...evidence.site_options import Node
from ...knowledge.agent_config import HOST_ROLES
from ...knowledge.site4 import role_in_name
from ...readers.addresses import canonical_ip, ip_version, is_address, overlaps
from ...readers.boot.dhcp import Reservation
from ...readers.installer.agent_config import AgentHost
from ...readers.installer.nmstate import FAMILIES, Link, StaticAddress
from ...readers.source import Line
from ..derived import Index
from ..names import short
from . import install_config
from .inputs import SiteInputs


def links(host: AgentHost) -> list[Link]:
    """Those that will be up. A port of a bond or a bridge has no addresses of its own."""
    ports = {port.value for link in host.links for port in link.ports}
    return [link for link in host.links if link.is_up and link.name not in ports and not link.controller]


def default_route_links(host: AgentHost) -> set[str]:
    return {str(route.link) for route in host.routes if route.is_default}


def static_addresses(host: AgentHost) -> list[StaticAddress]:
    return [each for link in links(host) for each in link.addresses]


def unused_nics(host: AgentHost) -> list[str]:
    """Listed with a MAC address, and not named in NMState. NetworkManager tries DHCP on them."""
    named = {str(each) for link in host.links for each in (link.name, link.base, *link.ports)}
    macs = {link.mac.value for link in host.links if link.mac and link.is_matched_by_hardware}
    return [nic.name for nic in host.nics if nic.name not in named and nic.mac not in macs]


def is_dynamic(host: AgentHost, family: int) -> bool:
    return not host.network or any(family in link.dynamic for link in links(host))


def may_lease(host: AgentHost, family: int) -> bool:
    """If NMState has no default route, it may be only for a side network, and a spare interface be the main one."""
    has_route = any(route.is_default for route in host.routes)
    return is_dynamic(host, family) or (bool(unused_nics(host)) and not has_route)


def macs(host: AgentHost) -> list[str]:
    own = (link.mac.value for link in host.links if link.mac)
    return list(dict.fromkeys((*(nic.mac for nic in host.nics), *own)))


def reservations(site: SiteInputs, host: AgentHost) -> list[Reservation]:
    found = (each for mac in macs(host) for each in site.files.reservations_with(mac))
    return [each for each in found if may_lease(host, ip_version(each.address))]


def own_addresses(site: SiteInputs, host: AgentHost) -> list[tuple[str, Line]]:
    """Static or reserved, each with its line. Those on the link of a default route come first."""
    routed = default_route_links(host)
    ordered = sorted(links(host), key=lambda link: link.name not in routed)
    static = [(each.address, each.location) for link in ordered for each in link.addresses]
    leased = [(canonical_ip(r.address), r.location) for r in reservations(site, host) if is_address(r.address)]
    return [*static, *leased]


def node_addresses(site: SiteInputs, host: AgentHost) -> list[tuple[str, Line]]:
    """The one in each of the cluster's families by which the others know it. Storage networks do not count."""
    own, chosen = own_addresses(site, host), []
    for family in site.ip_versions or FAMILIES:
        candidates = [each for each in own if ip_version(each[0]) == family]
        inside = [each for each in candidates if any(overlaps(cidr, each[0]) for cidr in site.machine_networks)]
        is_leased = may_lease(host, family) and not reservations(site, host)
        chosen += (inside or ([] if is_leased else candidates))[:1]
    return chosen


def rendezvous(site: SiteInputs) -> tuple[str, Line] | None:
    """Without rendezvousIP, the installer takes the first static address of the control plane."""
    if not site.agent or site.agent.adds_nodes:
        return None
    if given := site.agent.rendezvous:
        return given.value, given.location
    hosts = sorted((host for host in site.agent.hosts if str(host.role) != "worker"), key=lambda host: not host.role)
    found = (each for host in hosts for link in host.links for each in link.addresses)
    return next(((each.address, each.location) for each in found), None)


def hosted_vips(site: SiteInputs) -> list[str]:
    """Those that the cluster's own nodes will have."""
    return [] if site.has_user_managed_lb else site.vips


def wanted_roles(site: SiteInputs) -> dict[str, int]:
    """Empty if install-config is not known, or the cluster is not being installed."""
    if not (config := site.known_config) or not site.agent or site.agent.adds_nodes:
        return {}
    counts = install_config.master_count, install_config.arbiter_count, install_config.worker_count
    return {role: count(config) for role, count in zip(HOST_ROLES, counts)}


def _roles(site: SiteInputs, hosts: list[AgentHost], hints: dict[AgentHost, str]) -> dict[AgentHost, str]:
    """A host without a role gets one that is still free: the hinted one, or else the first."""
    roles = {host: host.role.value for host in hosts if host.role}
    free = Counter(wanted_roles(site) or ({} if site.agent and site.agent.adds_nodes else {"master": 3}))
    free.subtract(roles.values())
    for is_last_round in (False, True):
        for host in (host for host in hints if host not in roles):
            choices = HOST_ROLES if is_last_round else (hints[host],)
            if role := next((each for each in choices if free[each] > 0), "worker" * is_last_round):
                roles[host] = role
                free[role] -= 1
    return roles


def _node(site: SiteInputs, host: AgentHost) -> Node:
    addresses = [address for address, _ in node_addresses(site, host)]
    leased = next((each.hostname for each in reservations(site, host) if each.hostname), "")
    name = str(host.hostname or leased).lower().rstrip(".")
    return Node(
        name,
        address="".join(addresses[:1]),
        label="" if name or addresses else str(host),
        locations=[host.location, *(line for _, line in node_addresses(site, host))],
        install_disk=host.disk,
        other_addresses=addresses[1:],
        macs=macs(host),
    )


class SameMachines:
    """Finds a node in another source. By name before address, since the address may be mistyped."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        self._index = Index(nodes, lambda node: filter(None, (short(node.name), node.label, node.address)))

    def find(self, node: Node) -> Node | None:
        return next(iter(self._index.find([short(node.name)]) or self._index.find([node.address])), None)


def as_nodes(site: SiteInputs, others: list[Node]) -> dict[AgentHost, Node]:
    """`others` are the nodes that the user listed or the site's files show. They fill what a host leaves open."""
    nodes = {host: _node(site, host) for host in (site.agent.hosts if site.agent else ())}
    meeting = (rendezvous(site) or ("",))[0]
    hints, same = {}, SameMachines(others)
    for host, node in nodes.items():
        other = same.find(node)
        if other:
            node.name, node.address = node.name or other.name, node.address or other.address
        if not node.address and meeting and sum(wanted_roles(site).values()) == len(nodes) == 1:
            node.address = meeting
        hints[host] = "master" if meeting and node.address == meeting else role_in_name(short(node.name))
        hints[host] = hints[host] or (other.role if other else "")
    first = sorted(nodes, key=lambda host: not meeting or nodes[host].address != meeting)
    for host, role in _roles(site, list(nodes), {host: hints[host] for host in first}).items():
        nodes[host].role = role
    return nodes


def first_nodes(site: SiteInputs) -> list[Node]:
    """Those that an installed cluster began with. Hosts without a role have filled the control plane first."""
    hosts = site.directory.agent_config.hosts if site.directory.agent_config else []
    nodes = [replace(_node(site, host), role=str(host.role or "")) for host in hosts]
    free = install_config.master_count(site.known_config) if site.known_config else 3
    free -= sum(node.role == "master" for node in nodes)
    for position, node in enumerate([node for node in nodes if not node.role]):
        node.role = role_in_name(short(node.name)) or ("master" if position < free else "worker")
    return nodes


def has_open_role(host: AgentHost) -> bool:
    return not host.role and not role_in_name(short(str(host.hostname or "")))


def with_unlisted(site: SiteInputs, listed: list[Node], found: list[Node]) -> list[Node]:
    """Hosts may boot without an entry, so the site's files fill the places that are free. None is for bootstrap."""
    free, same = Counter(wanted_roles(site)), SameMachines(listed)
    free.subtract(node.role for node in listed)
    others = [
        node
        for node in found
        if node.role != "bootstrap" and (not wanted_roles(site) or free[node.role] > 0) and not same.find(node)
    ]
    if not listed and not others and sum(wanted_roles(site).values()) == 1 and (meeting := rendezvous(site)):
        return [Node(role="master", address=meeting[0], locations=[meeting[1]])]
    return [*listed, *others]
