"""What a long step is doing now, for the messages that show that a run is alive."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager


class Activity:
    def __init__(self) -> None:
        self.text = ""  # empty if there is nothing particular to say

    @contextmanager
    def doing(self, text: str) -> Iterator[None]:
        """The step may replace the text as it goes on."""
        self.text = text
        try:
            yield
        finally:
            self.text = ""


ACTIVITY = Activity()
