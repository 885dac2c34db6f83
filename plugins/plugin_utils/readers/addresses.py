"""IP addresses, networks and ports written as text."""

from __future__ import annotations

import ipaddress
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Union

from ..libraries import netaddr

Address = Union[ipaddress.IPv4Address, ipaddress.IPv6Address]
# Already canonical. A zone has too many for ipaddress to parse each one several times.
PLAIN_IPV4 = re.compile(r"(?:(?:1[0-9][0-9]|2[0-4][0-9]|25[0-5]|[1-9]?[0-9])(?:\.(?!\Z)|\Z)){4}")


@lru_cache(maxsize=4096)
def parse_address(text: str) -> Address | None:
    if ":" not in text and not text[:1].isdigit():
        return None
    try:
        return ipaddress.ip_address(text.partition("%")[0])
    except ValueError:
        return None


@lru_cache(maxsize=8192)
def canonical_ip(text: str) -> str:
    """The canonical form of an address. Other text is returned unchanged."""
    return text if PLAIN_IPV4.fullmatch(text) else str(parse_address(text) or text)


def parse_network(text: str) -> netaddr.IPNetwork | None:
    """A network or a single address. Host bits may be set."""
    # netaddr 0.x would also accept short forms such as "10.1".
    if parse_address(text.partition("/")[0]) is None:
        return None
    try:
        return netaddr.IPNetwork(text)
    except (netaddr.AddrFormatError, ValueError):
        return None


def parse_cidr(text: str) -> netaddr.IPNetwork | None:
    """Only an address with a prefix length, which is what Go's ParseCIDR takes."""
    return parse_network(text) if re.fullmatch(r"[0-9A-Fa-f.:]+/[0-9]+", text) else None


def is_address(text: str) -> bool:
    return bool(PLAIN_IPV4.fullmatch(text)) or parse_address(text) is not None


def ip_version(text: str) -> int:
    """4 or 6, of an address or a network."""
    return 6 if ":" in text else 4


def of_version(version: int, addresses: Iterable[str]) -> list[str]:
    return [address for address in addresses if ip_version(address) == version]


def is_loopback(text: str) -> bool:
    if PLAIN_IPV4.fullmatch(text):
        return text.startswith("127.")
    address = parse_address(text)
    return address is not None and address.is_loopback


@lru_cache(maxsize=4096)
def overlaps(first: str, second: str) -> bool:
    """Whether two networks or addresses share an address."""
    one, other = parse_network(first), parse_network(second)
    if one is None or other is None or one.version != other.version:
        return False
    return one.cidr in other.cidr or other.cidr in one.cidr


def is_subnet_end(cidr: str) -> bool:
    """Whether the address is that of its IPv4 network, or its broadcast address."""
    net = parse_network(cidr)
    return bool(net and net.version == 4 and net.prefixlen < 31 and net.ip in (net[0], net[-1]))


def is_same_site(first: str, second: str) -> bool:
    """Whether two addresses are likely to be on one site's network."""
    return overlaps(f"{first}/{48 if ':' in first else 16}", second)


def port_number(text: str) -> int:
    """0 if the text is not a port."""
    return int(text) if text.isascii() and text.isdecimal() and len(text) < 6 and int(text) < 2**16 else 0
