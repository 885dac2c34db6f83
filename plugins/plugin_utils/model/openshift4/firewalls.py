"""What blocks the nodes on the helper and on the hosts in the group lb: firewalls, routes and SELinux."""

from __future__ import annotations

from ...knowledge.site4 import SELINUX_BOOLEANS, SERVICES, Service
from ...readers.addresses import is_loopback
from ...readers.host.iproute import Route
from ...readers.host.listeners import Socket
from ...readers.host.packet_filter import BROADCAST, Packet
from ...readers.source import Line
from .. import firewall
from ..derived import once_per_site
from ..facts import HostFacts
from ..finding import MissingEvidence
from ..host import Host
from ..requirements import Port
from . import helper
from .helper import RequiredPort
from .site import Site4

_DHCP_CLIENT_PORT = 68


def external_sockets(host: Host, port: Port) -> list[Socket]:
    found = (each for each in host.facts.sockets if (each.listener.port, each.listener.protocol) == port)
    return [each for each in found if not is_loopback(each.listener.address)]


def lb_services(site: Site4, host: Host) -> list[Service]:
    """The services that the host balances. Several hosts may split the services, or one may be a standby."""
    if len(site.lb_hosts) == 1:
        return list(site.topology.services)
    services = [
        each
        for each in site.topology.services
        if external_sockets(host, Port(each.port)) or any(map(host.facts.holds, site.lb.addresses(each)))
    ]
    if not services:
        raise MissingEvidence(
            "The host has none of the load balancer's addresses and listens on none of its ports, so its role "
            "is not known.",
            fix="Start the load balancer there, or remove the host from the group lb.",
        )
    return services


def _lb_ports_of(site: Site4, host: Host) -> list[RequiredPort]:
    """Includes addresses that the host lacks: they may fail over to it, or reach it through NAT."""
    found = []
    for service in lb_services(site, host):
        used = [each for each in helper.lb_ports(site, service) if helper.is_used_family(site, each.address)]
        family = "" if helper.is_used_family(site, "") else "::"
        found += used or [RequiredPort(helper.LOAD_BALANCER, family, Port(service.port), Line(f"port {service.port}"))]
    return found


def _ports_of(site: Site4, host: Host) -> list[RequiredPort]:
    found = helper.required_ports(site) if host in (site.helper, helper.as_lb_host(site)) else []
    if host in site.lb_hosts and site.topology.needs_load_balancer:
        found = [each for each in found if each.service != helper.LOAD_BALANCER] + _lb_ports_of(site, host)
    return [each for each in found if each.program != "dhcpd"]  # its raw socket bypasses the firewall


def _facts_of(site: Site4, host: Host) -> HostFacts:
    """If a machine's facts were collected twice, prefer those collected as root."""
    prefers_helper = host is helper.as_lb_host(site) and not host.facts.is_root and helper.required_ports(site)
    return site.helper.facts if site.helper and prefers_helper else host.facts


def packets(site: Site4, facts: HostFacts, required: RequiredPort) -> list[Packet]:
    if required.service == helper.DHCP:
        device = facts.device_of(required.address)
        return [Packet("udp", required.port.number, "0.0.0.0", BROADCAST, device, source_port=_DHCP_CLIENT_PORT)]
    return firewall.arriving(facts, required.port, helper.clients(site, required.address), required.address)


@once_per_site
def blocking_rules(site: Site4, host: Host) -> dict[RequiredPort, list[firewall.Closed]]:
    """For each port that the nodes need on the host, the firewall rules that may block it."""
    facts, ports = _facts_of(site, host), _ports_of(site, host)
    try:
        return {required: firewall.closed(facts, packets(site, facts, required)) for required in ports}
    except MissingEvidence as gap:
        if facts.is_root:
            raise
        raise MissingEvidence(
            "The nodes connect to this host, but only root can read its firewall rules.",
            evidence=[host.saw(gap.finding.message)],
            fix="Run again as root (--become, and --ask-become-pass if sudo needs a password).",
        ) from None


def unroutable_nodes(site: Site4, host: Host) -> dict[str, Route | None]:
    """The node addresses that the host cannot reply to, each with the route that discards the reply, if any."""
    facts = _facts_of(site, host)
    # Through NAT the host may see other addresses than the nodes' own.
    targets = {required.address for required in _ports_of(site, host) if facts.holds(required.address)}
    clients = dict.fromkeys(each for address in sorted(targets) for each in helper.clients(site, address))
    routes = {each: facts.route_to(each) for each in clients}
    return {each: route for each, route in routes.items() if route is None or route.is_dead_end}


def lb_programs(site: Site4, host: Host) -> dict[str, bool]:
    """The load balancer programs that SELinux confines, each with whether it is running."""
    ports = [Port(service.port) for service in SERVICES if service.is_control_plane]
    running = {each.listener.process for port in ports for each in external_sockets(host, port)}
    # Only root sees the names of other users' processes.
    programs = running - {""} or {each.program.lower() for each in site.files.load_balancers} or {"haproxy"}
    return dict.fromkeys(sorted(programs.intersection(SELINUX_BOOLEANS)), bool(running))
