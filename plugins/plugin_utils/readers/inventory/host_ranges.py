"""Counts the hosts in range patterns, before Ansible expands them.

Sample input::

    node[01:20].example.com
    rack[a:c]-node[1:9:2]
"""

from __future__ import annotations

import re
from collections.abc import Callable
from string import ascii_letters
from typing import Optional

from ... import limits
from ...errors import InputError

# Turns `node[1:3]` into names, or into None if Ansible cannot. Raises InputError at a limit.
Expand = Callable[[str], Optional[tuple[str, ...]]]
BAD_RANGE = (
    "the host name has a range that Ansible cannot expand",
    "Write one host name, or a range such as node[01:03].example.com.",
)
_RANGE = re.compile(r"\[([^\[\]:]*):([^\[\]:]+)(?::([^\[\]:]*))?\]")


def _length(first: str, last: str, step: str) -> int:
    """At least 1: Ansible walks through the ranges before an empty one."""
    try:
        span = int(last) - int(first or 0)
    except ValueError:
        span = ascii_letters.find(last) - ascii_letters.find(first)
    try:
        return abs(span) // abs(int(step) or 1) + 1
    except ValueError:
        return abs(span) + 1


class RangeCount:
    """For one file."""

    def __init__(self, file: str) -> None:
        self._file, self._hosts = file, 0

    def add(self, pattern: str) -> None:
        """Raises InputError at the limit."""
        size = 1
        for found in _RANGE.findall(pattern):
            size = min(size * _length(*found), limits.RANGE_HOSTS.maximum + 1)
        self._hosts += size if "[" in pattern else 0
        if self._hosts > limits.RANGE_HOSTS.maximum:
            reason = limits.RANGE_HOSTS.exceeded_by("the expansion of its host ranges")
            raise InputError(f"{self._file}: {reason}. Correct the numbers in the brackets.")
