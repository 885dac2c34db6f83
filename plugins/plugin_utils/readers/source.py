"""Locations in the input, and the problems that readers find there."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated, NamedTuple, Optional

from ..codec import Key


class Line(NamedTuple):
    """A line of evidence, from a file, a host, or a file on a host. Saved as a list, so keep the field order."""

    text: str
    file: Optional[str] = None
    line: Optional[int] = None
    host: Optional[str] = None

    def as_data(self) -> dict[str, object]:
        return {key: value for key, value in self._asdict().items() if value is not None}


@dataclass(frozen=True)
class Problem:
    """Something in a file that its program rejects or misreads. No field quotes a value that may be a secret."""

    file: Annotated[str, Key("file")]
    line: Annotated[int, Key("line")]  # 0 for the whole file
    reason: Annotated[str, Key("reason")]
    fix: Annotated[str, Key("fix")]
    fatal: Annotated[bool, Key("fatal")] = True
    partial: Annotated[bool, Key("partial")] = True  # what was read from the file may be incomplete
    is_refusal: Annotated[bool, Key("is_refusal")] = False  # openshift-install stops at it when it validates

    @classmethod
    def at(cls, location: Line, reason: str, fix: str, **details: bool) -> Problem:
        return cls(location.file or "", location.line or 0, reason, fix, **details)
