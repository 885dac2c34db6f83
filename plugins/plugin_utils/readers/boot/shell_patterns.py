"""Removes or replaces the part of a value that a shell pattern matches, as in ${name%%[0-9]*}.

Sample input::

    master10 %% [0-9]*
    ocp-lab-master ## *-
"""

from __future__ import annotations

import re
from collections.abc import Callable
from fnmatch import fnmatchcase

_CLASSES = {"[:digit:]": "0-9", "[:alpha:]": "a-zA-Z", "[:alnum:]": "a-zA-Z0-9", "[:space:]": " \t\n", "[^": "[!"}


def edited(value: str, how: str, pattern: str, replacement: str, spend: Callable[[int], None]) -> str | None:
    """`how` is #, ##, %, %%, /, //, /# or /%. None if the pattern is of a kind that is not understood."""
    for written, meant in _CLASSES.items():
        pattern = pattern.replace(written, meant)
    is_backwards = any(low > high for low, high in re.findall(r"(?=([^[!])-([^]]))", pattern)) and "[" in pattern
    if is_backwards or re.search(r"[?*+@!]\(|\[[:=.]\w", pattern):
        return None

    def matches(part: str) -> bool:
        spend(len(part))
        return fnmatchcase(part, pattern)

    longest = len(value) if "*" in pattern else min(len(value), len(pattern))
    if how not in ("/", "//"):
        for size in range(longest + 1) if len(how) == 1 else range(longest, -1, -1):
            if "#" in how and matches(value[:size]):
                return replacement + value[size:]
            if "%" in how and matches(value[len(value) - size :]):
                return value[: len(value) - size] + replacement
        return value
    if not value:
        return replacement if pattern and matches(value) else value
    parts, start = [], 0
    while start < len(value):
        ends = range(min(len(value), start + longest), start, -1)
        end = next((each for each in ends if matches(value[start:each])), 0)
        parts.append(replacement if end else value[start])
        spend(len(parts[-1]))
        start = end or start + 1
        if end and how == "/":
            break
    return "".join(parts) + value[start:]
