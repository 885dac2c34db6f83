"""Prints text while a long task runs."""

from __future__ import annotations

import os
import stat
from contextlib import suppress

from ansible.utils.display import Display


def show_now(text: str) -> None:
    """Ansible flushes a pipe, such as tee's or a CI job's, only between tasks. So this writes to the pipe directly."""
    line, ansibles_output = text.removesuffix("\n") + "\n", f"/proc/{os.getppid()}/fd/1"
    with suppress(OSError):
        if stat.S_ISFIFO(os.stat(ansibles_output).st_mode):
            # Opening a named pipe would wait for a reader that has gone.
            with open(os.open(ansibles_output, os.O_WRONLY | os.O_NONBLOCK), "wb") as pipe:
                os.set_blocking(pipe.fileno(), True)
                pipe.write(line.encode(errors="replace"))
            Display().display(line, log_only=True)
            return
    Display().display(line)
