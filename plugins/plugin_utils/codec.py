"""Dataclasses to JSON data and back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, get_type_hints

from cattrs import Converter
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

T = TypeVar("T")
FORMAT_KEYS: set[str] = set()  # of each class that has been converted


@dataclass(frozen=True)
class Key:
    """A field's key in saved evidence, as in `Annotated[str, Key("name")]`. The field may be renamed, the key not."""

    name: str


@cache
def keys_of(kind: type) -> dict[str, str]:
    """By field name."""
    hints = get_type_hints(kind, include_extras=True)
    tags = {each.name: getattr(hints[each.name], "__metadata__", ()) for each in fields(kind)}
    return {name: found[0].name if found else name for name, found in tags.items()}


def field_with_key(kind: type, key: str) -> str:
    return next(name for name, each in keys_of(kind).items() if each == key)


def _overrides(kind: type) -> dict[str, Any]:
    """Only None is left out, so that a changed default cannot change what a saved file means."""
    keys = keys_of(kind)
    FORMAT_KEYS.update(keys.values())
    return {each.name: override(rename=keys[each.name], omit_if_default=each.default is None) for each in fields(kind)}


def _only(*kinds: type) -> Callable[[Any, Any], Any]:
    """By itself cattrs would convert: None to "None", and "no" to True."""

    def checked(value: Any, _kind: Any) -> Any:
        if not isinstance(value, kinds):
            raise TypeError
        return value

    return checked


def _is_named_tuple(kind: Any) -> bool:
    return hasattr(kind, "_fields")


def _named_tuple(kind: Any) -> Callable[[Any, Any], Any]:
    """As a list. cattrs' own hook cannot read postponed annotations."""
    hook = _CONVERTER.get_structure_hook(as_tuple := tuple[tuple(get_type_hints(kind).values())])  # type: ignore[misc]
    return lambda data, _kind: kind(*hook(data, as_tuple))


_CONVERTER = Converter()
_CONVERTER.register_structure_hook_factory(_is_named_tuple, _named_tuple)
_CONVERTER.register_unstructure_hook_func(_is_named_tuple, list)
# cattrs forgets all hooks whenever it meets a new collection type, and generating one takes milliseconds.
_CONVERTER.register_structure_hook_factory(
    is_dataclass, cache(lambda kind: make_dict_structure_fn(kind, _CONVERTER, **_overrides(kind)))
)
_CONVERTER.register_unstructure_hook_factory(
    is_dataclass, cache(lambda kind: make_dict_unstructure_fn(kind, _CONVERTER, **_overrides(kind)))
)
_CONVERTER.register_unstructure_hook_func(lambda kind: kind is Any, lambda value: value)
for _kinds in ((str,), (bool,), (int,), (float, int)):
    _CONVERTER.register_structure_hook(_kinds[0], _only(*_kinds))


def to_data(value: object) -> Any:
    return _CONVERTER.unstructure(value)


def from_data(kind: type[T], data: object) -> T:
    """Keys that no field has are ignored. Raises cattrs' BaseValidationError for data that does not fit."""
    return _CONVERTER.structure(data, kind)
