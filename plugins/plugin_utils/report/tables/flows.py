"""Connections as a matrix of from and to."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from ...model.sites import AnySite
from ...model.tried_flows import TriedFlow
from ...readers.addresses import is_address

MOST_HOSTS = 12  # with a row and a column of their own


@dataclass
class Cell:
    passed: Counter[str] = field(default_factory=Counter)  # by port
    others: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # by state, port and outcome


class Matrix(NamedTuple):
    sources: list[str]
    targets: list[str]
    cells: dict[tuple[str, str], Cell]
    is_grouped: bool
    domain: str  # with its first dot, if every host has it


def flow_matrix(flows: list[TriedFlow], site: AnySite | None) -> Matrix:
    roles = {host.name: ", ".join(sorted(host.roles)) for host in site.subjects} if site else {}
    seen = dict.fromkeys(name for flow in flows for name in (flow.source, flow.target))
    hosts = [name for name in {**roles, **seen} if name in seen]
    labels = {host: host for host in hosts} if len(hosts) <= MOST_HOSTS else _grouped(hosts, roles, flows)
    cells: dict[tuple[str, str], Cell] = {}
    for flow in flows:
        if (pair := (labels[flow.source], labels[flow.target])) not in cells:
            cells[pair] = Cell()
        if flow.state == "pass":
            cells[pair].passed[flow.port] += 1
        else:
            cells[pair].others[flow.state, flow.port, flow.outcome] += 1
    order = list(dict.fromkeys(labels.values()))
    domains = {"" if is_address(host) else host.partition(".")[2] for host in hosts}
    return Matrix(
        [label for label in order if any(source == label for source, _ in cells)],
        [label for label in order if any(target == label for _, target in cells)],
        cells,
        len(hosts) > MOST_HOSTS,
        f".{domains.pop()}" if len(domains) == 1 and all(domains) else "",
    )


def _grouped(hosts: list[str], roles: dict[str, str], flows: list[TriedFlow]) -> dict[str, str]:
    """The hosts with the most blocked flows stay apart; the others go together by their roles."""
    blocked = Counter(name for flow in flows if flow.state == "fail" for name in (flow.source, flow.target))
    apart = [name for name, _ in blocked.most_common(MOST_HOSTS // 2)]
    sizes = Counter(roles.get(host, "") for host in hosts if host not in apart)
    labels = {host: host for host in apart}
    for host in hosts:
        role = roles.get(host, "")
        labels.setdefault(host, host if sizes[role] == 1 else f"{sizes[role]} hosts" + (f" ({role})" if role else ""))
    return labels
