"""Finding the hosts that a skip or a waiver names in a finding."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

from ..model.finding import Finding
from ..model.names import short
from ..model.openshift4.site import Site4
from ..model.requirements import plain_name
from ..model.sites import AnySite


class Parts(NamedTuple):
    named: Finding | None  # the part about the named hosts, which it lists
    rest: Finding | None


def every_name(site: AnySite, hosts: Iterable[str]) -> set[str]:
    """That a finding may use for these hosts of the inventory."""
    names = set(hosts)
    if not isinstance(site, Site4):
        return names
    plain = set(map(plain_name, names))
    nodes = [node for host, node in site.booted.items() if host.name in names]
    nodes += [
        node
        for node in site.nodes
        if plain & {plain_name(node.label), node.name, short(node.name), *site.dns.full_names(node.name)}
    ]
    return names | {name for node in nodes for name in (str(node), *site.dns.full_names(node.name))}


def split(finding: Finding, is_named: Callable[[str], bool]) -> Parts:
    """A finding without hosts is about those of its lines. A line without a host keeps it about the whole site."""
    about = dict.fromkeys(finding.hosts or (line.host or "" for line in finding.evidence))
    if not (named := dict.fromkeys(host for host in about if host and is_named(host))):
        return Parts(None, finding)
    if len(named) == len(about):
        return Parts(replace(finding, hosts=tuple(named)), None)
    own_lines = tuple(line for line in finding.evidence if line.host in named or line.host not in about)
    other_lines = tuple(line for line in finding.evidence if line.host not in named)
    other_hosts = tuple(host for host in finding.hosts if host not in named)
    return Parts(
        replace(finding, hosts=tuple(named), evidence=own_lines),
        replace(finding, hosts=other_hosts, evidence=other_lines),
    )
