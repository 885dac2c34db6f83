"""Dataclasses to JSON data and back."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, get_type_hints

from .libraries import cattrs

T = TypeVar("T")
FORMAT_KEYS: set[str] = set()  # of each class that has been converted
_SCALARS = frozenset((str, int, float, bool, type(None)))


@dataclass(frozen=True)
class Key:
    """A field's key in saved evidence, as in `Annotated[str, Key("name")]`. The field may be renamed, the key not."""

    name: str


@cache
def keys_of(kind: type) -> dict[str, str]:
    """By field name."""
    hints = get_type_hints(kind, include_extras=True)
    tags = {each.name: getattr(hints[each.name], "__metadata__", ()) for each in fields(kind)}
    keys = {name: found[0].name if found else name for name, found in tags.items()}
    FORMAT_KEYS.update(keys.values())
    return keys


def field_with_key(kind: type, key: str) -> str:
    return next(name for name, each in keys_of(kind).items() if each == key)


def _only(*kinds: type) -> Callable[[Any, Any], Any]:
    """By itself cattrs would convert: None to "None", and "no" to True."""

    def checked(value: Any, _kind: Any) -> Any:
        if not isinstance(value, kinds):
            raise TypeError
        return value

    return checked


def _is_named_tuple(kind: Any) -> bool:
    return hasattr(kind, "_fields")


@cache
def _converter() -> cattrs.Converter:
    converter = cattrs.Converter()

    def named_tuple(kind: Any) -> Callable[[Any, Any], Any]:
        """From a list. cattrs' own hook cannot read postponed annotations."""
        hook = converter.get_structure_hook(as_tuple := tuple[tuple(get_type_hints(kind).values())])  # type: ignore[misc]
        return lambda data, _kind: kind(*hook(data, as_tuple))

    @cache  # cattrs forgets all hooks whenever it meets a new collection type, and generating one takes milliseconds
    def data_class(kind: Any) -> Callable[[Any, Any], Any]:
        renamed: dict[str, Any] = {name: cattrs.override(rename=key) for name, key in keys_of(kind).items()}
        return cattrs.gen.make_dict_structure_fn(kind, converter, **renamed)

    converter.register_structure_hook_factory(_is_named_tuple, named_tuple)
    converter.register_structure_hook_factory(is_dataclass, data_class)
    for kinds in ((str,), (bool,), (int,), (float, int)):
        converter.register_structure_hook(kinds[0], _only(*kinds))
    return converter


@cache
def _layout(kind: type) -> tuple[tuple[str, str, bool], ...]:
    """Each field's name and key, and whether its default is None."""
    keys = keys_of(kind)
    return tuple((each.name, keys[each.name], each.default is None) for each in fields(kind))


def by_key(value: Any) -> dict[str, Any]:
    """The fields of a dataclass. Only None is left out, so that a changed default cannot change what a file means."""
    found = {}
    for name, key, is_optional in _layout(value.__class__):
        if (item := getattr(value, name)) is not None or not is_optional:
            found[key] = item
    return found


def to_data(value: object) -> Any:
    """It follows the values, not their annotations, so it costs nothing for the classes that a run does not use."""
    if type(value) in _SCALARS:
        return value
    if isinstance(value, (list, tuple)):
        return [item if type(item) in _SCALARS else to_data(item) for item in value]
    if is_dataclass(value):
        value = by_key(value)
    if isinstance(value, dict):
        return {key: item if type(item) in _SCALARS else to_data(item) for key, item in value.items()}
    return value


def to_json(value: object) -> str:
    """The JSON text of `to_data(value)`, without the copy."""
    return json.dumps(value, default=by_key, check_circular=False)


def from_data(kind: type[T], data: object) -> T:
    """Keys that no field has are ignored. Raises cattrs' BaseValidationError for data that does not fit."""
    return _converter().structure(data, kind)
