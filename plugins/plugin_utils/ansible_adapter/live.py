"""Printing from a task: the report, and progress while a long task runs."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from functools import cache
from typing import Literal

from ansible import constants
from ansible.plugins.loader import callback_loader
from ansible.utils.display import Display

from .. import relay

_FOR_PEOPLE = {f"ansible.plugins.callback.{name}" for name in ("default", "minimal")}
_FORMATS = ("json", "xml", "junit", "csv")


@cache
def _is_stdout_reserved() -> bool:
    """A callback does not say whether a program reads its output. So we share stdout only with Ansible's usual text."""
    name = str(constants.config.get_config_value("DEFAULT_STDOUT_CALLBACK"))
    callback = callback_loader.get(name, class_only=True)
    is_usual = any(each.__module__ in _FOR_PEOPLE for each in getattr(callback, "__mro__", ()))
    return not is_usual or any(each in name.lower() for each in _FORMATS)


def show(text: str, colour: str | None = None) -> None:
    Display().display(text, color=colour, stderr=_is_stdout_reserved())


def warn(text: str) -> None:
    if not relay.send("warn", text):
        Display().warning(text)


def show_now(text: str, event: Literal["progress", "output"] = "progress") -> None:
    """Ansible flushes a pipe, such as tee's or a CI job's, only between tasks. So this writes to the pipe directly."""
    if relay.send(event, text):
        Display().display(text, log_only=True)
        return
    line = text.removesuffix("\n") + "\n"
    ansibles_output = f"/proc/{os.getppid()}/fd/{2 if _is_stdout_reserved() else 1}"
    with suppress(OSError):
        if stat.S_ISFIFO(os.stat(ansibles_output).st_mode):
            # Opening a named pipe would wait for a reader that has gone.
            with open(os.open(ansibles_output, os.O_WRONLY | os.O_NONBLOCK), "wb") as pipe:
                os.set_blocking(pipe.fileno(), True)
                pipe.write(line.encode(errors="replace"))
            Display().display(line, log_only=True)
            return
    show(line)
