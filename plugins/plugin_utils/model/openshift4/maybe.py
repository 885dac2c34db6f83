"""Three-valued logic, for access rules that the evidence cannot always decide."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Optional

Maybe = Optional[bool]  # None means undecided


def any_of(values: Iterable[Maybe]) -> Maybe:
    found = set(values)
    return True if True in found else None if None in found else False


def negated(value: Maybe, when: bool = True) -> Maybe:
    return None if value is None else value != when
