"""The hosts in the inventory's group lb."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.site4 import SELINUX_BOOLEANS, SERVICES, WEB_SERVERS, Service
from ...model.finding import Finding, NotSeen, fault
from ...model.host import Host
from ...model.openshift4.site import Site4
from ...readers.addresses import is_loopback
from ...readers.listeners import Listener
from ...readers.packet_filter import Packet
from ...wording import listing
from ..api import check
from ..hosts import on_host
from ..scopes import SITE4
from ..wording import open_command


def _has_hosts(site: Site4) -> bool:
    return bool(site.balancer_hosts) and site.needs_balancer


def _listeners(host: Host, service: Service) -> list[Listener]:
    found = (each for each in host.survey.listeners if (each.protocol, each.port) == ("tcp", service.port))
    return [each for each in found if not is_loopback(each.address)]


def _duties(site: Site4, host: Host) -> list[Service]:
    """Several hosts may share out the services, or one may stand by."""
    if len(site.balancer_hosts) == 1:
        return list(SERVICES)
    held = set(host.survey.addresses)
    duties = [s for s in SERVICES if _listeners(host, s) or held.intersection(site.entrance_addresses(*s.entrances))]
    if not duties:
        raise NotSeen(
            "The host has none of the balancer's addresses and listens on none of its ports, so what it is to serve "
            "is not known.",
            fix="Start the balancer there, or take the host out of the group lb.",
        )
    return duties


@check("ports.balancer", SITE4, live=True, applies=_has_hosts)
def listening(site: Site4) -> Iterator[Finding]:
    """The balancer, and not a web server, listens on the four ports of its host."""
    for host in site.balancer_hosts:
        yield from on_host(host, _listening_on, site, host)


def _listening_on(site: Site4, host: Host) -> Iterator[Finding]:
    silent = []
    for service in _duties(site, host):
        addresses, found = site.entrance_addresses(*service.entrances), _listeners(host, service)
        at_entrance = [each for each in found if each.address in ("*", *addresses) or not addresses]
        if squatters := [each for each in at_entrance if each.process in WEB_SERVERS]:
            yield fault(
                f"{squatters[0].process} holds port {service.port}, which the balancer needs. {service.if_lost}",
                "Move the web server to another port, such as 8080, and restart the balancer.",
                [host.saw(str(each)) for each in squatters],
            )
        elif not found and not any(site.is_open(address, service) for address in addresses):  # NAT needs no listener
            silent.append(service)
    if silent:
        yield fault(
            f"Nothing listens on port {listing(service.port for service in silent)} of the balancer host. "
            f"{silent[0].if_lost}",
            "Start the balancer, and read its journal if it does not stay up.",
            [host.saw(f"no listener on {service.port}/tcp") for service in silent],
            fatal=any(service.is_essential for service in silent),
        )


@check("firewall.balancer", SITE4, live=True, applies=_has_hosts)
def firewall(site: Site4) -> Iterator[Finding]:
    """The balancer host's own firewall lets the nodes in on the four ports."""
    for host in site.balancer_hosts:
        yield from on_host(host, _firewall_of, site, host)


def _firewall_of(site: Site4, host: Host) -> Iterator[Finding]:
    survey = host.survey
    sources = [address for node in site.nodes for address in site.node_addresses(node) if ":" not in address]
    for service in _duties(site, host):
        addresses = site.entrance_addresses(*service.entrances)
        destination = next((address for address in addresses if address in survey.addresses), "")
        packets = [Packet("tcp", service.port, s, destination, survey.device_of(destination)) for s in sources or [""]]
        blocks = [block for packet in packets for block in survey.blocks("input", packet)]
        block = max(blocks, key=lambda each: each.certain, default=None)
        if block and (block.certain or not any(site.is_open(address, service) for address in addresses)):
            yield fault(
                f"The balancer host's firewall {'closes' if block.certain else 'may close'} port {service.port} "
                f"to the nodes. {service.if_lost}",
                f"Open it: {open_command(block.program, service.port, 'tcp')}",
                [host.saw(f"{block.program}: {block.rule.text}")],
                fatal=block.certain and service.is_essential,
            )


@check("lb.selinux", SITE4, live=True, applies=_has_hosts)
def selinux(site: Site4) -> Iterator[Finding]:
    """SELinux lets HAProxy or nginx use the cluster's ports."""
    for host in site.balancer_hosts:
        yield from on_host(host, _selinux_of, site, host)


def _selinux_of(site: Site4, host: Host) -> Iterator[Finding]:
    running = {each.process for service in SERVICES if service.is_control_plane for each in _listeners(host, service)}
    programs = running or {balancer.program.lower() for balancer in site.contents.balancers} or {"haproxy"}
    for program in sorted(programs.intersection(SELINUX_BOOLEANS)):
        if host.survey.selinux_forbids(boolean := SELINUX_BOOLEANS[program]):
            yield fault(
                f"SELinux is enforcing and {boolean} is off. Unless ports 6443 and 22623 were labelled for it, "
                f"{program} can neither bind them nor reach its members.",
                f"Run: setsebool -P {boolean} 1",
                [host.saw(f"{boolean} --> off")],
                fatal=not running,
            )
