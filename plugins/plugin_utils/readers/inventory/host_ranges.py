"""Counting the hosts that a pattern such as node[01:20] stands for, before Ansible makes a list of them."""

from __future__ import annotations

import re
from string import ascii_letters

from ... import limits
from ...errors import InputError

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
            size = min(size * _length(*found), limits.RANGE_HOSTS.most + 1)
        self._hosts += size if "[" in pattern else 0
        if self._hosts > limits.RANGE_HOSTS.most:
            reason = limits.RANGE_HOSTS.passed_by("what its host ranges stand for")
            raise InputError(f"{self._file}: {reason}. Correct the numbers in the brackets.")
