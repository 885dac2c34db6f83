"""Validating a task's arguments against the table of options and its module's documentation."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from ansible.module_utils.common.arg_spec import ArgumentSpecValidator
from ansible.module_utils.common.yaml import yaml_load

from ..errors import InputError
from ..option_values import as_list
from ..options import argument_spec, options_of_module

Spec = Mapping[str, Mapping[str, Any]]
_PLUGINS = __name__.rsplit(".", 3)[0]
_SPEC_KEYS = ("type", "elements", "choices", "default", "required", "aliases")


def module_spec(module: str) -> Spec:
    """As in ansible-doc, the module's own documentation overrides single keys of the table."""
    spec = {name: argument_spec(in_table) for name, in_table in options_of_module(module).items()}
    page = yaml_load(import_module(f"{_PLUGINS}.modules.{module}").DOCUMENTATION)
    for name, option in page.get("options", {}).items():
        spec[name] = spec.get(name, {}) | {key: option[key] for key in _SPEC_KEYS if key in option}
    return spec


def validated(spec: Spec, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """An empty value counts as not given."""
    given = {name: value for name, value in arguments.items() if value is not None and value != ""}
    for name, value in given.items():
        if spec.get(name, {}).get("type") == "list":
            given[name] = as_list(value)
    result = ArgumentSpecValidator(spec).validate(given)
    if result.error_messages:
        raise InputError("; ".join(result.error_messages))
    return dict(result.validated_parameters)
