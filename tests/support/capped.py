"""Running a function in a child process that has little memory to spare."""

import multiprocessing
import resource
import traceback
from pathlib import Path

SPARE_BYTES = 400 * 2**20
HANG_SECONDS = 120  # of CPU, so that a busy machine does not count


def _child(sender, function, arguments):
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (in_use + SPARE_BYTES,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (HANG_SECONDS,) * 2)
    try:
        sender.send((function(*arguments), ""))
    except Exception:
        sender.send((None, traceback.format_exc()))


def capped(function, *arguments):
    """Raises EOFError if the child is killed."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_child, args=(sender, function, arguments))
    child.start()
    sender.close()
    with receiver:
        try:
            result, crash = receiver.recv()
        finally:
            child.join()
    assert not crash, crash
    return result
