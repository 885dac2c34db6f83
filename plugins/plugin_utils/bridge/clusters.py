"""Telling an inventory of several OpenShift 3 clusters, which Ansible has merged, from that of one."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import combinations
from pathlib import PurePath
from typing import Any

from ..errors import InputError
from ..knowledge.variables import PARENT_GROUP
from ..wording import listing

_NAMES = ("openshift_master_cluster_hostname", "openshift_clusterid")
# A cluster has one value of each, but a single one that differs on a host's line is more likely a slip.
_TRAITS = (
    "openshift_master_cluster_public_hostname",
    "openshift_master_default_subdomain",
    "openshift_release",
    "openshift_deployment_type",
    "openshift_portal_net",
    "osm_cluster_network_cidr",
)


def refuse_several_clusters(inventory: Mapping[str, Any]) -> None:
    """`inventory` is as evidence holds it. --limit is no way out: the installer takes every master for its own."""
    masters = set(inventory["groups"].get("masters", ()))
    if sources := _own_sources(inventory, masters):
        raise InputError(
            f"{listing(sources)} each describe a cluster, with its own masters, and Ansible has merged them. "
            f"Check them one by one, with one -i for each run: {'; then '.join(f'-i {each}' for each in sources[:3])}"
        )
    if differing := _differing_variables(inventory, masters):
        raise InputError(
            f"The masters differ in {listing(differing)}, so the inventory seems to hold several clusters, which the "
            "installer would merge. Give each cluster an inventory of its own and check them one by one, with one -i "
            f"for each run. If it is one cluster, set each of these once, under [{PARENT_GROUP}:vars]."
        )


def _own_sources(inventory: Mapping[str, Any], masters: set[str]) -> list[str]:
    """The files, or else the folders, that each define the parent group and masters that another lacks."""
    defining = {file for group, file, _ in inventory["group_lines"] if group == PARENT_GROUP}
    defining |= {each["file"] for each in inventory["assignments"] if each["group"] == PARENT_GROUP}
    for source_of in (str, lambda file: str(PurePath(file).parent).partition("/group_vars")[0]):
        listed: dict[str, set[str]] = {source_of(file): set() for file in sorted(defining)}
        for host, file, _ in inventory["host_lines"]:
            if host in masters and source_of(file) in listed:
                listed[source_of(file)].add(host)
        if any(first - second and second - first for first, second in combinations(listed.values(), 2)):
            return [source for source, hosts in listed.items() if hosts]
    return []


def _differing_variables(inventory: Mapping[str, Any], masters: set[str]) -> list[str]:
    groups = {(each["name"], each["file"], each["line"]): each["group"] for each in inventory["assignments"]}
    differing, is_sure = [], False
    for name in (*_NAMES, *_TRAITS):
        settings = [
            each
            for each in inventory["settings"]
            if each["name"] == name and each["state"] == "set" and not masters.isdisjoint(each["hosts"])
        ]
        if len({str(each["value"]) for each in settings}) < 2:
            continue
        differing.append(name)
        scopes = [groups.get((name, each["file"], each["line"])) for each in settings]
        is_by_subgroup = any(scope not in (None, "all", PARENT_GROUP) for scope in scopes) and None not in scopes
        is_shared = sum(len(each["hosts"]) > 1 for each in settings) > 1
        is_sure |= is_by_subgroup or is_shared or (name in _NAMES and not any(scopes))
    return differing if is_sure or len(differing) > 1 else []
