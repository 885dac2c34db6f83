"""What the command prints: the report on standard output, and everything else on standard error."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

import click

from ..activity import ACTIVITY
from .names import with_flags

_COLOURS = {"fail": "red", "warn": "yellow", "pass": "green"}
_ERASE_LINE = "\r\x1b[K"


def _is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def _escaped(text: str) -> str:
    from ..rendering import printable

    return "\n".join(map(printable, text.split("\n")))


class Console:
    def __init__(self, *, shows_report: bool = True) -> None:
        self._shows_report, self._has_report = shows_report, False
        self._lock, self._has_status, self._is_working = threading.RLock(), False, False
        self.has_lost_output = False

    def report(self, status: str, text: str) -> None:
        """Ansible's output needs empty lines around the report. Here they are left out."""
        self._is_working = False
        if self._shows_report:
            shown = with_flags(text if self._has_report else text.lstrip("\n")).rstrip()
            self._has_report = True
            self.print(shown, status)

    def print(self, text: str, status: str = "") -> None:
        self._write(sys.stdout, f"{text}\n", status)

    def output(self, text: str) -> None:
        self._is_working = False
        self._write(sys.stderr, text.removesuffix("\n") + "\n")

    def progress(self, text: str) -> None:
        if _is_terminal(sys.stderr):
            self.output(with_flags(text))

    def warn(self, text: str) -> None:
        self._write(sys.stderr, f"Warning: {_escaped(with_flags(text))}\n", "warn")

    def error(self, text: str) -> None:
        self._write(sys.stderr, _escaped(text) + "\n", "fail")

    def status(self, text: str) -> None:
        """A line that the next output erases."""
        if _is_terminal(sys.stderr):
            with self._lock:
                self._write(sys.stderr, text)
                self._has_status = bool(text)

    @contextmanager
    def working(self, text: str) -> Iterator[None]:
        """Counts the seconds until there is something else to show."""
        ended, started, self._is_working = threading.Event(), time.monotonic(), True

        def count() -> None:
            while not ended.wait(1):
                with self._lock:
                    if self._is_working:
                        self.status(f"{ACTIVITY.text or text} ({time.monotonic() - started:.0f} s)")

        if _is_terminal(sys.stderr):
            threading.Thread(target=count, daemon=True).start()
        try:
            yield
        finally:
            ended.set()
            with self._lock:
                self._is_working = False
                self.status("")

    def _write(self, stream: TextIO | None, text: str, status: str = "") -> None:
        """When the reader has gone, the job goes on: it must still finish an install and write its files."""
        if stream is None:
            return
        if status in _COLOURS and _is_terminal(stream) and not os.environ.get("NO_COLOR"):
            text = click.style(text.removesuffix("\n"), fg=_COLOURS[status], bold=True) + "\n"
        with self._lock:
            if self._has_status:
                self._has_status = False
                self._write(sys.stderr, _ERASE_LINE)
            try:
                stream.flush()
                stream.buffer.write(text.encode(stream.encoding or "utf-8", "backslashreplace"))
                stream.buffer.flush()
            except OSError as error:
                # Python flushes the stream once more when it exits.
                with open(os.devnull, "wb") as nowhere:
                    os.dup2(nowhere.fileno(), stream.fileno())
                if stream is sys.stdout and not isinstance(error, BrokenPipeError):
                    self.has_lost_output = True
                    self.error(f"Error: cannot write to standard output: {error.strerror}")
