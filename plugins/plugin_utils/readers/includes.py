"""Following a configuration's includes, within limits."""

from __future__ import annotations

from collections.abc import Callable

from .. import limits
from .source import Line, Problem

# The text of each file that a pattern names, by path.
Include = Callable[[str], dict[str, str]]


class Includes:
    """For one configuration. A few files that include each other many times can stand for billions of lines."""

    def __init__(self, include: Include, problems: list[Problem]) -> None:
        self._include, self._problems = include, problems
        self._files = self._characters = 0
        self._is_spent = False

    def follow(self, pattern: str, location: Line, parents: tuple[str, ...]) -> dict[str, str] | None:
        """`parents` are the files through which the one at `location` was reached. None if a limit was met."""
        if self._is_spent:
            return None
        if len(parents) >= limits.INCLUDE_DEPTH.most:
            self._refuse(location, limits.INCLUDE_DEPTH.passed_by("the nesting of includes"))
            return None
        found = self._include(pattern)
        self._files += len(found) or 1  # a search that finds nothing takes as long
        self._characters += sum(map(len, found.values()))
        for used, limit in ((self._files, limits.INCLUDED_FILES), (self._characters, limits.INCLUDED_TEXT)):
            if used > limit.most:
                self._refuse(location, limit.passed_by("what is included"))
                return None
        return found

    def _refuse(self, location: Line, reason: str) -> None:
        self._is_spent = True
        fix = "See that no file includes itself, or give a copy with fewer includes."
        self._problems.append(Problem.at(location, reason, fix, fatal=False))
