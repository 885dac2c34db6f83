"""The nodes that a cluster should have, and which of its real nodes each is."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from ...readers.addresses import canonical_ip
from ...readers.cluster.kubernetes import KubeNode
from ...readers.source import Line
from ..derived import grouped
from ..names import short


@dataclass(eq=False)
class Expected:
    label: str
    names: list[str]
    addresses: list[str]
    locations: list[Line] = field(default_factory=list)
    is_certain: bool = True

    @property
    def short_names(self) -> set[str]:
        return set(map(short, self.names))


# Most reliable first. Behind NAT every machine has the same address, so a key counts only if one node has it.
_KEYS: tuple[Callable[[list[str], list[str]], Iterable[str]], ...] = (
    lambda names, _: [name.lower() for name in names[:1]],
    lambda names, _: [name.lower() for name in names],
    lambda names, _: map(short, names),
    lambda _, addresses: map(canonical_ip, addresses),
)


def matched(expected: list[Expected], nodes: list[KubeNode]) -> dict[Expected, KubeNode]:
    """No node is matched with two machines."""
    found: dict[Expected, KubeNode] = {}
    for keys in _KEYS:
        taken = {node.name for node in found.values()}
        by_key = grouped((key, node) for node in nodes for key in set(keys([node.name], node.addresses)))
        for machine in (each for each in expected if each not in found):
            alike = (by_key.get(key, []) for key in keys(machine.names, machine.addresses))
            if free := [each[0] for each in alike if len(each) == 1 and each[0].name not in taken]:
                found[machine] = free[0]
                taken.add(free[0].name)
    return found
