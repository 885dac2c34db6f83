"""The parts of a request that a web server's access rules test."""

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


def web_request(url: str) -> WebRequest | None:
    with suppress(ValueError):  # boot.url reports it
        parts = urlsplit(url)
        if parts.scheme in _PORTS and parts.hostname and "$" not in url:
            path = re.sub(r"/+", "/", unquote(parts.path)) or "/"
            return WebRequest(parts.hostname, parts.port or _PORTS[parts.scheme], path)
    return None


def regex_matches(pattern: str, text: str, *, any_case: bool = False) -> bool | None:
    """None for a pattern that only PCRE supports."""
    try:
        return bool(re.search(pattern, text, re.IGNORECASE if any_case else 0))
    except (re.error, OverflowError, RecursionError):
        return None


def unknown_stages(statements: Iterable[Statement], problems: Iterable[Problem] = ()) -> list[list[SourceRule]]:
    """Stages with an unknown outcome. Only a directive's name is kept, as its values may be secret."""
    locations = [
        *(each.location(each.name) for each in statements),
        *(Line("not read in full", each.file, each.line or None) for each in problems),
    ]
    return [[SourceRule(UNREAD, location)] for location in dict.fromkeys(locations)]
