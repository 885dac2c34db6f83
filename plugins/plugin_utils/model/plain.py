"""Dataclasses back from the plain data that evidence holds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

from ..readers.source import Line


def from_plain(kind: Any, data: Any) -> Any:
    """The reverse of dataclasses.asdict followed by JSON."""
    return _reader(kind)(data)


@cache
def _reader(kind: Any) -> Callable[[Any], Any]:
    """Looks into each type once, however many values have it."""
    container, parts = get_origin(kind), get_args(kind)
    if kind is Line:
        return lambda data: Line(*data)
    if container in (list, tuple):
        return lambda data: container(map(_reader(parts[0]), data))
    if container is dict:
        return lambda data: {key: _reader(parts[1])(item) for key, item in data.items()}
    if isinstance(kind, type) and is_dataclass(kind):
        fields = {name: _reader(each) for name, each in get_type_hints(kind).items()}
        return lambda data: kind(**{name: fields[name](item) for name, item in data.items()})
    return lambda data: data
