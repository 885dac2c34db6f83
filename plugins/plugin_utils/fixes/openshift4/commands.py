"""Commands for the balancer's hosts."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...knowledge.site4 import SELINUX_BOOLEANS, SERVICES
from ...model.finding import NotSeen
from ...model.host import Host
from ...model.openshift4.site import Site4
from ...model.wanted import Port
from ..firewall import opening
from ..plan import Faults
from ..scripts import Step


def host_steps(site: Site4, faults: Faults) -> Iterator[Step]:
    for host in site.balancer_hosts:
        with suppress(NotSeen):
            if host.name in faults.hosts("firewall.balancer"):
                sources = [a for node in site.nodes for a in site.node_addresses(node) if ":" not in a]
                ports = {Port(service.port): sources for service in SERVICES}
                yield from opening(host, "firewall.balancer", ports, site.entrance_addresses(*SERVICES[0].entrances))
        with suppress(NotSeen):
            if host.name in faults.hosts("lb.selinux"):
                yield from _selinux(site, host)


def _selinux(site: Site4, host: Host) -> Iterator[Step]:
    ports = [service.port for service in SERVICES if service.is_control_plane]
    running = {listener.process for listener in host.survey.listeners if listener.port in ports}
    programs = running or {balancer.program.lower() for balancer in site.contents.balancers} or {"haproxy"}
    for program in sorted(programs.intersection(SELINUX_BOOLEANS)):
        if host.survey.selinux_forbids(boolean := SELINUX_BOOLEANS[program]):
            yield Step(host, "lb.selinux", f"Let {program} use the cluster's ports.", [f"setsebool -P {boolean} 1"])
