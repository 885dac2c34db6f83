"""Addresses as they appear in text: plain, as networks, in reverse names, and with dashes inside host names."""

from __future__ import annotations

import re
from collections.abc import Callable, Container
from contextlib import suppress

from ..readers.addresses import is_address
from .addresses import Prefix

_QUAD = r"\d{1,3}(?:\.\d{1,3}){3}"
ADDRESS = "|".join(
    (
        r"(?<![\w-])(?P<reverse4>(?:\d{1,3}\.){1,4})in-addr\.arpa",
        r"(?<![\w-])(?P<reverse6>(?:[0-9a-f]\.){1,32})ip6\.arpa",
        r"(?P<before>Reference ID +: )(?P<hexadecimal>[0-9a-f]{8})\b",  # chronyd's source
        r"(?<![\w:])(?P<mac>(?:01-)?[0-9a-f]{2}(?P<sign>[:-])(?:[0-9a-f]{2}(?P=sign)){4}[0-9a-f]{2})(?![\w:])",
        # In node1.10.0.0.5.nip.io and node1-10-0-0-5, the last four numbers are the address.
        rf"(?<!\d)(?<!\bv)(?P<four>{_QUAD})(?!\d|(?:\.\d{{1,3}})+\.[a-z])(?:/(?P<mask>{_QUAD}|\d{{1,2}})(?![\d.]\d|\w))?",
        r"(?<!\d)(?<!\d{4}-\d\d-)(?P<dashed>\d{1,3}(?:-\d{1,3}){3})(?!-?\d)",
        r"(?<!\.\d:)(?<!\.\d\d:)(?<!\.\d\d\d:)"  # in dracut's ip=, a prefix length and empty fields follow the gateway
        r"(?<![\w])(?P<six>(?=[0-9a-f:]*::|(?:[0-9a-f]{1,4}:){7})[0-9a-f]{1,4}(?::{1,2}[0-9a-f]{1,4}){0,7}(?:::)?)"
        r"(?![\w]|\.\d)(?:/(?P<length>\d{1,3})(?!\d))?",
        r"(?<!\d)(?<!\d\.)(?P<three>\d{1,3}(?:\.\d{1,3}){2})(?!\.?\d)",
    )
)
# Gets an address or a network, and for an address that is written with a prefix length, that length.
Replace = Callable[[Prefix, int], Prefix]


def replace_address(found: re.Match[str], replace: Replace) -> str:
    """The match of ADDRESS, other than a MAC address or three numbers, with another address in the same notation."""
    with suppress(ValueError):
        if found["reverse4"]:
            octets = found["reverse4"].split(".")[-2::-1]
            network = f"{'.'.join([*octets, '0', '0', '0'][:4])}/{8 * len(octets)}"
            new = str(replace(Prefix.of(network), 0).address()).split(".")[: len(octets)]
            return ".".join([*reversed(new), "in-addr.arpa"])
        if found["reverse6"]:
            nibbles = found["reverse6"].split(".")[-2::-1]
            bits = replace(Prefix(128, "".join(f"{int(nibble, 16):04b}" for nibble in nibbles)), 0).bits
            return ".".join([*(f"{int(bits[at : at + 4], 2):x}" for at in range(len(bits) - 4, -1, -4)), "ip6.arpa"])
        if found["hexadecimal"]:
            source = replace(Prefix(32, f"{int(found['hexadecimal'], 16):032b}"), 0)
            return f"{found['before']}{int(source.bits, 2):08X}"
        if found["dashed"]:
            return str(replace(Prefix.of(found["dashed"].replace("-", ".")), 0).address()).replace(".", "-")
        address, length = (found["four"], found["mask"]) if found["four"] else (found["six"], found["length"])
        if not found["four"] and not is_address(address):  # HAProxy writes the port after it without brackets
            address, _, port = address.rpartition(":")
            return f"{replace(Prefix.of(address), 0).address()}:{port}" + (f"/{length}" if length else "")
        return _with_length(address, length, replace)
    return found[0]


def replace_block(three: str, known: Container[Prefix], replace: Replace) -> str:
    """Reverse zones' files are named after three bytes, in either order. Other such numbers are versions."""
    for step in (1, -1):
        with suppress(ValueError):
            if (block := Prefix.of(f"{'.'.join(three.split('.')[::step])}.0/24")) in known:
                return ".".join(str(replace(block, 0).address()).split(".")[:3][::step])
    return three


def _with_length(address: str, length: str | None, replace: Replace) -> str:
    whole, suffix = Prefix.of(address), f"/{length}" if length else ""
    try:
        network = Prefix.of(address + suffix)
    except ValueError:  # a mistyped length
        network = whole
    has_host_bits = network.address() != whole.address()
    return f"{(replace(whole, len(network.bits)) if has_host_bits else replace(network, 0)).address()}{suffix}"
