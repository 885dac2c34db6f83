"""Files as a running process sees them. In a container or a chroot they are not the host's."""

from __future__ import annotations

from functools import cache
from glob import escape

from ...readers.source import Problem
from ..vantage import Vantage
from .file_reader import FileReader


class ProcessFiles:
    def __init__(self, vantage: Vantage, pid: int, main: str, chroot: str = "", *, all_or_none: bool = False) -> None:
        """With `all_or_none`, a pattern gives no file if any of its matches is unreadable."""
        self._reader, self._pid, self._all_or_none = FileReader(vantage, for_servers=True), pid, all_or_none
        self.texts: dict[str, str] = {}  # of every file read so far
        self.problems: list[Problem] = []
        self.read = cache(self._read)
        inside, outside = self._reader.matching([f"/proc/{pid}/root{escape(main)}", escape(chroot + main)], [])
        # `inside` is empty for HAProxy, which enters its chroot after reading its files.
        self._root = f"/proc/{pid}/root" if inside and [*inside.values()] != [*outside.values()] else escape(chroot)

    def _read(self, pattern: str) -> dict[str, str]:
        path = self._root + pattern if pattern.startswith("/") else f"/proc/{self._pid}/cwd/{pattern}"
        problems: list[Problem] = []
        (found,) = self._reader.matching([path], problems)
        self.texts |= found
        self.problems += problems
        return {} if problems and self._all_or_none else found
