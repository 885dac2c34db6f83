"""Install methods and cluster shapes, and what each needs from the site. Source: the installer's platforms."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from ...knowledge.install_config import CLOUD_PLATFORMS, VIP_PLATFORMS
from ...knowledge.site4 import API, API_INT, APPS
from . import install_config
from .inputs import SiteInputs
from .nodes import Nodes


@dataclass(frozen=True)
class Topology:
    """The defaults are those of user-provisioned infrastructure."""

    needs_bootstrap: bool = True
    # Who provides it. With "none" the endpoints point at a node.
    load_balancer: Literal["admin", "installer", "none"] = "admin"
    # Who makes the records. With "vips" the admin makes api and *.apps, and the cluster resolves the rest.
    dns: Literal["admin", "vips", "installer"] = "admin"
    is_single_node: bool = False
    bootstraps_in_place: bool = False  # the install's own files say that the single node needs no bootstrap machine
    router_replicas: int = 2
    enforces_machine_network: bool = False  # every node must have an address in machineNetwork
    is_private: bool = False  # the installer's records are in a private zone

    @property
    def needs_load_balancer(self) -> bool:
        return self.load_balancer == "admin"

    @property
    def needs_dns(self) -> bool:
        """The admin makes at least some of the records."""
        return self.dns != "installer"

    @property
    def needs_node_records(self) -> bool:
        """The admin also makes those of the nodes, and api-int."""
        return self.dns == "admin"

    @property
    def uses_vips(self) -> bool:
        return self.dns == "vips"

    @property
    def endpoints(self) -> tuple[str, ...]:
        """Those that the site's DNS must resolve."""
        return (API, APPS) if self.uses_vips else (API, API_INT, APPS)


def _setting(site: SiteInputs, path: str) -> object:
    return site.known_config.get(path) if site.known_config else None


def _platform(site: SiteInputs) -> str:
    return install_config.platform(site.known_config) if site.known_config else ""


def _has_vips(site: SiteInputs, _nodes: Nodes) -> bool:
    is_set = bool(site.known_config and install_config.vips(site.known_config, "api"))
    return _platform(site) == "openstack" or (_platform(site) in VIP_PLATFORMS and is_set)


def _balances_itself(site: SiteInputs, nodes: Nodes) -> bool:
    return _has_vips(site, nodes) and _setting(site, f"platform.{_platform(site)}.loadBalancer.type") != "UserManaged"


def _is_single_node(site: SiteInputs, nodes: Nodes) -> bool:
    """One master that bootstraps itself."""
    return nodes.master_count == 1 and bool(_setting(site, "bootstrapInPlace") or not nodes.with_role("bootstrap"))


def _bootstraps_in_place(site: SiteInputs, nodes: Nodes) -> bool:
    return _is_single_node(site, nodes) and bool(_setting(site, "bootstrapInPlace") or site.directory.is_for_agent)


def _has_no_load_balancer(site: SiteInputs, nodes: Nodes) -> bool:
    return _is_single_node(site, nodes) and not (site.options.lb_config or site.options.lb_addresses)


# How to recognise a shape, and the fields of Topology that it sets. Every row that matches applies; a later one wins.
SHAPES: list[tuple[Callable[[SiteInputs, Nodes], bool], dict[str, Any]]] = [
    (lambda site, _: site.directory.is_for_agent, {"needs_bootstrap": False, "enforces_machine_network": True}),
    (_is_single_node, {"needs_bootstrap": False, "is_single_node": True}),
    (_bootstraps_in_place, {"bootstraps_in_place": True}),
    (lambda _, nodes: nodes.master_count == 1, {"router_replicas": 1}),
    (_has_no_load_balancer, {"load_balancer": "none"}),
    (_has_vips, {"dns": "vips"}),
    (_balances_itself, {"load_balancer": "installer"}),
    (
        lambda site, _: _platform(site) in (*CLOUD_PLATFORMS, "libvirt"),
        {"load_balancer": "installer", "dns": "installer", "enforces_machine_network": True},
    ),
    (lambda site, _: _setting(site, "publish") == "Internal", {"is_private": True}),
]


def topology_of(site: SiteInputs, nodes: Nodes) -> Topology:
    topology = Topology()
    for matches, changes in SHAPES:
        if matches(site, nodes):
            topology = replace(topology, **changes)
    return topology
