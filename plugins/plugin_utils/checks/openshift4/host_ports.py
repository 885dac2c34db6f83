"""The ports of the one host that a task checks: those that the task lists, or else those of the host's roles."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...knowledge.node_ports4 import LB, SHARED_RANGES
from ...knowledge.site4 import SELINUX_BOOLEANS, WEB_SERVERS
from ...model.host import Host, listeners_in, listeners_on
from ...model.openshift4.booted import address_of
from ...model.openshift4.site import Site4
from ...model.requirements import Port, PortRange
from ..api import SITE4, Finding, MissingEvidence, check, passed, unknown
from ..hosts import each_host
from ..machines.task_ports import allowed_findings, free_findings, in_use, listener_lines

_KUBELET = Port(10250)


def _on_a_node(finding: Finding) -> Finding:
    """What the present system of a future node does is no certain fault."""
    if finding.status != "fail":
        return finding
    effect = "That matters only if the host keeps this system; installing CoreOS replaces it."
    return replace(finding, status="warn", message=f"{finding.message} OpenShift 4 needs that. {effect}")


def _role_finding(site: Site4, host: Host, ports: PortRange) -> Finding:
    found, is_lb = listeners_in(host, ports), LB in site.requirements.roles
    seen, processes = listener_lines(host, ports, found), {listener.process for listener in found}
    if not found or (is_lb and not processes.isdisjoint(SELINUX_BOOLEANS)):
        return passed(f"No other program uses the ports of {'the load balancer' if is_lb else 'the node'}.", seen)
    finding = in_use(host, ports, found)
    if not is_lb:
        return _on_a_node(finding)
    if not processes.isdisjoint(WEB_SERVERS):
        return replace(finding, message=f"{finding.message} The load balancer needs it.")
    fix = finding.fix if any(processes) else "Run the task with become, because only root sees every process."
    return unknown(f"{finding.message} It is not known whether that is the load balancer.", fix, seen)


@check(
    "ports.taken",
    SITE4,
    each=each_host(),
    live=True,
    applies=lambda site: site.requirements.free_ports or site.requirements.role_ports,
    module="check_ports",
)
def taken(site: Site4, host: Host) -> Iterator[Finding]:
    """No other program uses the ports that a task lists, or else those of the host's roles."""
    for ports in site.requirements.free_ports:
        yield from free_findings(host, ports)
    if site.requirements.role_ports and any(each.process == "kubelet" for each in listeners_on(host, _KUBELET)):
        fix = "List ports with state: listening, or use check_cluster."
        raise MissingEvidence("The host already runs a kubelet, so its ports are in use.", fix=fix, status="skipped")
    for ports in site.requirements.role_ports:
        if str(ports) not in SHARED_RANGES:
            yield _role_finding(site, host, ports)


@check(
    "firewall.host_rules",
    SITE4,
    each=each_host(),
    live=True,
    applies=lambda site: site.requirements.allowed_ports or site.requirements.role_ports,
    module="check_firewall",
)
def host_rules(site: Site4, host: Host) -> Iterator[Finding]:
    """A host's own firewall allows the ports that a task lists, or else those of the host's roles."""
    for ports in site.requirements.allowed_ports:
        yield from allowed_findings(host, ports, address_of(site, host))
    for ports in site.requirements.role_ports:
        findings = allowed_findings(host, ports, address_of(site, host), "role's")
        yield from findings if LB in site.requirements.roles else map(_on_a_node, findings)
