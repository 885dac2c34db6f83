"""Detecting an inventory in which Ansible has merged several clusters."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import Path

from ..collect.vantage import Controller
from ..errors import InputError
from ..evidence.inventory import InventoryEvidence
from ..knowledge.variables import PARENT_GROUP
from ..readers.inventory.outline import Assignment, Mention, Outline
from ..wording import listing

_NAMES = ("openshift_master_cluster_hostname", "openshift_clusterid")
# A cluster has one value of each, but a single one that differs on a host's line is more likely a typo.
_SETTINGS = (
    "openshift_master_cluster_public_hostname",
    "openshift_master_default_subdomain",
    "openshift_release",
    "openshift_deployment_type",
    "openshift_portal_net",
    "osm_cluster_network_cidr",
)
_SPLIT = (
    "The installer would merge them. Give each cluster an inventory of its own and check them one by one, with one -i "
    "for each run."
)
_MOST_SHOWN = 3


def refuse_several_clusters(inventory: InventoryEvidence, sources: Sequence[str]) -> None:
    """For OpenShift 3. --limit does not help: the installer treats all masters as one cluster."""
    masters = set(inventory.groups.get("masters", ()))
    mentions = [each for each in inventory.host_lines if each.name in masters]
    headings = [each for each in inventory.group_lines if each.name == PARENT_GROUP]
    defining = {each.file for each in inventory.assignments if each.group == PARENT_GROUP}
    _refuse_merged(defining.union(each.file for each in headings), mentions, sources)

    def part_of(host: Mention) -> str:
        return f"{host.file}:{sum(each.file == host.file and each.line < host.line for each in headings)}"

    if len(headings) > len({each.file for each in headings}) and _with_own_hosts(mentions, part_of):
        raise InputError(f"The inventory defines {PARENT_GROUP} more than once, each time with other masters. {_SPLIT}")
    if differing := _differing_variables(inventory, masters):
        raise InputError(
            f"The masters differ in {listing(differing)}, so the inventory seems to contain several clusters. {_SPLIT} "
            f"If it is one cluster, set each of these once, under [{PARENT_GROUP}:vars]."
        )


def refuse_several_sites(outline: Outline, sources: Sequence[str]) -> None:
    """For OpenShift 4. Where two sources name a cluster for the same group, Ansible keeps only the later name."""
    naming: dict[tuple[str, str], list[Assignment]] = {}
    for each in outline.assignments:
        if each.group and each.name in ("shiftready_install_dir", "shiftready_cluster_domain"):
            naming.setdefault((each.name, each.group), []).append(each)
    for assignments in naming.values():
        if len({each.text for each in assignments}) > 1:
            _refuse_merged({each.file for each in assignments}, outline.hosts, sources)


def _refuse_merged(defining: set[str], hosts: list[Mention], sources: Sequence[str]) -> None:
    """`defining` are the files that define a cluster. Its hosts may be in the same file, or in the same folder."""
    given = [Controller().shown(source) for source in sources]
    for source_of in (str, _folder):
        own = set(map(source_of, defining))
        listed = [host._replace(file=source) for host in hosts if (source := source_of(host.file)) in own]
        if parts := _with_own_hosts(listed, lambda host: host.file):
            # A folder may contain more than an inventory, so what the user typed comes first.
            inside = ([each for each in given if _folder(each) == part] for part in parts)
            runs = [
                " ".join(f"-i {shlex.quote(each)}" for each in files or [part]) for part, files in zip(parts, inside)
            ]
            raise InputError(
                f"{listing(parts)} each describe a cluster with hosts of its own, and Ansible has merged them. "
                f"Check them one by one: {'; then '.join(runs[:_MOST_SHOWN])}"
            )


def _folder(file: str) -> str:
    return str(Path(file).parent).partition("/group_vars")[0]


def _with_own_hosts(hosts: list[Mention], part_of: Callable[[Mention], str]) -> list[str]:
    """The parts of the inventory, if two of them each have a host that the other lacks."""
    parts: dict[str, set[str]] = {}
    for host in hosts:
        parts.setdefault(part_of(host), set()).add(host.name)
    are_separate = any(first - second and second - first for first, second in combinations(parts.values(), 2))
    return list(parts) if are_separate else []


def _differing_variables(inventory: InventoryEvidence, masters: set[str]) -> list[str]:
    groups: dict[object, str | None] = {(each.name, each.file, each.line): each.group for each in inventory.assignments}
    differing, is_sure = [], False
    for name in (*_NAMES, *_SETTINGS):
        settings = [
            each
            for each in inventory.settings
            if each.name == name and each.state == "set" and not masters.isdisjoint(each.hosts)
        ]
        if len({str(each.value) for each in settings}) < 2:
            continue
        differing.append(name)
        scopes = [groups.get((name, each.file, each.line)) for each in settings]
        is_by_subgroup = any(scope not in (None, "all", PARENT_GROUP) for scope in scopes) and None not in scopes
        is_shared = sum(len(each.hosts) > 1 for each in settings) > 1
        is_sure |= is_by_subgroup or is_shared or (name in _NAMES and not any(scopes))
    return differing if is_sure or len(differing) > 1 else []
