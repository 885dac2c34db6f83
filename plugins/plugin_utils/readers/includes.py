"""Follows the includes of a configuration, within limits."""

from __future__ import annotations

from collections.abc import Callable

from .. import limits
from .source import Line, Problem

# The text of each file that matches a pattern, by path.
Include = Callable[[str], dict[str, str]]


class Includes:
    """For one configuration. A few files that include each other many times can expand to billions of lines."""

    def __init__(self, include: Include, problems: list[Problem]) -> None:
        self._include, self._problems = include, problems
        self._files = self._characters = 0
        self._is_over_limit = False

    def follow(self, pattern: str, location: Line, depth: int) -> dict[str, str] | None:
        """`depth` is 0 in a top-level file. None if a limit is exceeded."""
        if self._is_over_limit:
            return None
        if depth >= limits.INCLUDE_DEPTH.maximum:
            reason = limits.INCLUDE_DEPTH.exceeded_by("the nesting of includes")
        else:
            found = self._include(pattern)
            self._files += len(found) or 1  # a search that finds nothing takes as long
            self._characters += sum(map(len, found.values()))
            used = ((self._files, limits.INCLUDED_FILES), (self._characters, limits.INCLUDED_TEXT))
            if not (reason := limits.first_exceeded("the included content", *used)):
                return found
        self._is_over_limit = True
        fix = "Check that no file includes itself, or give a copy with fewer includes."
        self._problems.append(Problem.at(location, reason, fix, fatal=False))
        return None
