"""The addresses that an install will take, and what the answers at them prove."""

from __future__ import annotations

from typing import NamedTuple

from ...evidence.network import AddressTest
from ...evidence.site_options import Node
from ...readers.addresses import canonical_ip, overlaps, parse_address
from ...readers.source import Line
from ..derived import once_per_site
from . import install_config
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
    """Only for an agent install. Elsewhere machines may well be up, and their MAC addresses are seldom known."""
    has_agent = site.agent if site.is_installed else site.directory.is_for_agent
    nodes = [node for node in site.nodes if node not in site.booted.values()] if has_agent else []
    return [
        Claim(canonical_ip(address), str(node), node.locations[:1], node)
        for node in nodes
        for address in site.nodes.addresses(node)
    ]


def _is_unicast(text: str) -> bool:
    if (address := parse_address(text)) is None:
        return False
    return not (address.is_loopback or address.is_multicast or address.is_unspecified or address.is_link_local)


@once_per_site
def claims(site: Site4) -> list[Claim]:
    """Once the cluster is installed, only those of the hosts in nodes-config.yaml are not yet its own."""
    found = _nodes(site) if site.is_installed else [] if site.has_cluster else [*_vips(site), *_nodes(site)]
    return [claim for claim in found if _is_unicast(claim.address)]


def subnet_of(site: Site4, address: str) -> str:
    """Its machineNetwork, or else the vantage host's network that holds it. Empty if there is neither."""
    networks = [*site.machine_networks, *(each.cidr for each in site.helper_interfaces)]
    return next((cidr for cidr in networks if overlaps(cidr, address)), "")


def is_from_its_subnet(site: Site4, address: str, source: str) -> bool:
    """A route without a gateway does not show that, since a mask may be too wide."""
    return overlaps(subnet_of(site, address), source)


def macs_of(site: Site4, node: Node) -> list[str]:
    addresses = site.nodes.addresses(node)
    reserved = [each.mac for each in site.files.reservations if each.mac and canonical_ip(each.address) in addresses]
    return list(dict.fromkeys(node.macs or reserved))


def is_answer_for_all(site: Site4, test: AddressTest) -> bool:
    """Whether most of the control addresses got the same answer, as from proxy ARP or a firewall."""
    controls = [site.network.addresses[each] for each in test.controls if each in site.network.addresses]

    def is_same(other: AddressTest) -> bool:
        if test.macs:
            return other.macs == test.macs
        return set(test.open) <= set(other.open) if test.open else set(test.refused) <= set(other.refused)

    return 2 * sum(map(is_same, controls)) > len(controls)
