"""The masters that a site has, whatever number install-config asks for."""

from __future__ import annotations

from typing import NamedTuple

from ...evidence.site_options import Node
from .boot import kernel_args
from .site import Site4


class MasterCount(NamedTuple):
    masters: list[Node]
    left_over: list[Node]  # extra masters that only a zone or DHCP lists, while the others are in use
    without_entry: list[Node]  # no boot entry, while the other masters have one each
    without_record: list[Node]  # no DNS record, while other masters have one


def count_masters(site: Site4) -> MasterCount:
    masters = list(site.nodes.with_role("master"))
    if site.options.nodes:
        return MasterCount(masters, [], [], [])
    sources = site.nodes.sources
    all_in_use = all(map(sources.is_in_use, masters))
    left_over = [node for node in sources.spares if all_in_use and not sources.is_in_use(node)]
    without_entry = [node for node in masters if "boot" not in sources.found_in[node]]
    if without_entry == masters or _has_shared_entry(site) or _has_example(site):
        without_entry = []
    has_records = any("dns" in sources.found_in[node] for node in masters)
    without_record = [node for node in masters if has_records and not node.name]
    masters += [node for node in sources.spares if node not in left_over]
    return MasterCount(masters, left_over, without_entry, without_record)


def lists_masters(site: Site4) -> bool:
    """An example that no other file backs says nothing about their number."""
    masters = site.nodes.with_role("master")
    if site.options.nodes or len(masters) != 1 or site.nodes.master_count == 1:
        return bool(masters)
    return site.nodes.sources.found_in[masters[0]] != {"boot"} or not _has_example(site)


def _has_example(site: Site4) -> bool:
    """Whether a script or a README shows only one master. It is then edited or repeated for the others."""
    scripted = {entry.location for entry in site.boot_entries if entry.is_scripted}
    shown = [node for node in site.nodes.with_role("master") if "boot" in site.nodes.sources.found_in[node]]
    return len(shown) == 1 and not scripted.isdisjoint(shown[0].locations)


def _has_shared_entry(site: Site4) -> bool:
    """Whether a boot entry that belongs to no single machine can install a master."""
    owned = {location for node in site.nodes for location in node.locations}
    return any(
        (entry.location not in owned or entry.is_conditional)
        and kernel_args.role_of_file(kernel_args.ignition_source(entry)) in ("master", "")
        for entry in filter(kernel_args.installs, site.possible_entries)
    )
