"""Finds the control plane's machines, and connects to its ports by DNS name, at the load balancer and directly."""

from __future__ import annotations

from copy import deepcopy

from ...evidence.diagnosis import Machine, Paths
from ...evidence.document import DiagnosisEvidence
from ...evidence.network import Network
from ...evidence.site_options import Node
from ...knowledge.site4 import API, API_INT, APPS, SERVICES
from ...model.openshift4.site import Site4
from ...readers.addresses import is_address, is_loopback
from ..facts import Requests
from ..openshift4 import connections as calls
from ..openshift4 import queries
from ..vantage import Vantage

_SSH_PORT = 22
_SSH_REQUEST = {"op": "exchange", "protocol": "tcp", "port": _SSH_PORT, "tries": 1}
_USUAL_NAMES = {
    "bootstrap": ("bootstrap", "bootstrap0", "bootstrap-0"),
    "master": tuple(
        f"{stem}{dash}{number}" for stem in ("master", "control-plane") for dash in ("", "-") for number in range(4)
    ),
}


def _control_plane(site: Site4, vantage: Vantage, load_balancers: list[str]) -> list[Node]:
    """Where the site does not list them, DNS is queried for the usual names."""
    known = site.nodes.with_role("bootstrap", "master")
    roles = {node.role for node in known}
    guessed = [Node(name, role) for role, names in _USUAL_NAMES.items() if role not in roles for name in names]
    site.options.names |= {
        name: []
        for host in (*load_balancers, *(node.name for node in guessed))
        for name in site.dns.full_names(host)
        if not is_address(host)
    }
    if requests := queries.query_requests(site):
        queries.note_answers(site.network, vantage.run(requests, queries.QUERY_SECONDS))
    return [*known, *guessed]


def probe_paths(evidence: DiagnosisEvidence, vantage: Vantage) -> None:
    # A copy, as the guessed names and their answers are not part of the site.
    site, named = Site4(deepcopy(evidence)), evidence.diagnosis.lb_names
    if not site.has_probed or not site.known_domain:
        return
    nodes = _control_plane(site, vantage, named)
    services = [service for service in SERVICES if service.is_control_plane]
    binds = [bind.address for service in services for frontend in site.lb.frontends(service) for bind in frontend.binds]
    endpoints = [site.endpoint(label) for label in (API, API_INT, APPS)]
    lb_hosts = (*named, *filter(is_address, binds), *endpoints)
    load_balancer = [address for host in lb_hosts for address in site.dns.addresses_of(host)]
    load_balancer += [address for name in endpoints for address in site.dns.file_source.addresses(name).values]
    # A wildcard answers for every guessed name.
    machines = [
        (node, address)
        for node in nodes
        for address in site.nodes.addresses(node)
        if node.locations or address not in load_balancer
    ]
    live, direct = [source for source in site.dns.sources if source.is_live], [address for _, address in machines]
    paths = Paths(
        {name: [a for source in live for a in source.addresses(name).values] for name in endpoints[:2]},
        [a for a in dict.fromkeys(load_balancer) if a not in direct and not is_loopback(a)],
        [Machine(str(node), node.role, address) for node, address in machines],
    )
    requests: Requests = {}
    for address in {*paths.load_balancer, *direct, *(a for found in paths.by_name.values() for a in found)}:
        for service in services:
            requests |= calls.port_test_requests(site, address, service)
    for address in direct:
        requests[f"call {address} {_SSH_PORT}"] = _SSH_REQUEST | {"address": address}
    seen = Network()
    calls.record_port_tests(seen, vantage.run(requests, calls.CONNECT_SECONDS))
    for machine, (node, _) in zip(paths.machines, machines):
        ssh = seen.call(machine.address, _SSH_PORT)
        if ssh and node.label in evidence.diagnosis.inventory_hosts and ssh.outcome != "metadata":
            machine.login = node.label  # the inventory may know another port, or a jump host
        elif ssh and ssh.outcome == "open":
            machine.login = machine.address
    paths.calls = seen.calls
    if not site.topology.needs_node_records:  # api-int resolves only inside such a cluster
        paths.by_name = {name: found for name, found in paths.by_name.items() if found}
    evidence.diagnosis.paths = paths
