"""The parts of a request that a web server tests, and the file that it then serves."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from ..blocks import Statement
from ..load_balancer.source_rules import UNREAD, SourceRule
from ..source import Line, Problem

_PORTS = {"http": 80, "https": 443}


class WebRequest(NamedTuple):
    host: str
    port: int
    path: str
    address: str = ""  # at which it arrives


class Target(NamedTuple):
    path: str  # as the configuration has it, so it may be relative
    root: str  # what the directive names
    location: Line
    has_fallback: bool = False  # another file is served if this one is missing

    @classmethod
    def at(cls, directive: Statement, path: str, written: str = "") -> Target:
        """`written` is the directive's name as people spell it."""
        text = " ".join([written or directive.name, *directive.words[1:]])
        return cls(path, directive.words[-1], directive.location(text))


class Account(NamedTuple):
    user: str
    group: str = ""


def web_request(url: str) -> WebRequest | None:
    with suppress(ValueError):  # boot.url reports it
        parts = urlsplit(url)
        if parts.scheme in _PORTS and parts.hostname and "$" not in url:
            path = re.sub(r"/+", "/", unquote(parts.path)) or "/"
            return WebRequest(parts.hostname, parts.port or _PORTS[parts.scheme], path)
    return None


def regex_groups(pattern: str, text: str, *, any_case: bool = False) -> dict[str, str] | None:
    """By number and by name. Empty if there is no match, and None for a pattern that only PCRE supports."""
    if "[:" in pattern:  # Python misreads a POSIX class
        return None
    try:
        found = re.search(re.sub(r"\(\?<(?=\w)", "(?P<", pattern), text, re.IGNORECASE if any_case else 0)
    except (re.error, OverflowError, RecursionError):
        return None
    if not found:
        return {}
    return {str(number): each for number, each in enumerate([found[0], *found.groups("")])} | found.groupdict("")


def regex_matches(pattern: str, text: str, *, any_case: bool = False) -> bool | None:
    groups = regex_groups(pattern, text, any_case=any_case)
    return None if groups is None else bool(groups)


def unknown_stages(statements: Iterable[Statement], problems: Iterable[Problem] = ()) -> list[list[SourceRule]]:
    """Stages with an unknown outcome. Only a directive's name is kept, as its values may be secret."""
    locations = [
        *(each.location(each.name) for each in statements),
        *(Line("not read in full", each.file, each.line or None) for each in problems),
    ]
    return [[SourceRule(UNREAD, location)] for location in dict.fromkeys(locations)]
