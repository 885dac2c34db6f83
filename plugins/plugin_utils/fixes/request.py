"""The request for the network team."""

from __future__ import annotations

from collections.abc import Iterable

from ..model.derived import grouped
from ..model.tried_flows import TriedFlow
from ..rendering import render
from .network import Machine, NetworkNeeds
from .plan import FixFile


def _blocked_rows(tested: Iterable[TriedFlow]) -> dict[tuple[tuple[str, ...], str], list[str]]:
    """The unreachable targets by sources and port, so that those with the same sources share a row."""
    sources = grouped(
        ((str(Machine(flow.target, flow.target_address)), flow.port), str(Machine(flow.source, flow.source_address)))
        for flow in tested
        if flow.state == "fail"
    )
    return grouped(((tuple(dict.fromkeys(clients)), port), target) for (target, port), clients in sources.items())


def network_request(needs: NetworkNeeds, tested: Iterable[TriedFlow], checks: frozenset[str], subject: str) -> FixFile:
    text = render("network-request.md.j2", subject=subject, needs=needs, blocked=_blocked_rows(tested))
    purpose = "The DNS records, load balancer pools and firewall ports to request from the network team."
    return FixFile("network-request.md", text, purpose, checks)
