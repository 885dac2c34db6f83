"""What the collection's filters share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any

from ansible.errors import AnsibleFilterError

from ..errors import InputError


def filter_module(function: Callable[..., Any]) -> type:
    """The class that Ansible looks for in a filter's file. Bad input fails with a message that names the filter."""

    @wraps(function)
    def guarded(*arguments: Any, **options: Any) -> Any:
        try:
            return function(*arguments, **options)
        except InputError as error:
            raise AnsibleFilterError(f"{function.__name__}: {error}") from None

    class FilterModule:
        def filters(self) -> dict[str, Callable[..., Any]]:
            return {function.__name__: guarded}

    return FilterModule


def as_text(given: object) -> str:
    lines: list[Any] = list(given) if isinstance(given, Iterable) and not isinstance(given, (str, Mapping)) else [given]
    if not all(isinstance(line, str) for line in lines):
        raise InputError("the input must be text or a list of lines; for a registered result, give its stdout")
    if any("\0" in line for line in lines):
        raise InputError("the input is not plain text; it may be UTF-16, so save it as UTF-8")
    return "\n".join(lines)
