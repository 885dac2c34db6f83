"""Random MAC addresses that keep what the checks read from the real ones."""

from __future__ import annotations

import secrets
from collections.abc import Iterable

from ..knowledge.links import LOCAL_MAC, PORTS_OF_A_CARD


def new_macs(macs: Iterable[str]) -> dict[str, list[str]]:
    """Takes twelve hexadecimal digits, and gives six pairs. The ports of one card stay as close as they are."""
    new, last, shift = {}, -PORTS_OF_A_CARD, 0
    for number in sorted(int(mac, 16) for mac in macs):
        if number - last >= PORTS_OF_A_CARD:
            shift = (number & LOCAL_MAC | secrets.randbits(39)) - number
        new[f"{number:012x}"], last = (number + shift).to_bytes(6, "big").hex(" ").split(), number
    return new
