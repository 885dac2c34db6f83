"""The files that a run was given, and what became of each."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Annotated

from ..codec import Key

CONTROLLER = "localhost"
PASTE = "pasted output"  # the kind of an input that is no file


@dataclass(frozen=True)
class Input:
    file: Annotated[str, Key("file")]
    host: Annotated[str, Key("host")] = CONTROLLER
    kind: Annotated[str, Key("kind")] = ""  # what it was read as, or recognised as
    unused: Annotated[str, Key("unused")] = ""  # why no check used it
    found: Annotated[bool, Key("found")] = False  # by discovery; no option names it

    @property
    def is_unsupported(self) -> bool:
        """It affects the install, but no check can read it."""
        return bool(self.kind and self.unused)

    def as_data(self) -> dict[str, object]:
        return {key: value for key, value in vars(self).items() if value}
