"""Formatting lists, times and durations for messages."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime, timezone

_MOST_LISTED = 6
STATED_RELEASE = "shiftready_version"  # as the source of a release


def listing(items: Iterable[object], last: str = "and") -> str:
    """`a, b and c`, cut short if long."""
    words = list(dict.fromkeys(map(str, items)))
    if len(words) > _MOST_LISTED:
        words = [*words[: _MOST_LISTED - 1], f"{len(words) - _MOST_LISTED + 1} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def release_origin(source: str) -> str:
    """For a reader who does not know our variables."""
    return "as stated for this run" if source == STATED_RELEASE else f"from {source}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def moment(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, timezone.utc):%Y-%m-%d %H:%M} UTC"


def duration(seconds: float) -> str:
    minutes = int(seconds // 60)
    if minutes >= 48 * 60:
        return f"{minutes // (24 * 60)} days"
    return f"{minutes // 60} h {minutes % 60} min" if minutes >= 60 else f"{minutes} min"
