"""The installer's output for the screen and the log, without its secrets."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Callable
from typing import TextIO

from ..decoding import decode
from ..readers.cluster.kubernetes import safe_excerpt
from ..readers.known_secrets import HIDDEN, KNOWN_SECRETS
from ..readers.logs.scrub import scrubbed
from ..readers.text import without_colours
from ..rendering import printable

_LONGEST_LINE = 1 << 20
_LAST_LINES = 3
_KEY_BODY = re.compile(r"\s*[A-Za-z0-9+/=]+\s*")
_LIST_ITEM = re.compile(r"""\s*(?:(?:-|name:|value:) .*|u?["'].*["'],? *)""")
_ITEM_START = re.compile(r"""\s*(?:- |"?value"?: )?""")
_MOST_OF_A_LIST = 300  # characters


class Output:
    def __init__(self, log: TextIO, show: Callable[[str], None], lines_before: int = 0) -> None:
        self._log, self._show = log, show
        self._list = ""  # the items on the lines before
        self._unfinished, self._count, self._is_in_key = b"", lines_before, False
        self.last_lines: deque[tuple[int, str]] = deque(maxlen=_LAST_LINES)
        self.log_failure = ""

    def write(self, data: bytes, is_shown: bool = True) -> None:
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
        except OSError as error:  # a full disk must not stop an install
            self.log_failure = error.strerror or "it cannot be written"
        if is_shown:
            self._show(text)

    def finish(self) -> None:
        if self._unfinished:
            self.write(b"\n")

    def _cleaned(self, raw: bytes) -> str:
        line = without_colours(decode(raw))
        if self._is_in_key and _KEY_BODY.fullmatch(line):
            line = HIDDEN
        else:
            self._is_in_key = line.rstrip().endswith("PRIVATE KEY-----") and "BEGIN" in line
        line = self._scrubbed_item(line) if _LIST_ITEM.fullmatch(line) else self._scrubbed_line(line)
        line = line.expandtabs()
        line = line if line.isprintable() else printable(line)
        self._count += 1
        if line.strip():
            self.last_lines.append((self._count, line[:2000]))
        return line

    def _scrubbed_line(self, line: str) -> str:
        self._list = ""
        return scrubbed(line)

    def _scrubbed_item(self, line: str) -> str:
        """Ansible prints one argument on each line, and the previous ones show whether this one is a secret."""
        item, alone = line.strip(), scrubbed(line)
        together = f"{self._list} {item}"
        self._list = together[-_MOST_OF_A_LIST:]
        is_secret = not scrubbed(together).endswith(alone.strip())
        return _ITEM_START.findall(line)[0] + HIDDEN if is_secret else alone

    def quoted_last_lines(self) -> list[tuple[int, str]]:
        return [(number, safe_excerpt(KNOWN_SECRETS.hide(line))) for number, line in self.last_lines]
