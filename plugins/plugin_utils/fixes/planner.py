"""Choosing the fix files for a run's findings."""

from __future__ import annotations

from ..evidence.document import Evidence
from ..model.finding import Finding
from ..model.openshift3.site import Site3
from ..model.openshift4.site import Site4
from ..model.sites import AnySite
from ..model.tried_flows import tested_flows, vantage_flows
from ..readers.dns.records import is_under
from ..wording import listing
from .dns_files import dns_files
from .haproxy_file import haproxy_file
from .plan import Faults, Plan
from .request import network_request
from .scripts import host_scripts

_FLOW_CHECKS = ("firewall.blocked", "lb.unreachable", "lb.from_nodes")


def plan_fixes(findings: list[Finding], site: AnySite | None, evidence: Evidence, subject: str) -> Plan:
    """`subject` is the cluster's name and release."""
    if isinstance(site, Site4):  # each generation's code is imported only for a site of its own
        from .openshift4 import commands as commands4
        from .openshift4 import needs as needs4
        from .openshift4 import records as records4

        faults, plan = Faults(findings), Plan()
        needs, steps = needs4.network_needs(site, faults), commands4.host_steps(site, faults)
        dns_checks, lb_checks = faults.among(records4.CHECKS), faults.among(needs4.LB_CHECKS)
    elif isinstance(site, Site3):
        from .openshift3 import commands as commands3
        from .openshift3 import needs as needs3
        from .openshift3 import records as records3
        from .openshift3.edits import inventory_edits
        from .openshift3.patch import inventory_patch

        names = {host.name for host in site.hosts}  # a diagnosis also names the machines in its logs
        faults = Faults([each for each in findings if each.topic == "inventory" or names.issuperset(each.hosts)])
        plan = Plan(*inventory_patch(inventory_edits(site, faults)))
        needs, steps = needs3.network_needs(site, faults), commands3.host_steps(site, faults)
        dns_checks, lb_checks = faults.among(records3.CHECKS), faults.among(needs3.LB_CHECKS)
    else:
        return Plan()
    plan.subject = subject
    plan.faults = [finding for finding in findings if finding.is_fault]
    plan.files += dns_files(needs, dns_checks)
    if needs.wants_lb:
        plan.files.append(haproxy_file(needs, lb_checks))
        plan.instructions += [f"In haproxy.cfg: {gap}" for gap in needs.pool_gaps]
    if unwritten := [record.name for record in needs.wanted_records if not record.is_writable]:
        plan.instructions.append(
            f"The files in dns/ have only a comment for {listing(unwritten)}: the address is not known, "
            "or the name is not valid."
        )
    outside = [each.name for each in needs.wanted_records if not any(is_under(each.name, zone) for zone in needs.zones)]
    if needs.zones and outside:
        plan.instructions.append(
            f"No zone in dns/zones/ contains {listing(outside)}. Add them from the .records files."
        )
    if needs.wanted_records or needs.wants_lb or faults.among(_FLOW_CHECKS):
        tested = (*tested_flows(findings, site, evidence), *vantage_flows(findings, site, evidence))
        checks = dns_checks | lb_checks | faults.among(_FLOW_CHECKS)
        plan.files.append(network_request(needs, tested, checks, subject))
    plan.files += host_scripts(steps)
    return plan
