"""Applying waivers to findings."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from fnmatch import fnmatchcase

from ..evidence.policy import Waiver
from ..knowledge.site4 import GROUP_ROLES
from ..model.finding import Finding, Waived, id_matches
from ..model.names import short
from ..model.openshift4.site import Site4
from ..model.requirements import plain_name
from ..model.sites import AnySite
from .named_hosts import Parts, every_name, split

WAIVABLE = ("fail", "warn", "unknown")


def with_waivers(findings: list[Finding], site: AnySite) -> list[Finding]:
    """A finding on several hosts is split, so that it still counts on those without a waiver."""
    for waiver in site.run_options.policy.waivers:
        if not waiver.is_expired:
            findings = list(_applied(waiver, findings, site))
    return findings


def _applied(waiver: Waiver, findings: list[Finding], site: AnySite) -> Iterator[Finding]:
    covers = None
    for finding in findings:
        if finding.status not in WAIVABLE or not id_matches(finding.id, [waiver.id]):
            yield finding
            continue
        covers = covers or _host_test(waiver, site)
        named, rest = split(finding, covers) if waiver.hosts else Parts(finding, None)
        if rest:
            yield rest
        if named:
            yield replace(named, status="skipped", waived=Waived(waiver, finding.status))


def _host_test(waiver: Waiver, site: AnySite) -> Callable[[str], bool]:
    given = [*waiver.hosts, *waiver.members]
    if isinstance(site, Site4):  # its nodes need not be in an inventory
        roles = {GROUP_ROLES.get(name) for name in waiver.hosts}
        given += [str(node) for node in site.nodes if node.role in roles]
    names = set(map(plain_name, every_name(site, given)))
    globs = [name for name in map(plain_name, waiver.hosts) if not set("*?[").isdisjoint(name)]

    def covers(host: str) -> bool:
        name = plain_name(host)
        return name in names or short(name) in names or any(fnmatchcase(name, glob) for glob in globs)

    return covers
