"""The addresses that an install will take, and what the answers at them prove."""

from __future__ import annotations

from typing import NamedTuple

from ...evidence.network import AddressTest
from ...evidence.site_options import Node
from ...readers.addresses import canonical_ip, overlaps, parse_address
from ...readers.source import Line
from ..derived import once_per_site
from . import agent_hosts, install_config
from .site import Site4

# More could overflow the vantage host's neighbour table, which holds 1024 entries by default.
MOST_TESTED = 200
_VIP_NAMES = {"api": "the API VIP", "ingress": "the ingress VIP"}


class Claim(NamedTuple):
    address: str
    owner: str
    lines: list[Line]
    node: Node | None = None  # None for a VIP


def _vips(site: Site4) -> list[Claim]:
    """A user-managed load balancer must answer at them. OpenStack itself may answer for a port that nothing uses."""
    config, topology = site.known_config, site.topology
    if not config or not topology.uses_vips or topology.needs_load_balancer:
        return []
    if (platform := install_config.platform(config)) == "openstack":
        return []
    found = []
    for kind, name in _VIP_NAMES.items():
        for number, vip in enumerate(install_config.vips(config, kind)):
            key = f"platform.{platform}.{kind}VIP"
            found.append(Claim(canonical_ip(vip), name, config.location(f"{key}s.{number}") or config.location(key)))
    return found


def _nodes(site: Site4) -> list[Claim]:
    """Only for the agent's hosts. Elsewhere machines may well be up, and their MAC addresses are seldom known."""
    if site.has_cluster:
        nodes = list(site.nodes.of_agent.values()) if site.agent and site.agent.adds_nodes else []
    else:
        nodes = [*site.nodes, *_unlisted_rendezvous_host(site)] if site.directory.is_for_agent else []
    return [
        Claim(canonical_ip(address), str(node), node.locations[:1], node)
        for node in nodes
        if node not in site.booted.values()
        for address in site.nodes.addresses(node)
    ]


def _unlisted_rendezvous_host(site: Site4) -> list[Node]:
    """With DHCP, nothing may say which host gets that address."""
    meeting = agent_hosts.rendezvous(site)
    if not meeting or canonical_ip(meeting[0]) in site.nodes.all_addresses:
        return []
    macs = [mac for node in site.nodes for mac in macs_of(site, node)] if knows_every_mac(site) else []
    return [Node(role="master", address=meeting[0], label="the rendezvous host", locations=[meeting[1]], macs=macs)]


def _is_unicast(text: str) -> bool:
    if (address := parse_address(text)) is None:
        return False
    return not (address.is_loopback or address.is_multicast or address.is_unspecified or address.is_link_local)


@once_per_site
def claims(site: Site4) -> list[Claim]:
    """Once the cluster runs, only those of new nodes: the others are its own."""
    found = [*([] if site.has_cluster else _vips(site)), *_nodes(site)]
    return [claim for claim in found if _is_unicast(claim.address)]


def subnet_of(site: Site4, address: str) -> str:
    """Its machineNetwork, or else the vantage host's network that holds it. Empty if there is neither."""
    networks = [*site.machine_networks, *(each.cidr for each in site.helper_interfaces)]
    return next((cidr for cidr in networks if overlaps(cidr, address)), "")


def is_from_its_subnet(site: Site4, address: str, source: str) -> bool:
    """A route without a gateway does not show that, since a mask may be too wide."""
    return overlaps(subnet_of(site, address), source)


@once_per_site
def macs_of(site: Site4, node: Node) -> list[str]:
    host, addresses = site.nodes.agent_host(node), site.nodes.addresses(node)
    reserved = (each.mac for each in site.files.reservations if canonical_ip(each.address) in addresses)
    return list(dict.fromkeys(filter(None, node.macs or (agent_hosts.macs(host) if host else reserved))))


def unlisted_ports(site: Site4, node: Node) -> list[str]:
    """The ports of its bonds and bridges whose MAC addresses are not known. Any of them may lend its own."""
    host = site.nodes.agent_host(node)
    if not host:
        return []
    links = host.links
    known = {nic.name for nic in host.nics} | {link.name for link in links if link.mac or link.base or link.ports}
    ports = [*(str(port) for link in links for port in link.ports), *(link.name for link in links if link.controller)]
    return [port for port in dict.fromkeys(ports) if port not in known]


def knows_every_mac(site: Site4) -> bool:
    """Whether every machine of the install would be recognised by its MAC address."""
    known = [node for node in site.nodes if macs_of(site, node) and not unlisted_ports(site, node)]
    wanted = sum(agent_hosts.wanted_roles(site).values())
    return bool(wanted) and len(known) >= max(wanted, len(site.nodes))


def is_answer_for_all(site: Site4, test: AddressTest) -> bool:
    """Whether most of the control addresses got the same answer, as from proxy ARP or a firewall."""
    controls = [site.network.addresses[each] for each in test.controls if each in site.network.addresses]

    def is_same(other: AddressTest) -> bool:
        if test.macs:
            return other.macs == test.macs
        return set(test.open) <= set(other.open) if test.open else set(test.refused) <= set(other.refused)

    return 2 * sum(map(is_same, controls)) > len(controls)
