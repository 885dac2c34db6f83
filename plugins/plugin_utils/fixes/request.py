"""The sheet for the network team."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ..model.tried_flows import TriedFlow
from ..rendering import render
from .network import Machine, NetworkNeeds
from .plan import FixFile


class Blocked(NamedTuple):
    sources: list[str]
    targets: list[str]
    port: str


def blocked_flows(tried: Iterable[TriedFlow]) -> list[Blocked]:
    """Targets that the same sources cannot reach share a row."""
    sources: dict[tuple[str, str], dict[str, None]] = {}
    for flow in tried:
        if flow.state == "fail":
            target = str(Machine(flow.target, flow.target_address))
            sources.setdefault((target, flow.port), {})[str(Machine(flow.source, flow.source_address))] = None
    targets: dict[tuple[tuple[str, ...], str], list[str]] = {}
    for (target, port), callers in sources.items():
        targets.setdefault((tuple(callers), port), []).append(target)
    return [Blocked(list(callers), called, port) for (callers, port), called in targets.items()]


def request_sheet(needs: NetworkNeeds, blocked: list[Blocked], checks: frozenset[str]) -> FixFile:
    text = render("network-request.md.j2", needs=needs, blocked=blocked)
    return FixFile("network-request.md", text, "Records, pools and flows, to hand to the network team.", checks)
