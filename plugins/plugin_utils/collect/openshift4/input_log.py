"""The record of what each input file was used for, or why it was not used."""

from __future__ import annotations

from ...evidence.inputs import Input


class InputLog:
    """A file may be given under several options. Its entry with the highest weight wins."""

    def __init__(self, host: str) -> None:
        self.host = host
        self._entries: dict[str, tuple[int, Input]] = {}

    def _note(self, weight: int, file: str, kind: str = "", unused: str = "") -> None:
        if weight > self._entries.get(file, (-1,))[0]:
            self._entries[file] = weight, Input(file, self.host, kind, unused)

    def seen(self, file: str) -> None:
        self._note(0, file, unused="no check reads it")

    def unused(self, file: str, reason: str) -> None:
        self._note(1, file, unused=reason)

    def included(self, file: str) -> None:
        self._note(2, file, "included file")

    def unsupported(self, file: str, kind: str) -> None:
        self._note(3, file, kind, "no check can read this kind of file")

    def used(self, kind: str, *files: str) -> None:
        for file in files:
            self._note(4, file, kind)

    def all(self) -> list[Input]:
        return [entry for _, entry in self._entries.values()]
