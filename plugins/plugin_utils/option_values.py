"""Converting the values that users give to roles, modules and filters."""

from __future__ import annotations

import os
import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from .errors import InputError
from .libraries import yaml
from .results import content_of

_OUTPUT_KEYS = ("stdout", "stderr", "module_stdout", "module_stderr", "msg", "results")


def as_list(given: object) -> list[Any]:
    """From a list, one value, or text as `-e name=value` and an INI inventory give it. List items are not split."""
    if isinstance(given, str):
        items = _split("".join(given).strip())
    else:
        items = list(given) if isinstance(given, Iterable) and not isinstance(given, Mapping) else [given]
    return [item for item in items if item is not None and item != ""]


def _split(text: str) -> list[Any]:
    if os.path.exists(text):  # a file name may contain a comma
        return [text]
    if text.startswith(("[", "{")):
        with suppress(yaml.YAMLError, RecursionError):  # [fd00::1]:443 and [ab]* are not lists
            parsed = yaml.load(text, yaml.BaseLoader)  # builds only text, lists and mappings
            if isinstance(parsed, list if text.startswith("[") else dict):
                return as_list(parsed)
    return [part.strip() for part in text.split(",")]


def as_version(given: object) -> str:
    if given in (3.1, 4.1, 4.2):
        raise InputError(f"the version is the number {given}, which may have been typed as {given}0; put it in quotes")
    return str(given)


def as_command(given: object) -> list[str]:
    words = [str(word) for word in given] if isinstance(given, list) else [str(given)] if given else []
    if len(words) != 1 or os.path.exists(words[0]):
        return words
    try:
        return shlex.split(words[0])
    except ValueError as error:
        raise InputError(f"the installer command cannot be split into words: {error}") from error


def as_output(given: object) -> str:
    """From text, lines, or a registered result with or without a loop."""
    return "\n".join(_texts(given))


def _texts(output: object) -> Iterator[str]:
    if isinstance(output, str):
        yield str(output)
    elif isinstance(output, Mapping):
        yield from _texts([*map(output.get, _OUTPUT_KEYS), content_of(output)])
    elif isinstance(output, (list, tuple)):
        for item in output:
            yield from _texts(item)


def user_path(text: str) -> Path:
    """A relative path starts where the user ran the command."""
    return Path(os.path.abspath(os.path.expanduser(text)))
