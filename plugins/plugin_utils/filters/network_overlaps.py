"""Find networks that overlap."""

from __future__ import annotations

from itertools import combinations, product

from ..errors import InputError
from ..option_values import as_list
from ..readers.addresses import overlaps, parse_network


def _networks(given: object) -> list[str]:
    texts = [str(item).strip() for item in as_list(given)]
    if wrong := [text for text in texts if parse_network(text) is None]:
        raise InputError(f'"{wrong[0]}" is not a network or an address')
    return texts


def network_overlaps(networks: object, others: object = None) -> list[list[str]]:
    own = _networks(networks)
    pairs = combinations(own, 2) if others is None else product(own, _networks(others))
    return [list(pair) for pair in pairs if overlaps(*pair)]
