"""Makes a filter plugin of a function in this package."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from importlib import import_module
from inspect import signature
from typing import Any

from ansible.errors import AnsibleError, AnsibleFilterError
from jinja2 import Undefined, UndefinedError

from ..errors import InputError
from ..packages import REQUIREMENTS, missing_packages


def filter_module(name: str) -> type:
    """The class that Ansible looks for in a filter's file.

    To find one filter Ansible loads them all, and says "No filter named" of any that fails to load. So the code and
    the packages that it needs are imported at the first call.
    """

    def call(*arguments: Any, **options: Any) -> Any:
        for value in (*arguments, *options.values()):
            if isinstance(value, Undefined):
                str(value)  # raises with the variable's name, which ansible-core before 2.19 leaves to the filter
        if _lacks_packages():
            raise AnsibleFilterError(f"{name}: {missing_packages()}")
        try:
            return _checked_call(getattr(import_module(f"{__package__}.{name}"), name), arguments, options)
        except InputError as error:
            raise AnsibleFilterError(f"{name}: {error}") from None
        except (AnsibleError, UndefinedError):
            raise
        except Exception:  # a package that is too old may fail in any way
            if problem := missing_packages():
                raise AnsibleFilterError(f"{name}: {problem}") from None
            raise

    class FilterModule:
        def filters(self) -> dict[str, Callable[..., Any]]:
            return {name: call}

    return FilterModule


@cache
def _lacks_packages() -> bool:
    """Asked first, because a check that fails to import one would report only that it crashed."""
    return bool(missing_packages(module for module in REQUIREMENTS if module != "jmespath"))


def _checked_call(function: Callable[..., Any], arguments: tuple[Any, ...], options: dict[str, Any]) -> Any:
    try:
        signature(function).bind(*arguments, **options)
    except TypeError as error:
        known = list(signature(function).parameters)[1:]
        raise InputError(f"{error}; it takes {', '.join(known) or 'no arguments'}") from None
    return function(*arguments, **options)
