"""The connections between hosts that the cluster will need."""

from __future__ import annotations

from typing import NamedTuple

from ...knowledge.ports import API
from ..derived import once_per_site
from ..host import Host
from ..mesh import FULL_MESH_NODES, sampled_clients
from ..requirements import Port
from .addresses import likely_address
from .ports import RequiredPort, required_ports
from .site import Site3


class Flow(NamedTuple):
    source: Host
    target: Host
    need: RequiredPort


def api_port(site: Site3) -> Port:
    return Port(site.first_master.port(API.port_variable, API.port))


def is_sampled(site: Site3) -> bool:
    return len(site.with_role("node")) > FULL_MESH_NODES


@once_per_site
def _reached_clients(site: Site3, roles: tuple[str, ...]) -> list[Host]:
    return [host for host in site.reached if required_ports(site)[host].roles.intersection(roles)]


@once_per_site
def flows(site: Site3) -> list[Flow]:
    """Between the hosts that were reached."""
    nodes = [node for node in site.with_role("node") if node.reached]
    sample = sampled_clients(nodes, lambda host: likely_address(site, host)) if is_sampled(site) else None
    found = []
    for target in site.reached:
        for need in required_ports(site)[target].known:
            clients = need.service.clients
            in_mesh = need.service.role == "node" and "node" in clients
            sources = _reached_clients(site, clients)
            if sample and in_mesh:
                sources = sorted(sample[target], key=lambda host: host.number)
            found += [Flow(source, target, need) for source in sources if source is not target]
    return found


@once_per_site
def lb_clients(site: Site3) -> list[Host]:
    """Hosts that reach the API by the cluster hostname. Many load balancers cannot send a master back to itself."""
    nodes = [node for node in site.with_role("node") if node.reached]
    return [node for node in nodes if "master" not in node.roles] or nodes
