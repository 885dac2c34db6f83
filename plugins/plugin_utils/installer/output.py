"""The installer's output on its way to the screen and the log, without its secrets."""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from ..errors import InputError
from ..files import make_folder
from ..readers.kubernetes import quotable
from ..readers.logs.scrub import HIDDEN, scrubbed
from ..readers.text import without_colours
from ..rendering import printable

_LONGEST_LINE = 1 << 20
_LAST_LINES = 3
_KEY_BODY = re.compile(r"\s*[A-Za-z0-9+/=]+\s*")
_KUBEADMIN_PASSWORD = re.compile(r"\b(?=\S*[A-Z])[A-Za-z0-9]{5}(?:-[A-Za-z0-9]{5}){3}\b(?!-)")


def new_log(path: Path) -> TextIO:
    """For the owner only. The log of the run before is kept, since a second try often hides the first error."""
    try:
        make_folder(path.parent)
        with suppress(FileNotFoundError):
            path.replace(path.with_name(f"{path.name}.1"))
        return open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. The installer was not started.") from error


class Output:
    def __init__(self, log: TextIO, show: Callable[[str], None], secrets: Collection[str]) -> None:
        self._log, self._show = log, show
        self._secrets = sorted(secrets, key=len, reverse=True)
        self._unfinished, self._count, self._is_in_key = b"", 0, False
        self.last_lines: deque[tuple[int, str]] = deque(maxlen=_LAST_LINES)
        self.log_failure = ""

    def take(self, data: bytes, is_shown: bool = True) -> None:
        """A line waits for its end, so that no secret is cut in two."""
        *lines, self._unfinished = re.split(rb"\r\n|\n|\r(?=[^\n])", self._unfinished + data)
        if len(self._unfinished) > _LONGEST_LINE:
            lines, self._unfinished = [*lines, self._unfinished], b""
        if not lines:
            return
        text = "".join(f"{self._cleaned(line)}\n" for line in lines)
        try:
            self._log.write(text)
            self._log.flush()
        except OSError as error:  # a full disk is no reason to break off an install
            self.log_failure = error.strerror or "it cannot be written"
        if is_shown:
            self._show(text)

    def finish(self) -> None:
        if self._unfinished:
            self.take(b"\n")

    def _cleaned(self, raw: bytes) -> str:
        line = without_colours(raw.decode(errors="replace")).expandtabs()
        if self._is_in_key and _KEY_BODY.fullmatch(line):
            line = HIDDEN
        else:
            self._is_in_key = line.rstrip().endswith("PRIVATE KEY-----") and "BEGIN" in line
        for secret in self._secrets:
            line = line.replace(secret, HIDDEN)
        line = _KUBEADMIN_PASSWORD.sub(HIDDEN, scrubbed(line))
        line = line if line.isprintable() else printable(line)
        self._count += 1
        if line.strip():
            self.last_lines.append((self._count, line[:2000]))
        return line

    def quoted_end(self) -> list[tuple[int, str]]:
        return [(number, quotable(line)) for number, line in self.last_lines]
