"""A timeout for a host that has stopped answering."""

from __future__ import annotations

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager


class OutOfTime(BaseException):
    """Not an Exception, which Ansible's SSH plugin would retry."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """A task's own timeout uses the same signal. It applies if it is sooner, and otherwise resumes afterwards."""

    def give_up(_signal: int, _frame: object) -> None:
        raise OutOfTime

    left, start = signal.getitimer(signal.ITIMER_REAL)[0], time.monotonic()
    if 0 < left <= seconds:
        yield
        return
    handler = signal.signal(signal.SIGALRM, give_up)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, max(0.001, left - (time.monotonic() - start)) if left else 0)
        signal.signal(signal.SIGALRM, handler)
