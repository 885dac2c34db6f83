"""Caching what is computed from a site."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import wraps
from typing import Any, Generic, TypeVar, cast

Derive = TypeVar("Derive", bound=Callable[..., Any])
Item = TypeVar("Item")
Key = TypeVar("Key")


def once_per_site(derive: Derive) -> Derive:
    """Keep the result of `derive(site, ...)`, which several checks, or one check for every host, would repeat.

    Callers share the result, so none may change it.
    """

    @wraps(derive)
    def cached(site: Any, *arguments: Hashable) -> Any:
        key = derive, arguments
        if key not in site.derived:
            site.derived[key] = derive(site, *arguments)
        return site.derived[key]

    return cast(Derive, cached)


def grouped(pairs: Iterable[tuple[Key, Item]]) -> dict[Key, list[Item]]:
    """The items by key, both in their first order."""
    groups: dict[Key, list[Item]] = {}
    for key, item in pairs:
        groups.setdefault(key, []).append(item)
    return groups


class Index(Generic[Item]):
    """Finds items by any of their keys, where a search for each host would grow with the square of their number."""

    def __init__(self, items: Iterable[Item], keys_of: Callable[[Item], Iterable[Hashable]]) -> None:
        self._items = list(items)
        self._positions = grouped((key, index) for index, item in enumerate(self._items) for key in keys_of(item))

    def find(self, keys: Iterable[Hashable]) -> list[Item]:
        """Those with any of the keys, each once and in their first order."""
        positions = {position for key in keys for position in self._positions.get(key, ())}
        return [self._items[position] for position in sorted(positions)]
