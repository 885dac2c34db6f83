"""What a 4.x cluster needs from the network."""

from __future__ import annotations

from collections.abc import Iterator

from ...evidence.site_options import Node
from ...knowledge.agent_config import SERVICE_PORT
from ...knowledge.node_ports4 import ARBITER, BETWEEN_MACHINES, CONTROL_PLANE, EVERY_MACHINE, WITH_ARBITER
from ...knowledge.site4 import API, API_ROLES, APPS, HEALTH_PATHS, MACHINE_CONFIG, Service
from ...model.openshift4 import agent_hosts
from ...model.openshift4.dns.records import front_addresses
from ...model.openshift4.site import Site4
from ...readers.addresses import canonical_ip, of_version
from ...readers.dns.records import is_under
from ..dns_files import reverse_zone
from ..network import Flow, Lease, Machine, NetworkNeeds, Pool, Record
from ..plan import Faults
from .records import Records, full_name
from .services import add_services

LB_CHECKS = tuple(
    f"lb.{name}"
    for name in (
        *("file", "listener", "bind", "passthrough", "proxy_protocol", "ends_tls", "unreachable", "not_forwarding"),
        *("control_plane_pool", "ingress_pool", "member", "health_check", "layer", "pool", "from_nodes", "ip_family"),
    )
)
_LABELS = {6443: "api", 22623: "machine-config", 443: "ingress-https", 80: "ingress-http"}
_ROUTERS, _LB, _RENDEZVOUS = "router nodes", "load balancer", "rendezvous host"
_NEW, _VIPS = "new nodes", "VIPs"


def network_needs(site: Site4, faults: Faults) -> NetworkNeeds:
    def machines(nodes: list[Node]) -> list[Machine]:
        nodes = [node for node in nodes if not site.nodes.has_taken_name(node)]
        return [_machine(site, node) for node in nodes if node.role != "bootstrap" or not site.directory.was_installed]

    records = Records(site, faults)
    needs = NetworkNeeds(list(dict.fromkeys(records)))
    needs.is_addition, needs.may_lack_lb = site.is_installed, site.topology.is_assumed
    needs.groups[EVERY_MACHINE] = machines([*site.nodes.running, *site.nodes])
    if site.is_installed:
        needs.groups[EVERY_MACHINE].append(Machine("all other nodes of the cluster", ""))
    needs.groups[CONTROL_PLANE] = machines(site.nodes.with_role(*API_ROLES))
    needs.flows = [Flow(*flow) for flow in BETWEEN_MACHINES]
    if site.nodes.with_role("arbiter"):
        needs.groups[ARBITER] = machines(site.nodes.with_role("arbiter"))
        needs.flows += (Flow(*flow) for flow in WITH_ARBITER)
    if site.is_installed:
        needs.groups[CONTROL_PLANE] = machines([node for node in site.nodes.running if node.role != "worker"])
        if not site.topology.needs_load_balancer:
            needs.flows.append(Flow(EVERY_MACHINE, CONTROL_PLANE, f"{MACHINE_CONFIG.port}/tcp", MACHINE_CONFIG.name))
    if site.topology.needs_load_balancer and (site.nodes if site.is_installed else site.nodes.with_role("master")):
        needs.groups[_ROUTERS] = machines(_router_nodes(site))
        needs.pool_gaps = [] if site.is_installed else list(_pool_gaps(site))
        is_unknown = not site.files.load_balancers and faults.was_not_checked("lb.control_plane_pool")
        needs.wants_lb = is_unknown or bool(faults.among(LB_CHECKS))
        for service in site.topology.services:
            port, group = service.port, CONTROL_PLANE if service.is_control_plane else _ROUTERS
            health = HEALTH_PATHS[port][0] if service.is_control_plane and service != MACHINE_CONFIG else ""
            pool = Pool(_LABELS[port], port, service.name, needs.groups[group], health, group == _ROUTERS)
            if pool.servers or not needs.may_lack_lb:
                needs.pools.append(pool)
            needs.flows += (
                Flow(*ends, f"{port}/tcp", service.name) for ends in ((_clients(service), _LB), (_LB, group))
            )
        needs.records += map(records.of_backend, _unresolved_backends(site, needs))
        needs.groups[_LB] = [Machine(each, "") for each in _lb_addresses(site, needs.records)]
        needs.has_ipv6_clients = 6 in site.ip_versions or any(":" in each.name for each in needs.groups[_LB])
    elif site.topology.load_balancer == "none":
        ports = (service for service in site.topology.services if service != MACHINE_CONFIG)
        needs.flows += (Flow("the installer's host, users", CONTROL_PLANE, f"{s.port}/tcp", s.name) for s in ports)
    elif vips := agent_hosts.hosted_vips(site):
        needs.groups[_VIPS] = [Machine(each, "") for each in vips]
        for service in site.topology.services:
            needs.flows.append(Flow(_clients(service), _VIPS, f"{service.port}/tcp", service.name))
        needs.flows.append(Flow(EVERY_MACHINE, EVERY_MACHINE, "VRRP", "moving the VIPs between the nodes"))
        _add_front_flows(site, needs)
    _add_agent_flows(site, needs)
    needs.leases = list(_leases(site))
    add_services(site, needs)
    needs.zones = _new_zones(site, needs.records)
    return needs


def _unresolved_backends(site: Site4, needs: NetworkNeeds) -> list[str]:
    if not needs.wants_lb or not site.known_domain:
        return []
    requested = {record.name for record in needs.records}
    names = dict.fromkeys(server.name for pool in needs.pools for server in pool.servers if not server.address)
    named = {full_name(site, node) for node in site.nodes}
    return [name for name in names if name in named and name not in requested]


def _leases(site: Site4) -> Iterator[Lease]:
    """For the agent's hosts whose address is neither static nor reserved."""
    if not site.agent or not site.agent.is_readable:
        return
    hosts = {
        host: node
        for host, node in site.nodes.of_agent.items()
        if not agent_hosts.node_addresses(site, host)
        and any(agent_hosts.may_lease(host, version) for version in site.ip_versions or (4, 6))
    }
    meeting = (agent_hosts.rendezvous(site) or ("",))[0]
    fixed = {address for host in site.agent.hosts for address, _ in agent_hosts.own_addresses(site, host)}
    fixed |= {canonical_ip(each.address) for each in site.files.reservations}
    has_unlisted = len(site.agent.hosts) < site.nodes.master_count
    is_open = meeting and meeting not in fixed and all(node.address != meeting for node in hosts.values())
    if is_open and (has_unlisted or any(node.role == "master" for node in hosts.values())):
        yield Lease(f"one of the masters, as the {_RENDEZVOUS}", [], meeting)
    for host, node in hosts.items():
        yield Lease(full_name(site, node) or str(node), agent_hosts.macs(host), "".join(site.nodes.addresses(node)[:1]))


def _lb_addresses(site: Site4, records: list[Record]) -> list[str]:
    """Where the requested records point, which is not always where DNS points now."""
    names = {f"{label}.{site.known_domain}" for label in site.topology.endpoints}
    requested = (record.value for record in records if record.name in names and record.value)
    return list(dict.fromkeys([*site.options.lb_addresses, *requested, *site.vips]))


def _add_front_flows(site: Site4, needs: NetworkNeeds) -> None:
    """Of a load balancer that stands in front of the VIPs."""
    fronts = {label: front_addresses(site, label, site.dns.endpoint_addresses(label)) for label in (API, APPS)}
    for service in (each for each in site.topology.services if fronts.get(each.endpoints[0])):
        needs.groups[_LB] = [Machine(each, "") for each in dict.fromkeys([*fronts[API], *fronts[APPS]])]
        ends = ("the installer's host, users", _LB), (_LB, _VIPS)
        needs.flows += (Flow(*each, f"{service.port}/tcp", service.name) for each in ends)


def _clients(service: Service) -> str:
    return EVERY_MACHINE if service == MACHINE_CONFIG else f"{EVERY_MACHINE}, the installer's host, users"


def _add_agent_flows(site: Site4, needs: NetworkNeeds) -> None:
    if site.is_installed and site.agent:
        needs.groups[_NEW] = [_machine(site, node) for node in site.nodes]
        needs.flows.append(Flow(EVERY_MACHINE, _NEW, f"{SERVICE_PORT}/tcp", "the pod of oc adm node-image monitor"))
    if not site.directory.is_for_agent or site.has_cluster:
        return
    if meeting := agent_hosts.rendezvous(site):
        needs.groups[_RENDEZVOUS] = [
            Machine("".join(map(str, site.nodes.at(meeting[0])[:1])) or meeting[0], meeting[0])
        ]
    needs.flows += [
        Flow(f"{EVERY_MACHINE}, the installer's host", _RENDEZVOUS, f"{SERVICE_PORT}/tcp", "the installation service"),
        Flow("the installer's host", _RENDEZVOUS, "22/tcp", "SSH, for agent wait-for and agent-gather"),
    ]


def _machine(site: Site4, node: Node) -> Machine:
    own = site.nodes.addresses(node)
    used = [each for version in site.ip_versions for each in of_version(version, own)[:1]]
    address, *others = used or own[:1] or [""]
    return Machine(full_name(site, node) or str(node), address, node.role == "bootstrap", tuple(others))


def _router_nodes(site: Site4) -> list[Node]:
    workers = site.nodes.with_role("worker")
    if site.is_installed:
        return workers
    return workers + (site.nodes.with_role("master") if site.topology.masters_run_routers or not workers else [])


def _pool_gaps(site: Site4) -> Iterator[str]:
    needs_none = site.directory.was_installed or not site.topology.needs_bootstrap
    if not site.nodes.with_role("bootstrap") and not needs_none:
        yield "No bootstrap machine is known. Add it to the pools for 6443 and 22623."
    if len(masters := site.nodes.with_role("master")) < site.nodes.master_count:
        yield f"Only {len(masters)} of {site.nodes.master_count} masters are known. Add the others."
    if not site.nodes.with_role("worker") and site.nodes.masters_schedulable is False:
        yield "No worker is known. Replace the masters with the workers in the pools for 443 and 80."


def _new_zones(site: Site4, records: list[Record]) -> list[str]:
    """If no record exists yet, the zones may not exist either."""
    if site.is_installed or not records or any(record.state in ("in place", "wrong") for record in records):
        return []
    zones = [site.domain, *(reverse_zone(record.name) for record in records if record.type == "PTR")]
    existing = [zone for source in site.files.dns for zone in source.zones if zone]
    return [zone for zone in dict.fromkeys(zones) if not any(is_under(zone, each) for each in existing)]
