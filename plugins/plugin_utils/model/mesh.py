"""Sampling the flows from every node to every other, which would grow with the square of their number."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from ..readers.addresses import parse_network
from .derived import grouped
from .finding import MissingEvidence
from .host import Host

# With more nodes than this, each is tested only from its next few neighbours and from one node of every subnet.
FULL_MESH_NODES = 20
NEIGHBOURS = 4


def _subnet(host: Host, address_of: Callable[[Host], str]) -> str:
    with suppress(MissingEvidence):
        address = address_of(host)
        prefix = next(entry.prefix for entry in host.facts.global_addresses if entry.address == address)
        return str(getattr(parse_network(f"{address}/{prefix}"), "cidr", ""))
    return ""


def sampled_clients(nodes: list[Host], address_of: Callable[[Host], str]) -> dict[Host, set[Host]]:
    """For each node, the nodes that connect to it."""
    subnets = grouped((_subnet(node, address_of), node) for node in nodes)
    return {
        node: {nodes[(index + step) % len(nodes)] for step in range(1, NEIGHBOURS + 1)}
        | {members[index % len(members)] for members in subnets.values()}
        for index, node in enumerate(nodes)
    }
