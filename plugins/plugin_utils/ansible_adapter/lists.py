"""How every list option is read, in roles, modules and filters."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import yaml


def as_list(given: object) -> list[Any]:
    """From a list, one value, or text as `-e name=value` and an INI inventory give it. A list's items stay whole."""
    if isinstance(given, str):
        items = _split("".join(given).strip())
    else:
        items = list(given) if isinstance(given, Iterable) and not isinstance(given, Mapping) else [given]
    return [item for item in items if item is not None and item != ""]


def _split(text: str) -> list[Any]:
    if os.path.exists(text):  # a file's name may hold a comma
        return [text]
    if text.startswith(("[", "{")):
        with suppress(yaml.YAMLError, RecursionError):  # [fd00::1]:443 and [ab]* are no lists
            parsed = yaml.load(text, yaml.BaseLoader)  # builds only text, lists and mappings
            if isinstance(parsed, list if text.startswith("[") else dict):
                return as_list(parsed)
    return [part.strip() for part in text.split(",")]
