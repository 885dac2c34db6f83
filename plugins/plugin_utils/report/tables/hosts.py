"""Hosts against the checks that name them."""

from __future__ import annotations

from typing import NamedTuple

from ...evidence.document import Evidence
from ...model.finding import WORST_FIRST, Finding
from ...model.openshift4.site import Site4
from ...model.sites import AnySite


class Row(NamedTuple):
    hosts: list[str]  # those with the same results share a row
    statuses: tuple[str, ...]
    unchecked: int  # how many checks could not run on each


class Grid(NamedTuple):
    checks: list[str]  # those with a fault: one dead host would give every other check a column
    rows: list[Row]
    quiet: list[str]  # hosts that no finding names


def host_grid(findings: list[Finding], site: AnySite | None, evidence: Evidence) -> Grid:
    worst: dict[str, dict[str, str]] = {}
    checks: dict[str, None] = {}
    for finding in sorted(findings, key=lambda each: WORST_FIRST.index(each.status)):
        for host in finding.hosts if finding.status != "pass" else ():
            if finding.is_fault or finding.waived:
                checks[finding.id] = None
            worst.setdefault(host, {}).setdefault(finding.id, "waived" if finding.waived else finding.status)
    alike: dict[tuple[tuple[str, ...], int], list[str]] = {}
    for host, statuses in worst.items():
        unchecked = sum(status in ("unknown", "skipped") for status in statuses.values())
        alike.setdefault((tuple(statuses.get(check, "") for check in checks), unchecked), []).append(host)
    known = [
        *(host.name for host in (site.subjects if site else ())),
        *map(str, site.nodes if isinstance(site, Site4) and not site.booted else ()),
        *evidence.hosts,
    ]
    quiet = [host for host in dict.fromkeys(known) if host not in worst]
    return Grid(list(checks), [Row(hosts, *results) for results, hosts in alike.items()], quiet)
