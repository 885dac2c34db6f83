"""Progress messages from a long task."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ..activity import ACTIVITY
from .live import show_now

_INTERVAL = 5.0


@contextmanager
def progress(describe: Callable[[], str]) -> Iterator[None]:
    """Work that ends within the first interval prints nothing."""
    ended, start = threading.Event(), time.monotonic()

    def report() -> None:
        while not ended.wait(_INTERVAL):
            show_now(f"{ACTIVITY.text or describe()} ({time.monotonic() - start:.0f} s)")

    reporter = threading.Thread(target=report, daemon=True)
    reporter.start()
    try:
        yield
    finally:
        ended.set()
        reporter.join()
