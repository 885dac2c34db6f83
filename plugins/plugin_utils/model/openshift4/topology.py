"""Install methods and cluster shapes, and what each needs from the site. Source: the installer's platforms."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from ...knowledge.install_config import CLOUD_PLATFORMS, VIP_PLATFORMS
from ...knowledge.site4 import API, API_INT, APPS, IN_PLACE_FILE, MACHINE_CONFIG, SERVICES, Service
from ...readers.addresses import is_address
from ..names import url_host
from . import install_config
from .boot.kernel_args import file_name
from .inputs import SiteInputs
from .nodes import Nodes


@dataclass(frozen=True)
class Topology:
    """The defaults are those of user-provisioned infrastructure."""

    needs_bootstrap: bool = True
    # Who provides it. With "none", api and *.apps point at a node.
    load_balancer: Literal["admin", "installer", "none"] = "admin"
    # Who creates the records. With "vips" the admin creates only api and *.apps.
    dns: Literal["admin", "vips", "installer"] = "admin"
    is_single_node: bool = False
    bootstraps_in_place: bool = False  # the install's own files say that the single node needs no bootstrap machine
    is_compact: bool = False  # there are no workers
    masters_run_routers: bool = False
    router_replicas: int = 2
    enforces_machine_network: bool = False  # every node must have an address in machineNetwork
    # The nodes answer api, api-int and *.apps themselves, so only clients outside the cluster need the records.
    resolves_endpoints: bool = False
    validates_dns: bool = False  # the install does not start while a name points at a host, or a wildcard matches
    needs_address_records: bool = True  # false where the install itself approves the nodes' certificates
    is_private: bool = False  # the installer's records are in a private zone
    serves_configs: bool = True  # a machine fetches its configuration from another one
    is_assumed: bool = False  # nothing shows whether a running cluster has a load balancer, VIPs or a single node

    @property
    def needs_load_balancer(self) -> bool:
        return self.load_balancer == "admin"

    @property
    def needs_dns(self) -> bool:
        """Whether the admin creates any DNS records."""
        return self.dns != "installer"

    @property
    def needs_node_records(self) -> bool:
        """Whether the admin also creates api-int and the nodes' records."""
        return self.dns == "admin"

    @property
    def uses_vips(self) -> bool:
        return self.dns == "vips"

    @property
    def endpoints(self) -> tuple[str, ...]:
        """The names that the site's DNS must resolve."""
        return (API, APPS) if self.uses_vips or self.resolves_endpoints else (API, API_INT, APPS)

    @property
    def services(self) -> tuple[Service, ...]:
        """Those that clients must reach, through the load balancer if there is one."""
        return tuple(each for each in SERVICES if self.serves_configs or each != MACHINE_CONFIG)


def _platform(site: SiteInputs) -> str:
    return install_config.platform(site.known_config) if site.known_config else ""


def _has_vips(site: SiteInputs, _nodes: Nodes) -> bool:
    is_set = bool(site.known_config and install_config.vips(site.known_config, "api"))
    return _platform(site) == "openstack" or (_platform(site) in VIP_PLATFORMS and is_set)


def _seems_to_have_vips(site: SiteInputs, nodes: Nodes) -> bool:
    """Of a running cluster without its install-config. With VIPs, worker.ign has an address and DNS no api-int."""
    if not site.is_installed or site.known_config or site.options.lb_config or site.options.lb_addresses:
        return False
    if hosts := [url_host(url) for each in site.directory.ignitions for url in each.server_urls]:
        return any(map(is_address, hosts))
    return bool(site.known_domain) and nodes.resolves(site.endpoint(API)) and not nodes.resolves(site.endpoint(API_INT))


def _is_assumed(site: SiteInputs, nodes: Nodes) -> bool:
    is_shown = site.known_config or site.options.lb_config or site.options.lb_addresses or nodes.all_masters[1:]
    return site.is_installed and not (is_shown or _seems_to_have_vips(site, nodes) or _is_single_node(site, nodes))


def _has_own_load_balancer(site: SiteInputs, nodes: Nodes) -> bool:
    return _has_vips(site, nodes) and not site.has_user_managed_lb


def _is_single_node(site: SiteInputs, nodes: Nodes) -> bool:
    """One master that bootstraps itself. Of a running cluster without its install-config, api shows it."""
    if site.is_installed and site.known_domain and not site.known_config and len(nodes.with_role("master")) == 1:
        return nodes.at(site.endpoint(API)) == nodes.with_role("master")
    return nodes.master_count == 1 and (_is_set_in_place(site) or not nodes.with_role("bootstrap"))


def _is_set_in_place(site: SiteInputs) -> bool:
    """`create ignition-configs` ignores the setting, and makes the files for a bootstrap machine."""
    names = {file_name(each.file) for each in site.directory.ignitions}
    return IN_PLACE_FILE in names or bool(site.setting("bootstrapInPlace") and "bootstrap.ign" not in names)


def _resolves_endpoints(site: SiteInputs, nodes: Nodes) -> bool:
    """By CoreDNS beside the VIPs, or by dnsmasq on a single node. assisted-service has no dnsmasq for OKD."""
    has_dnsmasq = _is_single_node(site, nodes) and not site.release.is_okd
    return site.directory.is_for_agent and (has_dnsmasq or _has_vips(site, nodes))


def _bootstraps_in_place(site: SiteInputs, nodes: Nodes) -> bool:
    return _is_single_node(site, nodes) and (_is_set_in_place(site) or site.directory.is_for_agent)


def _has_no_load_balancer(site: SiteInputs, nodes: Nodes) -> bool:
    return _is_single_node(site, nodes) and not (site.options.lb_config or site.options.lb_addresses)


def _is_compact(site: SiteInputs, nodes: Nodes) -> bool:
    is_stated = install_config.worker_count(site.known_config) == 0 if site.known_config else site.options.nodes
    return bool(is_stated) and not nodes.with_role("worker")


def _is_only_machine(site: SiteInputs, nodes: Nodes) -> bool:
    """A single node that no worker joins, and for which no bootstrap machine is prepared."""
    if site.is_installed or not _is_single_node(site, nodes) or nodes.with_role("worker"):
        return False
    has_bootstrap_file = any(file_name(each.file) == "bootstrap.ign" for each in site.directory.ignitions)
    return _bootstraps_in_place(site, nodes) or (_is_compact(site, nodes) and not has_bootstrap_file)


def _masters_run_routers(site: SiteInputs, nodes: Nodes) -> bool:
    """An install-config that leaves this undecided has no workers, so the installer sets mastersSchedulable."""
    return bool(site.known_config) if nodes.masters_schedulable is None else nodes.masters_schedulable


# How to recognise a shape, and the fields of Topology that it sets. Every row that matches applies; a later one wins.
SHAPES: list[tuple[Callable[[SiteInputs, Nodes], bool], dict[str, Any]]] = [
    (lambda site, _: site.directory.is_for_agent, {"needs_bootstrap": False, "enforces_machine_network": True}),
    (_is_single_node, {"needs_bootstrap": False, "is_single_node": True}),
    (_bootstraps_in_place, {"bootstraps_in_place": True, "needs_address_records": False}),
    (lambda site, _: site.directory.is_for_agent, {"validates_dns": True, "needs_address_records": False}),
    (_resolves_endpoints, {"resolves_endpoints": True}),
    (lambda _, nodes: nodes.master_count == 1, {"router_replicas": 1}),
    (_is_compact, {"is_compact": True}),
    (_is_only_machine, {"serves_configs": False}),
    (_masters_run_routers, {"masters_run_routers": True}),
    (_has_no_load_balancer, {"load_balancer": "none"}),
    (
        lambda site, _: site.is_installed,
        {"needs_bootstrap": False, "validates_dns": False, "needs_address_records": True},
    ),
    # A single node's dnsmasq does not serve a new worker.
    (lambda site, nodes: site.is_installed and not _has_vips(site, nodes), {"resolves_endpoints": False}),
    (lambda site, _: site.agent is not None, {"needs_address_records": False}),
    (_seems_to_have_vips, {"dns": "vips", "load_balancer": "installer"}),
    (_is_assumed, {"is_assumed": True}),
    (_has_vips, {"dns": "vips"}),
    (_has_own_load_balancer, {"load_balancer": "installer"}),
    (
        lambda site, _: _platform(site) in (*CLOUD_PLATFORMS, "libvirt"),
        {"load_balancer": "installer", "dns": "installer", "enforces_machine_network": True},
    ),
    (lambda site, _: site.setting("publish") == "Internal", {"is_private": True}),
]


def topology_of(site: SiteInputs, nodes: Nodes) -> Topology:
    topology = Topology()
    for matches, changes in SHAPES:
        if matches(site, nodes):
            topology = replace(topology, **changes)
    return topology
