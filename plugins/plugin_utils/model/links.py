"""The links between nodes whose latency, loss and MTU are measured, in either generation."""

from __future__ import annotations

from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from ..knowledge.links import CONTROL_PLANE, VXLAN_OVERHEAD, VXLAN_PORT
from ..knowledge.releases import STATIC_PODS
from ..knowledge.site4 import JOINING_ROLES
from ..readers.source import Line
from .connectivity import echo_key
from .finding import MissingEvidence
from .host import Host, listeners_on
from .openshift3.addresses import likely_address
from .openshift3.site import Site3
from .openshift4 import booted
from .requirements import Port
from .sites import AnySite

SDN_MTU = "openshift_node_sdn_mtu"
_FAN_IN = 4
_LARGEST_PACKET = 65000


class Link(NamedTuple):
    source: Host
    target: Host

    @property
    def both_ways(self) -> tuple[Link, Link]:
        """Only the source sends large packets, and a path's MTU can differ by direction."""
        return self, Link(self.target, self.source)

    @property
    def is_control_plane(self) -> bool:
        return all(host.roles & CONTROL_PLANE for host in self)


class Measure(NamedTuple):
    trip: float  # the shortest, in seconds
    ahead: float  # the offset of the target's clock from the source's
    sent: int
    answered: int
    sizes: list[int]  # of the packets that got through
    is_whole: bool


class NeededMtu(NamedTuple):
    size: int
    reason: str
    location: list[Line]


def members(site: AnySite) -> list[Host]:
    return [host for host in site.subjects if host.roles & {*CONTROL_PLANE, "node", "worker"}]


def runs_etcd(site: AnySite, host: Host) -> bool:
    """A task that checks a single host always means that host."""
    has_own_hosts = isinstance(site, Site3) and site.with_role("etcd")
    return bool(site.single_host) or bool(host.roles & ({"etcd"} if has_own_hosts else {"master", "arbiter"}))


def carries_overlay(host: Host) -> bool:
    return bool(host.roles & {"node", *JOINING_ROLES})


def pairs(site: AnySite) -> list[Link]:
    """The whole control plane, and a tree over the other nodes. Each target comes before it is a source."""
    reached = [host for host in members(site) if host.reached]
    core = [host for host in reached if host.roles & CONTROL_PLANE]
    others = [host for host in reached if not host.roles & CONTROL_PLANE]
    tree = [host for host in core if carries_overlay(host)][:1] + others
    return [
        *(Link(later, earlier) for earlier, later in combinations(core, 2)),
        *(Link(host, tree[index // _FAN_IN]) for index, host in enumerate(tree[1:])),
    ]


def links(site: AnySite) -> list[Link]:
    """All that are measured."""
    return [link for pair in pairs(site) for link in pair.both_ways]


def address_of(site: AnySite, host: Host) -> str:
    return likely_address(site, host) if isinstance(site, Site3) else booted.address_of(site, host)


def interface_mtu(site: AnySite, host: Host) -> int:
    return host.system.mtu(host.facts.device_of(address_of(site, host)))


def overlay_port(site: AnySite, host: Host) -> Port:
    if isinstance(site, Site3):
        return Port(host.port("openshift_sdn_vxlan_port", VXLAN_PORT), "udp")
    return booted.overlay(site)[0]


def overlay_overhead(site: AnySite) -> int:
    if isinstance(site, Site3):  # other plugins may route without any
        return VXLAN_OVERHEAD if site.first_master.flag("openshift_use_openshift_sdn", True) else 0
    return booted.overlay(site)[1]


def needed_mtu(site: AnySite, host: Host) -> NeededMtu:
    """The size of the packets that the overlay will send."""
    if isinstance(site, Site3):
        # From 3.10 on, every node's configuration is written on the first master.
        decisive = site.first_master if STATIC_PODS.covers_newest(site.release) else host
        stated, location = decisive.text(SDN_MTU), decisive.location(SDN_MTU)
        setters = [decisive]
    else:
        key, config = "networking.clusterNetworkMTU", site.known_config
        stated, location = (str(config.get(key) or ""), config.location(key)) if config else ("", [])
        setters = booted.reached_in(site, "master") or [host]
    if stated.isdecimal():
        overhead = overlay_overhead(site)
        return NeededMtu(int(stated) + overhead, f"its MTU is set to {stated} and it adds {overhead}", location)
    widest = max(setters, key=lambda each: interface_mtu(site, each))
    return NeededMtu(interface_mtu(site, widest), f"its MTU follows the interface of {widest.name}", [])


def largest_packet(site: AnySite, link: Link) -> int:
    """The largest that the cluster will send over the link and that both interfaces allow."""
    size = min(_LARGEST_PACKET, *(interface_mtu(site, host) for host in link))
    with suppress(MissingEvidence):
        return min(size, needed_mtu(site, link.source).size)
    return size


def measure(site: AnySite, link: Link) -> Measure:
    if site.check_mode:
        raise MissingEvidence("Check mode opens no listener, so the links were not measured.", status="skipped")
    port = overlay_port(site, link.target)
    link.target.require_connectivity()
    result = link.source.connectivity.result(echo_key(link.target.name))
    if "trip" not in result:
        if listeners_on(link.target, port):
            raise MissingEvidence(f"Port {port} is in use, so the link was not measured.", "ports.taken")
        if not result:
            raise MissingEvidence("The link was not measured in both directions.")
        raise MissingEvidence(
            f"No datagram came back from port {port}, so the link was not measured.", "firewall.blocked"
        )
    counts = result.get("sent", 0), result.get("answered", 0)
    return Measure(result["trip"], result["ahead"], *counts, result.get("sizes", []), bool(result.get("done")))
