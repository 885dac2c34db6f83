"""Commands for the helper and the load balancer hosts."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...knowledge.site4 import SELINUX_BOOLEANS
from ...model.finding import MissingEvidence
from ...model.host import Host
from ...model.openshift4 import helper
from ...model.openshift4.firewalls import blocking_rules, lb_programs
from ...model.openshift4.site import Site4
from ..firewall import opening_step
from ..plan import Faults
from ..scripts import Step


def host_steps(site: Site4, faults: Faults) -> Iterator[Step]:
    for host in (*site.lb_hosts, *filter(None, [site.helper])):
        with suppress(MissingEvidence):
            checks = [each for each in ("firewall.balancer", "firewall.helper") if host.name in faults.hosts(each)]
            if checks and not (host is site.helper and helper.as_lb_host(site)):
                yield from opening_step(
                    host, checks[0], [c for found in blocking_rules(site, host).values() for c in found]
                )
        with suppress(MissingEvidence):
            if host.name in faults.hosts("lb.selinux") and host is not site.helper:
                yield from _selinux(site, host)


def _selinux(site: Site4, host: Host) -> Iterator[Step]:
    for program in lb_programs(site, host):
        if host.facts.selinux_forbids(boolean := SELINUX_BOOLEANS[program]):
            yield Step(host, "lb.selinux", f"Let {program} use the cluster's ports.", [f"setsebool -P {boolean} 1"])
