"""The forms in which knowledge about logs is written down."""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

HOST = r"(?:\[[0-9a-f:]+\]|[\w.-]+)"
ADDRESS = r"(?:\d{1,3}(?:\.\d{1,3}){3}|[0-9a-f]*:[0-9a-f:]+)"
URL = r"""https?://[^\s"'<>)\\]*[^\s"'<>)\\:.,;]"""
ISO_TIME = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:Z|[+-]\d\d:\d\d)"


class Signature(NamedTuple):
    """The pattern sees one record, unfolded, with single spaces and in any letter case. Its groups become fields."""

    kind: str
    words: str  # the pattern is tried only on records that hold one of these as a whole word
    pattern: str
    command: str = ""  # what the command above the record must match; the words may then be the command's


class Rank(IntEnum):
    """Of two findings with one status, the lower is named first."""

    PROVEN = 0  # by several facts together
    NAMED = 1  # by the failing program itself
    LIKELY = 2  # an error of a known family on a path that the install needs
    SITE = 3  # a fault of the site, whether or not it has struck yet
    LEAD = 4
    SYMPTOM = 5
    RISK = 6  # what preflight warns of


class KnownIssue(NamedTuple):
    """A message that settles the matter by itself. `message` and `fix` may name the pattern's groups."""

    id: str
    words: str
    pattern: str
    message: str
    fix: str
    rank: Rank = Rank.NAMED
