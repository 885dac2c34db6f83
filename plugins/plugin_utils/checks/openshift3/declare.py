"""Declaring checks for OpenShift 3."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from ...knowledge.releases import ANY_3X, Span
from ...model.finding import Finding, NotSeen
from ...model.host import Host
from ...model.openshift3.site import Site
from ..hosts import for_each_host
from ..registry import Rule, register

# Every check that the files decide belongs to check_inventory; the others go by topic.
_LIVE_MODULES = {
    "installer": "check_inventory",
    "hostname": "check_hostname",
    "resolver": "check_resolv_conf",
    "dns": "check_dns",
    "address": "check_dns",
    "ports": "check_ports",
    "firewall": "check_firewall",
    "lb": "check_firewall",
    "system": "check_system",
    "registry": "check_registry",
}
# The roles whose variables the installer's sanity checks read; a host that only serves GlusterFS has none of them.
CONFIGURED = ("master", "node", "etcd", "lb", "nfs")


def check(
    check_id: str,
    *,
    live: bool = False,
    installers: Span = ANY_3X,
    applies: Callable[[Site], object] = lambda site: True,
    needs_whole_inventory: bool = True,
    module: str = "",
    also_in: tuple[str, ...] = (),
) -> Callable[[Rule], Rule]:
    """Declare `rule(site)`."""

    def is_relevant(site: Site) -> object:
        if not installers.touches(site.release):
            return False
        if needs_whole_inventory and not site.inventory.complete:
            raise NotSeen("Ansible cannot read the inventory.", "inventory.syntax")
        return applies(site)

    def declare(rule: Rule) -> Rule:
        def weighed(site: Site) -> Iterator[Finding]:
            for finding in rule(site):
                yield from _for_release(finding, finding.installers or installers, site)

        modules = (module or (_LIVE_MODULES[check_id.partition(".")[0]] if live else "check_inventory"), *also_in)
        register(
            check_id, 3, rule, rule=weighed, applies=is_relevant, live=live, modules=modules, releases=str(installers)
        )
        return rule

    return declare


def host_check(check_id: str, *roles: str, **options: Any) -> Callable[[Rule], Rule]:
    """Declare `rule(site, host)` for each host with one of the roles, or for every host.

    Findings with the same words merge into one, so put what differs from host to host into the evidence.
    """
    applies = options.pop("applies", lambda site: True)

    def chosen(site: Site) -> list[Host]:
        return [host for host in site.subjects if not roles or host.roles.intersection(roles)]

    def declare(rule: Rule) -> Rule:
        check(check_id, applies=lambda site: chosen(site) and applies(site), **options)(for_each_host(rule, chosen))
        return rule

    return declare


def in_cluster_run(site: Site) -> bool:
    """For checks that compare hosts, which a module that looks at one host cannot do."""
    return not site.alone


def _for_release(finding: Finding, installers: Span, site: Site) -> Iterable[Finding]:
    """Where the version decides and is not known closely enough, a failure becomes a warning."""
    if not finding.is_fault or installers.covers(site.release):
        return [finding]
    if not (hit := installers.within(site.release)):
        return []
    message = (
        f"{finding.message} This holds for openshift-ansible {Span(*hit)}; set shiftready_version to yours "
        "(rpm -q openshift-ansible) to settle it."
    )
    return [replace(finding, status="warn", message=message)]
