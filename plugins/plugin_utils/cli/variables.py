"""The values of flags and of -e, converted as Ansible converts a role's variables."""

from __future__ import annotations

import json
import os
import shlex
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .. import limits
from ..decoding import decode
from ..errors import InputError
from ..files import read_up_to
from ..option_values import as_list
from ..options import OPTIONS, PREFIX, argument_spec
from ..wording import listing
from .names import flag_of

_BOOLEANS = {
    **dict.fromkeys(("y", "yes", "on", "1", "true", "t"), True),
    **dict.fromkeys(("n", "no", "off", "0", "false", "f"), False),
}
_TAGS = ("$ANSIBLE_VAULT", "!unsafe")
_FOR_ANSIBLE = ("{{", "{%", "{#", *_TAGS)


@dataclass
class ExtraVars:
    arguments: list[str]  # for ansible-playbook
    options: dict[str, Any] = field(default_factory=dict)  # by the names in the table
    others: dict[str, Any] = field(default_factory=dict)
    is_plain: bool = True  # false if only Ansible can evaluate some of it


def read_extra_vars(arguments: Iterable[str]) -> ExtraVars:
    found = ExtraVars(list(arguments))
    for number, argument in enumerate(found.arguments):
        is_file = argument.startswith("@")
        text = _read(argument[1:]) if is_file else argument
        if is_file and not os.path.isfile(os.path.expanduser(argument[1:])):  # Ansible cannot read a pipe again
            if any(sign in text for sign in _TAGS):
                raise InputError(f"{argument[1:]} is a pipe with a vault or !unsafe. Save it in a file")
            found.arguments[number] = json.dumps(_mapping(text, argument[1:]), default=str)
        if any(sign in text for sign in _FOR_ANSIBLE):
            found.is_plain = False
            continue
        is_yaml = is_file or text.startswith(("{", "["))
        for name, value in (_mapping(text, argument[1:] if is_file else "-e") if is_yaml else _pairs(text)).items():
            is_option = name.startswith(PREFIX) and name.removeprefix(PREFIX) in OPTIONS
            (found.options if is_option else found.others)[name.removeprefix(PREFIX) if is_option else name] = value
    found.options = {
        name: converted(name, value) for name, value in found.options.items() if value not in (None, "", [])
    }
    return found


def _read(path: str) -> str:
    try:
        data = read_up_to(Path(os.path.expanduser(path)), limits.FILE_SIZE)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if data is None:
        raise InputError(limits.FILE_SIZE.exceeded_by(path))
    return decode(data)


def _mapping(text: str, source: str) -> dict[str, Any]:
    from ..readers.yaml_text import compose, plain_data

    try:
        data = plain_data(compose(text, source))
    except ValueError as error:
        problem = error.args[0]
        place = f"{source}:{problem.line}" if problem.line else source
        raise InputError(f"{place}: {problem.reason}. {problem.fix}") from None
    if not isinstance(data, Mapping):
        raise InputError(f"{source} must be a mapping of names to values, such as {{{PREFIX}offline: true}}")
    return {str(name): value for name, value in data.items()}


def _pairs(text: str) -> dict[str, str]:
    """The message does not quote the text, which may hold a secret."""
    with suppress(ValueError):
        return dict(word.split("=", 1) for word in shlex.split(text))
    raise InputError("-e takes NAME=VALUE, a YAML mapping or @FILE. Put a value with spaces into inner quotes")


def from_flags(parsed: Mapping[str, Any]) -> dict[str, Any]:
    """The options that flags set. Each value of a list flag may itself be a list, as in --skip dns,lb."""
    values = {name: parsed[name] for name in OPTIONS if parsed.get(name) not in (None, "", ())}
    for name, value in values.items():
        if argument_spec(name)["type"] == "dict":
            if not all("=" in each for each in value):
                raise InputError(f"{flag_of(name)} takes NAME=VALUE")
            values[name] = dict(each.split("=", 1) for each in value)
        elif isinstance(value, tuple):
            values[name] = [item for each in value for item in as_list(each)]
    return values


def converted(name: str, value: Any) -> Any:
    """The value of a variable, with the type of its option."""
    spec, text = argument_spec(name), str(value).strip()
    kind, variable = spec["type"], PREFIX + name
    if kind == "raw":
        return value
    if kind == "list":
        return [str(item) if spec["elements"] == "str" else item for item in as_list(value)]
    if kind == "dict":
        if isinstance(value, str):
            return _mapping(text, variable) if text.startswith("{") else _pairs(text)
        if isinstance(value, Mapping):
            return dict(value)
    elif kind == "bool":
        if text.lower() in _BOOLEANS:
            return _BOOLEANS[text.lower()]
    elif kind == "int":
        with suppress(ValueError):
            return int(text)
    elif not isinstance(value, (Mapping, list)) and str(value) in spec.get("choices", [str(value)]):
        return str(value)
    wanted = {"dict": "a mapping", "bool": "true or false", "int": "a whole number"}.get(kind, "text")
    raise InputError(f"{variable} must be {listing(spec['choices'], 'or') if 'choices' in spec else wanted}")
