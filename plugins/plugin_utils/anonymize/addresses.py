"""Replacement addresses, with the same order, networks and overlaps."""

from __future__ import annotations

import ipaddress
import random
from collections.abc import Iterable
from typing import NamedTuple

from ..knowledge import networks, site4

# Checks compare with these, and evidence need not name them. What is inside one stays inside.
_WELL_KNOWN = (
    *("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7", "fe80::/10", "2000::/3"),
    *(networks.POD_NETWORK, networks.EARLY_POD_NETWORK, networks.SERVICE_NETWORK, networks.DOCKER_BRIDGE),
    *site4.DEFAULT_NETWORKS.values(),
    *site4.OVN_NETWORKS,
)
# These mean the same everywhere. Netmasks are in 224.0.0.0/3.
_UNCHANGED = (
    *("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/3", "8.8.8.8/32", "1.1.1.1/32", "100.100.100.200/32"),
    *("::/80", "ff00::/8", "fd00:ec2::/32"),
)
_TRIES = 200
_KEPT_BITS = 8  # the last byte distinguishes the network and broadcast addresses from the others


class Prefix(NamedTuple):
    """An address, or the leading bits that make a network."""

    width: int  # 32 or 128
    bits: str

    @classmethod
    def of(cls, text: str) -> Prefix:
        network = ipaddress.ip_network(text, strict=False)
        width = network.max_prefixlen
        return cls(width, f"{int(network.network_address):0{width}b}"[: network.prefixlen])

    def address(self) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
        number = int(self.bits.ljust(self.width, "0"), 2)
        return ipaddress.IPv4Address(number) if self.width == 32 else ipaddress.IPv6Address(number)


_WELL_KNOWN_PREFIXES = {
    Prefix(width, bits[:end]) for width, bits in map(Prefix.of, (*_WELL_KNOWN, *_UNCHANGED)) for end in range(len(bits))
}
_UNCHANGED_STARTS = {
    width: tuple(each.bits[: width - _KEPT_BITS] for each in map(Prefix.of, _UNCHANGED) if each.width == width)
    for width in (32, 128)
}


def _is_unchanged(prefix: Prefix) -> bool:
    return prefix.bits.startswith(_UNCHANGED_STARTS[prefix.width])


class AddressMap:
    """Flips bits at random, each depending on those before it, so that common prefixes stay common.

    A bit at which two known prefixes diverge is not flipped, and that keeps their order.
    """

    def __init__(self, seen: Iterable[Prefix], with_host_bits: Iterable[tuple[Prefix, int]]) -> None:
        originals, hosts = set(seen), set(with_host_bits)
        nodes = {Prefix(each.width, each.bits[:end]) for each in originals for end in range(len(each.bits) + 1)}
        self._fixed = _WELL_KNOWN_PREFIXES | {
            Prefix(w, bits[:-1]) for w, bits in nodes if bits[-1:] == "1" and (w, f"{bits[:-1]}0") in nodes
        }
        self._random = random.SystemRandom()
        blocks = {Prefix(width, bits[: width - _KEPT_BITS]) for width, bits in originals if len(bits) == width}
        best: tuple[int, dict[Prefix, Prefix]] | None = None
        for _ in range(_TRIES if len(blocks) < 100 else 5):
            self._mapped: dict[Prefix, Prefix] = {}
            flaws = sum(self[block] in blocks and not _is_unchanged(block) for block in blocks)
            # An address that is written with a prefix length must not become the network address.
            flaws += len(blocks) * sum("1" not in self[address].bits[length:] for address, length in hosts)
            if best is None or flaws < best[0]:
                best = flaws, self._mapped
            if not flaws:
                break
        self._mapped = best[1] if best else {}

    def __getitem__(self, prefix: Prefix) -> Prefix:
        width, bits = prefix
        if not bits or _is_unchanged(prefix):
            return prefix
        if len(bits) > width - _KEPT_BITS:
            return Prefix(width, self[Prefix(width, bits[: width - _KEPT_BITS])].bits + bits[width - _KEPT_BITS :])
        if prefix not in self._mapped:
            parent = Prefix(width, bits[:-1])
            sibling = self._mapped.get(Prefix(width, parent.bits + "10"[int(bits[-1])]))
            if sibling:
                last = "10"[int(sibling.bits[-1])]
            else:
                last = bits[-1] if parent in self._fixed else self._random.choice("01")
            self._mapped[prefix] = Prefix(width, self[parent].bits + last)
        return self._mapped[prefix]
