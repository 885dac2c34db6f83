"""Reads proxy variables.

Sample input::

    https_proxy=http://joe:secret@proxy.example.com:3128
    no_proxy=.example.com,192.0.2.0/24
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping

from ..addresses import overlaps
from ..dns.records import is_under
from ..text import without_login


def exclusions(text: str) -> list[str]:
    """The entries of a no_proxy list."""
    return re.findall(r"[^\s,]+", text.lower())


def is_excluded(entries: Iterable[str], host: str, generation: int) -> bool:
    """As programs written in Go read the list. In those of 3.x, .example.com also covers example.com itself."""
    named = (re.sub(r"^([^:]*):\d+$", r"\1", entry) for entry in entries if entry.strip(". "))
    named = (entry for entry in named if generation == 3 or entry not in (f".{host}", f"*.{host}"))
    return any(e == "*" or overlaps(e, host) or is_under(host, e.lstrip("*").strip(".")) for e in named)


def proxy_variables(environment: Mapping[str, str]) -> dict[str, str]:
    """Without credentials."""
    names = (name for name in environment if name.lower() in ("http_proxy", "https_proxy", "no_proxy"))
    return {name: without_login(environment[name]) for name in names}


def variable(environment: Mapping[str, str], name: str) -> str:
    """Go takes the upper-case spelling first."""
    return environment.get(name.upper()) or environment.get(name, "")
