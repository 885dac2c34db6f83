"""The record of what each input file was used for, or why it was not used."""

from __future__ import annotations

from dataclasses import replace
from pathlib import PurePosixPath

from ...evidence.inputs import Input


class InputLog:
    """A file may be given under several options. Its entry with the highest weight wins."""

    def __init__(self, host: str) -> None:
        self.host = host
        self.found: set[str] = set()  # by discovery
        self._entries: dict[str, tuple[int, Input]] = {}

    def _note(self, weight: int, file: str, kind: str = "", unused: str = "") -> None:
        if weight > self._entries.get(file, (-1,))[0]:
            self._entries[file] = weight, Input(file, self.host, kind, unused)

    def seen(self, file: str) -> None:
        self._note(0, file, unused="no check reads it")

    def passed_over(self, file: str, reason: str) -> None:
        """By discovery."""
        if self._entries.get(file, (0,))[0] == 0:
            self.found.add(file)
            self.unused(file, reason)

    def unused(self, file: str, reason: str) -> None:
        self._note(1, file, unused=reason)

    def included(self, file: str) -> None:
        self._note(2, file, "included file")

    def unsupported(self, file: str, kind: str) -> None:
        self._note(3, file, kind, "no check can read this kind of file")

    def used(self, kind: str, *files: str) -> None:
        for file in files:
            self._note(4, file, kind)

    def left_out(self, file: str, reason: str) -> None:
        """It was read, and is of no use to this cluster."""
        self._note(5, file, unused=reason)

    def is_used(self, file: str) -> bool:
        return file in self._entries and not self._entries[file][1].unused

    def all(self) -> list[Input]:
        """A folder that was only seen is left out if a file in it has an entry."""
        above = {str(folder) for file in self._entries for folder in PurePosixPath(file).parents}
        kept = (entry for file, (weight, entry) in self._entries.items() if weight or file not in above)
        return [replace(each, found=each.file in self.found) for each in kept]
