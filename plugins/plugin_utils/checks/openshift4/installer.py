"""Whether the hosts that preflight needs could be reached."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.finding import Finding, NotSeen, fault
from ...model.openshift4.site import Site4
from ...readers.source import Line
from ..api import check
from ..scopes import SITE4
from ..wording import LOGIN_FIX


@check(
    "installer.unreachable",
    SITE4,
    live=True,
    applies=lambda site: site.given.vantage or site.balancer_hosts or site.booted,
)
def unreachable(site: Site4) -> Iterator[Finding]:
    """Ansible can log in to the vantage host, to each host in the group lb, and to each booted node."""
    if site.vantage_failure:
        name = site.given.vantage
        message = "Ansible cannot use the vantage host, so the site could not be checked from there."
        yield fault(message, LOGIN_FIX, [Line(site.vantage_failure, host=name)], hosts=[name])
    for host in site.balancer_hosts:
        if reason := host.visit.get("unreachable"):  # the install needs the balancer, but no login to it
            gap = NotSeen("Ansible cannot log in to the balancer host.", evidence=[host.saw(reason)], fix=LOGIN_FIX)
            yield gap.on(host.name)
    for host in site.booted:
        if reason := host.failure:
            message = "The node is said to be booted, but Ansible cannot use it, so it was not checked."
            yield fault(message, LOGIN_FIX, [host.saw(reason)], hosts=[host.name])
    if site.booted and (absent := [str(node) for node in site.given.nodes if node not in site.booted.values()]):
        message = "The inventory has no host for these nodes, so they took no part in the rehearsal."
        yield Finding("unknown", message, "Add them to the inventory.", hosts=tuple(absent))
