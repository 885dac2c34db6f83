"""What a 3.x cluster needs of the network."""

from __future__ import annotations

from contextlib import suppress

from ...knowledge.ports import ROLES
from ...model.finding import MissingEvidence
from ...model.host import Host
from ...model.openshift3.addresses import unambiguous_address
from ...model.openshift3.flows import api_port
from ...model.openshift3.ports import required_ports, routers
from ...model.openshift3.site import Site3
from ..network import Flow, Machine, NetworkNeeds, Pool
from ..plan import Faults
from .records import wanted_records
from .services import add_services

LB_CHECKS = ("lb.unreachable", "lb.ends_tls", "lb.proxy_protocol", "lb.pool")


def network_needs(site: Site3, faults: Faults) -> NetworkNeeds:
    def machines(hosts: list[Host]) -> list[Machine]:
        return [Machine(host.name, unambiguous_address(site, host)) for host in hosts]

    needs, of_hosts = NetworkNeeds(wanted_records(site, faults), is_for_rhel_7=True), required_ports(site)
    groups = {role: [host for host, own in of_hosts.items() if role in own.roles] for role in ROLES}
    needs.groups = {role: machines(hosts) for role, hosts in groups.items() if hosts}
    for service, port in dict.fromkeys(need for own in of_hosts.values() for need in own.known):
        clients = [role for role in service.clients if groups[role]] + ["users"] * service.balanced
        if clients:
            needs.flows.append(Flow(", ".join(clients), service.role, str(port), service.name))
    needs.flows.append(Flow("every host", "name servers", "53/udp, 53/tcp", "DNS"))
    needs.flows.append(Flow("the installer's host", "every host", "22/tcp", "SSH"))
    add_services(site, needs)

    # The installer writes the configuration of an lb host by itself.
    if not groups["lb"] and (len(groups["master"]) > 1 or faults.among(LB_CHECKS)):
        with suppress(MissingEvidence):
            needs.pools = [Pool("api", api_port(site).number, "the API", needs.groups["master"])]
            needs.pools += [
                Pool(f"ingress-{scheme}", port, "the routers", machines(routers(site)), is_sticky=True)
                for scheme, port in (("https", 443), ("http", 80))
                if groups["router"] and port != api_port(site).number
            ]
            if groups["router"] and (shared := api_port(site).number) in (80, 443):
                needs.pool_gaps.append(f"The API takes port {shared}, so the routers need a second address for theirs.")
            needs.wants_lb = bool(faults.among(LB_CHECKS)) or (site.offline and faults.was_not_checked("lb.pool"))
            needs.flows += [
                Flow(
                    "the load balancer", "master" if pool.label == "api" else "router", f"{pool.port}/tcp", pool.purpose
                )
                for pool in needs.pools
            ]
            needs.flows.append(Flow("node, users", "the load balancer", str(api_port(site)), "the API"))
    return needs
