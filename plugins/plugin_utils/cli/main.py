"""The entry point. It imports nothing before it can handle Ctrl-C."""

from __future__ import annotations

import atexit
import gc
import os
import signal
import sys

_ENDING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class _Interrupted(BaseException):
    """Unlike KeyboardInterrupt, click does not turn it into status 1, which means a failed check."""


def _interrupt(number: int, frame: object) -> None:
    raise _Interrupted(number)


def main() -> None:
    # A job keeps most of what it makes, so frequent searches for cycles, and one more at the exit, only cost time.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    try:
        for number in _ENDING:
            if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
                signal.signal(number, _interrupt)
        from .commands import shiftready

        shiftready(prog_name="shiftready")
    except _Interrupted as interruption:
        # A shell stops its script or loop only if the command dies of the signal.
        signal.signal(interruption.args[0], signal.SIG_DFL)
        os.kill(os.getpid(), interruption.args[0])
        sys.exit(128 + interruption.args[0])
