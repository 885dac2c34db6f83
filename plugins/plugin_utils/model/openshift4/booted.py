"""Nodes booted into a temporary system, and the connections that the cluster will need between them."""

from __future__ import annotations

from contextlib import suppress
from typing import NamedTuple

from ...knowledge import releases4
from ...knowledge.links import GENEVE_OVERHEAD, GENEVE_PORT, VXLAN_OVERHEAD, VXLAN_PORT
from ...knowledge.node_ports4 import NODE_SERVICES, NodeService
from ...knowledge.site4 import API_ROLES, ROLES, SERVICES, Service
from ..derived import once_per_site
from ..finding import MissingEvidence
from ..host import Host, listeners_on
from ..mesh import FULL_MESH_NODES, sampled_clients
from ..requirements import Port
from . import install_config
from .site import Site4

_LB_CLIENTS_PER_ROLE = 3


class NodeFlow(NamedTuple):
    source: Host
    target: Host
    service: NodeService
    port: Port


def final_addresses(site: Site4, host: Host) -> list[str]:
    """The addresses that the installed node will have. Its ansible_host may be on a management network."""
    node = site.booted[host]
    return site.dns.addresses_of(node.name) if node.is_login_address else site.nodes.addresses(node)


def address_of(site: Site4, host: Host) -> str:
    own = [entry.address for entry in host.facts.global_addresses]
    default = [host.facts.default_interface.address] if host.facts.default_interface else []
    likely = (*final_addresses(site, host), site.booted[host].address, *default, *own)
    if found := next((address for address in likely if address in own), None):
        return found
    raise MissingEvidence("The node has no address.", "address.not_on_host")


def overlay(site: Site4) -> tuple[Port, int]:
    """The pod network's port, and the bytes that it adds to a packet."""
    stated = install_config.network_type(site.known_config) if site.known_config else ""
    is_ovn = stated == "OVNKubernetes" if stated else releases4.DEFAULTS_TO_OVN.overlap(site.release.minors)
    return (Port(GENEVE_PORT, "udp"), GENEVE_OVERHEAD) if is_ovn else (Port(VXLAN_PORT, "udp"), VXLAN_OVERHEAD)


def is_sampled(site: Site4) -> bool:
    return len(site.subjects) > FULL_MESH_NODES


@once_per_site
def reached_in(site: Site4, *roles: str) -> list[Host]:
    return [host for host in site.reached if host.roles.intersection(roles)]


def node_flows(site: Site4) -> list[NodeFlow]:
    nodes = site.reached
    sample = sampled_clients(nodes, lambda host: address_of(site, host)) if is_sampled(site) else {}
    positions = {node: position for position, node in enumerate(nodes)}
    found = []
    for target in nodes:
        for service in (service for service in NODE_SERVICES if target.roles <= set(service.servers)):
            port = Port(service.port, service.protocol) if service.port else overlay(site)[0]
            sources = reached_in(site, *service.clients)
            if sample and "worker" in service.servers and "worker" in service.clients:
                sources = sorted({*sample[target], *reached_in(site, "master", "arbiter")}, key=positions.__getitem__)
            found += [
                NodeFlow(source, target, service, port)
                for source in sources
                if source is not target and source.roles <= set(service.clients)
            ]
    return found


def is_running(site: Site4) -> bool:
    """Whether an API server already runs, so that the load balancer may send real clients to any node."""
    for host in site.reached:
        with suppress(MissingEvidence):
            if listeners_on(host, Port(SERVICES[0].port)):
                return True
    return False


def expected_backends(site: Site4, service: Service) -> list[Host]:
    has_workers = bool(site.nodes.with_role("worker"))
    roles = API_ROLES if service.is_control_plane else ("worker" if has_workers else "master",)
    return reached_in(site, *roles)


def lb_clients(site: Site4) -> list[Host]:
    """Several per role: a load balancer may be unable to connect a server to itself, or use sticky sessions."""
    roles = reversed(ROLES)
    return [host for role in roles for host in reached_in(site, role)[:_LB_CLIENTS_PER_ROLE]]


def lb_key(address: str, service: Service) -> str:
    return f"balancer {address} {service.port}"
