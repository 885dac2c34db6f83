"""Reads the output of `ip addr` and `ip route`.

Sample input::

    2: eth0    inet 192.0.2.21/24 scope global eth0
    default via 192.0.2.1 dev eth0
"""

from __future__ import annotations

import re
from dataclasses import dataclass

from ..addresses import is_address, parse_network
from ..text import numbered_lines

_DEVICE = re.compile(r"\d+:\s+([^\s:@]+)")
_ADDRESS = re.compile(r"\binet6?\s+([0-9a-f.:]+)(?:\s+peer\s+[0-9a-f.:]+)?/([0-9]{1,3})\b")
_DEAD_ENDS = ("blackhole", "unreachable", "prohibit")


@dataclass(frozen=True)
class InterfaceAddress:
    device: str
    address: str
    prefix: int

    @property
    def cidr(self) -> str:
        return f"{self.address}/{self.prefix}"

    def __str__(self) -> str:
        return f"{self.cidr} on {self.device}"


@dataclass(frozen=True)
class Route:
    destination: str  # a network, an address or "default"
    device: str
    gateway: str
    source: str
    text: str

    @property
    def is_dead_end(self) -> bool:
        return self.text.startswith(_DEAD_ENDS)


def read_addresses(text: str) -> list[InterfaceAddress]:
    """Output of `ip addr`, with or without -o."""
    addresses, device = [], ""
    for _, line in numbered_lines(text):
        if header := _DEVICE.match(line):
            device = header[1]
        if (found := _ADDRESS.search(line)) and is_address(found[1]):
            addresses.append(InterfaceAddress(device, found[1], int(found[2])))
    return addresses


def read_routes(text: str, *, with_dead_ends: bool = False) -> list[Route]:
    """Output of `ip route` or `ip route get`. Dead ends are blackhole, unreachable and prohibit routes."""
    routes = []
    for _, line in numbered_lines(text):
        words = line.split()
        if with_dead_ends and words[0] in _DEAD_ENDS and words[1:]:
            del words[0]
        if words[0] == "default" or parse_network(words[0]) is not None:
            after = dict(zip(words, words[1:]))
            routes.append(Route(words[0], after.get("dev", ""), after.get("via", ""), after.get("src", ""), line))
    return routes
