"""Why a host lacks a variable that appears in the inventory."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ....knowledge.variables import PARENT_GROUP
from ....model.derived import Index, once_per_site
from ....model.finding import Finding, fail_or_warn
from ....model.host import Host
from ....model.openshift3.site import Site3
from ....readers.inventory.outline import Assignment
from ....readers.source import Line


def assignment_location(assignment: Assignment) -> Line:
    scope = f"group {assignment.group}" if assignment.group else assignment.hosts[0]
    return Line(f"{assignment.name} is set for {scope}", assignment.file, assignment.line)


@once_per_site
def _by_meant_name(site: Site3) -> Index[Assignment]:
    """By the correctly spelt name and the host, which is None for a group."""

    def keys_of(each: Assignment) -> list[tuple[str, str | None]]:
        meant = site.inventory.misspellings.get(each.name, each.name)
        return [(meant, None)] if each.group else [(meant, host) for host in each.hosts]

    return Index(site.inventory.assignments, keys_of)


def missing_variable(
    site: Site3, host: Host, names: tuple[str, ...], message: str, fix: str, **details: Any
) -> Finding:
    """A finding about variables that the host lacks, with the lines that were probably meant to set them."""
    inventory = site.inventory
    written = [a for name in names for a in _by_meant_name(site).find([(name, host.name), (name, None)])]
    mistyped = [a for a in written if a.name not in names]
    for_others = [a for a in written if a.name in names and a.group]
    evidence = [*map(assignment_location, mistyped or for_others)] or inventory.host_location(host.name)
    finding = fail_or_warn(message, fix, evidence, **details)
    if mistyped:
        return replace(finding, caused_by="inventory.misspelt_variable")
    files = {assignment.file for assignment in for_others}
    if any(f.kind == "ignored" and not f.line and f.file in files for f in inventory.faults):
        return replace(finding, caused_by="inventory.misread")
    groups = {assignment.group for assignment in for_others}
    if any(f.kind.startswith("undefined") and f.group in groups for f in inventory.faults):
        return replace(finding, caused_by="inventory.undefined_group")
    return replace(finding, caused_by="inventory.parent_group") if PARENT_GROUP in groups else finding
