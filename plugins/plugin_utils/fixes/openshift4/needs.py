"""What a 4.x cluster needs of the network."""

from __future__ import annotations

from collections.abc import Iterator

from ...evidence.site_options import Node
from ...knowledge.network_requirements4 import BETWEEN_MACHINES, CONTROL_PLANE, EVERY_MACHINE
from ...knowledge.site4 import HEALTH_PATHS, MACHINE_CONFIG, SERVICES
from ...model.openshift4 import install_config
from ...model.openshift4.site import Site4
from ...readers.dns.records import is_under
from ..dns_files import reverse_zone
from ..network import Flow, Machine, NetworkNeeds, Pool, Record
from ..plan import Faults
from .records import Records, full_name

LB_CHECKS = tuple(
    f"lb.{name}"
    for name in (
        *("file", "listener", "bind", "passthrough", "proxy_protocol", "ends_tls", "unreachable", "not_forwarding"),
        *("control_plane_pool", "ingress_pool", "member", "health_check", "layer", "pool", "from_nodes"),
    )
)
_LABELS = {6443: "api", 22623: "machine-config", 443: "ingress-https", 80: "ingress-http"}
_ROUTERS, _LB = "router nodes", "load balancer"


def network_needs(site: Site4, faults: Faults) -> NetworkNeeds:
    def machines(nodes: list[Node]) -> list[Machine]:
        return [machine[node] for node in nodes if node.role != "bootstrap" or not site.directory.was_installed]

    machine = {
        node: Machine(
            full_name(site, node) or str(node), "".join(site.nodes.addresses(node)[:1]), node.role == "bootstrap"
        )
        for node in site.nodes
    }
    needs = NetworkNeeds(list(dict.fromkeys(Records(site, faults))))
    needs.zones = _new_zones(site, needs.records)
    needs.groups = {
        EVERY_MACHINE: machines(list(site.nodes)),
        CONTROL_PLANE: machines(site.nodes.with_role("bootstrap", "master")),
    }
    needs.flows = [Flow(*flow) for flow in BETWEEN_MACHINES]
    if site.topology.needs_load_balancer and site.nodes.with_role("master"):
        needs.groups[_ROUTERS] = machines(_router_nodes(site))
        needs.pools = [
            Pool(
                _LABELS[service.port],
                service.port,
                service.name,
                needs.groups[CONTROL_PLANE if service.is_control_plane else _ROUTERS],
                HEALTH_PATHS[service.port][0] if service.is_control_plane and service != MACHINE_CONFIG else "",
                keeps_clients=not service.is_control_plane,
            )
            for service in SERVICES
        ]
        needs.pool_gaps = list(_pool_gaps(site))
        is_unseen = not site.files.load_balancers and faults.left_open("lb.control_plane_pool")
        needs.wants_lb = is_unseen or bool(faults.among(LB_CHECKS))
        for service in SERVICES:
            port = f"{service.port}/tcp"
            clients = EVERY_MACHINE if service == MACHINE_CONFIG else f"{EVERY_MACHINE}, the installer's host, users"
            needs.flows += [
                Flow(clients, _LB, port, service.name),
                Flow(_LB, CONTROL_PLANE if service.is_control_plane else _ROUTERS, port, service.name),
            ]
    return needs


def _router_nodes(site: Site4) -> list[Node]:
    workers = site.nodes.with_role("worker")
    has_no_workers = site.known_config and install_config.worker_count(site.known_config) == 0
    masters_route = has_no_workers if site.nodes.masters_schedulable is None else site.nodes.masters_schedulable
    return workers + (site.nodes.with_role("master") if masters_route or not workers else [])


def _pool_gaps(site: Site4) -> Iterator[str]:
    needs_none = site.directory.was_installed or not site.topology.needs_bootstrap
    if not site.nodes.with_role("bootstrap") and not needs_none:
        yield "No bootstrap machine is known. Add it to the pools for 6443 and 22623."
    if len(masters := site.nodes.with_role("master")) < site.nodes.master_count:
        yield f"Only {len(masters)} of {site.nodes.master_count} masters are known. Add the others."
    if not site.nodes.with_role("worker") and site.nodes.masters_schedulable is False:
        yield "No worker is known. Put the workers into the pools for 443 and 80, in place of the masters."


def _new_zones(site: Site4, records: list[Record]) -> list[str]:
    """Where no record exists yet, the zones may not either."""
    if not records or any(record.state in ("in place", "wrong") for record in records):
        return []
    zones = [site.domain, *(reverse_zone(record.name) for record in records if record.type == "PTR")]
    existing = [zone for source in site.files.dns for zone in source.zones if zone]
    return [zone for zone in dict.fromkeys(zones) if not any(is_under(zone, each) for each in existing)]
