"""Plans the 4.x connectivity test, between nodes that run a temporary operating system."""

from __future__ import annotations

from contextlib import suppress
from itertools import product

from ...knowledge.site4 import API, API_INT, APPS, SERVICES, Service
from ...model.connectivity import lookup_key
from ...model.finding import MissingEvidence
from ...model.flow_tokens import balanced_token, closing_token, listener_token, relayed_token
from ...model.host import Host
from ...model.openshift4 import booted, pull_sources
from ...model.openshift4.site import Site4
from ...model.requirements import Port
from ..facts import Request, Requests
from ..plan import FLOW_WINDOW, Plan, encoded
from ..pull_tests import CONTENT_WINDOW, proxy_requests, release_requests
from ..tls import client_hello, self_signed_identity
from .connections import server_name

# Two rounds of the health checks in the manual's sample, which come every ten seconds.
LB_WINDOW = 24.0
_LOOKUP_WINDOW = 8.0


def pull_test_requests(site: Site4, *, logs_in: bool, payload_window: float = CONTENT_WINDOW) -> Requests:
    """The release's registries and the proxy."""
    stated = site.known_config.get("controlPlane.architecture") if site.known_config else ""
    requests = release_requests(
        pull_sources.known_sources(site),
        stated or "amd64",
        logs_in=logs_in,
        reads_list=not site.is_installed or bool(site.run_options.release_image),  # a cluster may have been upgraded
        payload_window=payload_window,
    )
    return requests | (
        proxy_requests(pull_sources.proxies(site)) if site.run_options.wants("proxy.unreachable") else {}
    )


def plan_connectivity_test(site: Site4) -> dict[str, Requests]:
    """The requests of each node whose facts were collected."""
    plan = Plan(site, cluster_is_live=booted.is_running(site))
    names = [site.endpoint(label) for label in (API, API_INT, APPS) if site.known_domain]
    lookups = {lookup_key(n): {"op": "lookup", "name": n, "any_family": True, "window": _LOOKUP_WINDOW} for n in names}
    for number, host in enumerate(site.reached):
        plan.requests[host] |= lookups | pull_test_requests(site, logs_in=number == 0)
    balanced = {service.port for service in SERVICES}
    for source, target, _, port in booted.node_flows(site):
        with suppress(MissingEvidence):  # the check reports the missing evidence
            destination = {"address": booted.address_of(site, target)}
            plan.add_flow(source, target, port, destination, balanced=port.number in balanced)
    plan.add_links()
    if (
        site.topology.needs_load_balancer
        and not site.check_mode
        and site.run_options.wants("lb.from_nodes", "lb.pool", "lb.proxy_protocol")
    ):
        identity = self_signed_identity()
        for service in site.topology.services:
            _add_lb_test(site, plan, service, identity)
    return plan.by_name()


def _message(service: Service, name: str, token: str) -> str:
    if service.speaks_tls:
        return encoded(client_hello(name) + token.encode())
    return encoded(f"GET /{token} HTTP/1.0\r\nHost: {name}\r\n\r\n".encode())


def _add_lb_test(site: Site4, plan: Plan, service: Service, identity: dict[str, str]) -> None:
    """Every node listens, so that a backend server with the wrong role is found too."""
    addresses, clients = site.dns.endpoint_addresses(*service.endpoints), booted.lb_clients(site)
    expected, name = booted.expected_backends(site, service), server_name(site, service)
    listeners: dict[Host, Request] = {}
    for host in site.reached if addresses else ():
        with suppress(MissingEvidence):
            if listener := plan.listener(host, Port(service.port), balanced=True):
                listeners[host] = listener
    for host, listener in listeners.items():
        listener["awaited"] = host in expected or bool(listener["tokens"])
        for client, number in product(clients, range(len(addresses))):
            listener["tokens"] += [balanced_token(site, client, number), closing_token(site, client, number)]
        listener["window"] = LB_WINDOW
        self_test = {"address": addresses[0], "send": _message(service, name, relayed_token(site))}
        plan.put_behind_lb(listener, self_test, is_backend=host in expected)
        listener |= {"identity": identity} if service.speaks_tls else {}
    for client, (number, address) in product(clients, enumerate(addresses)):
        request = {"op": "exchange", "protocol": "tcp", "port": service.port, "tries": 2, "window": FLOW_WINDOW}
        if listeners:
            request |= {
                "send": _message(service, name, balanced_token(site, client, number)),
                "last_message": _message(service, name, closing_token(site, client, number)),
                "tokens": [listener_token(site, host) for host in expected if host in listeners],
                "tries": None,
                "window": LB_WINDOW,
            }
        plan.requests[client][booted.lb_key(address, service)] = request | {"address": address}
