"""An ssh process whose Python runs one probe after another."""

from __future__ import annotations

import json
import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Any

from ..errors import NO_ANSWER, ProbeFailed

# For `python -c`. Left to itself, Python would run nothing before its input ends.
PROGRAM_LOOP = (
    'import os;i=os.fdopen(0,"rb");'
    '[eval(compile(i.read(int(n)),"probe","exec"),{"__name__":"__main__"}) for n in iter(i.readline,b"")]'
)
_EXIT_SECONDS = 1
_SHORTEST_WAIT = 0.001
_NOISE_KEPT = 4096


def is_answer(line: bytes) -> bool:
    return line.startswith(b"{") and b'"results_by_key"' in line


@dataclass
class Session:
    link: socket.socket
    log: IO[bytes]  # not a pipe: ssh may leave a master process behind, which would hold it open
    pid: int
    child: subprocess.Popen[bytes] | None = None  # unless another task has opened the session
    noise: bytes = b""
    has_ended: bool = False
    _unread: bytes = b""
    _received: int = 0

    @classmethod
    def open(cls, command: list[str]) -> Session:
        link, other_end = socket.socketpair()
        log = tempfile.TemporaryFile()  # noqa: SIM115
        with other_end:
            child = subprocess.Popen(command, stdin=other_end.fileno(), stdout=other_end.fileno(), stderr=log)
        return cls(link, log, child.pid, child)

    def send(self, program: bytes, seconds: float) -> None:
        """What goes wrong here shows when the answer is awaited."""
        self.link.settimeout(seconds)
        with suppress(OSError):
            self.link.sendall(b"%d\n%s" % (len(program), program))

    def line(self, is_wanted: Callable[[bytes], bool], seconds: float) -> bytes:
        """Empty if the session ends before it. Other lines count as noise."""
        deadline = time.monotonic() + seconds
        while True:
            while b"\n" in self._unread:
                line, _, self._unread = self._unread.partition(b"\n")
                if is_wanted(line):
                    return line
                self.noise = (self.noise + line + b"\n")[-_NOISE_KEPT:]
            if self.has_ended:
                return b""
            if not self._receive(deadline):
                raise ProbeFailed(NO_ANSWER, connected=False)

    def answer(self, seconds: float) -> Any:
        try:
            return json.loads(self.line(is_answer, seconds))["results_by_key"]
        except ValueError:
            raise ProbeFailed(self.errors() or "the connection ended without an answer", connected=False) from None

    def ends_within(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not self.has_ended and self._receive(deadline):
            pass
        return self.has_ended

    def output_size(self) -> int:
        return self._received + os.fstat(self.log.fileno()).st_size

    def status(self, seconds: float = _EXIT_SECONDS) -> int | None:
        """That of ssh, if it is a child and ends in time."""
        with suppress(subprocess.TimeoutExpired):
            return self.child.wait(seconds) if self.child else None
        return None

    def errors(self) -> str:
        self.status()  # ssh may have a last word
        self.log.seek(0)
        return b"".join(line for line in self.log if not line.startswith(b"debug")).decode(errors="replace").strip()

    def let_go(self) -> None:
        """Unless it has been handed on, the host's Python sees its input end, and exits."""
        self.link.close()
        self.log.close()

    def close(self) -> None:
        if not self.ends_within(_EXIT_SECONDS):
            with suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGKILL)
        self.status()
        self.let_go()

    def _receive(self, deadline: float) -> bool:
        """Whether more came in time, or the end."""
        self.link.settimeout(max(_SHORTEST_WAIT, deadline - time.monotonic()))
        try:
            more = self.link.recv(65536)
        except socket.timeout:
            return False
        except ConnectionError:
            more = b""
        self._unread += more
        self._received += len(more)
        self.has_ended = not more
        return time.monotonic() < deadline + _EXIT_SECONDS  # a login that never stops printing must not hold us
