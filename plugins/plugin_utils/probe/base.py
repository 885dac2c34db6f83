"""What every part of the probe shares."""

import errno
import os
import threading

MYPY = False
if MYPY:
    from subprocess import Popen
    from typing import Any as Any
    from typing import Callable as Callable
    from typing import TypeVar

    Data = dict[str, Any]  # a request or its result, as JSON
    Operation = TypeVar("Operation", bound=Callable[[Data, Data], Any])
else:
    Any = Callable = Data = None  # only type comments use them, and Python 2.7 has no typing module

MAX_BYTES = 8 * 1024 * 1024
OPERATIONS = {}  # type: dict[str, Callable[[Data, Data], Any]]
PROGRESS_VARIABLE = "SHIFTREADY_PROBE_PROGRESS"
CHILDREN = []  # type: list[Popen[bytes]]


class Halt(Exception):
    """Ends a request. Its result already holds the reason."""


def now():
    # type: () -> float
    return os.times()[4]  # monotonic on Python 2.7 too


def show_progress(done, total):
    # type: (int, int) -> None
    """Only for a caller that reads it while the probe runs, which Ansible does not."""
    if PROGRESS_VARIABLE in os.environ:
        os.write(2, ("progress %d of %d\n" % (done, total)).encode("ascii"))


def in_background(function, *args):
    # type: (Callable[..., None], Any) -> threading.Thread
    thread = threading.Thread(target=function, args=args)
    thread.daemon = True
    thread.start()
    return thread


def guarded(function, request, result):
    # type: (Callable[[Data, Data], Any], Data, Data) -> Any
    try:
        return function(request, result)
    except Halt:
        return None
    except Exception as error:  # one request must not cost the others their results
        code = getattr(error, "errno", None) or 0
        is_os_error = code and not type(error).__name__.startswith("SSL")
        result.update(error=os.strerror(code) if is_os_error else type(error).__name__, missing=code == errno.ENOENT)
        return None


def operation(name):
    # type: (str) -> Callable[[Operation], Operation]
    """Handles the requests with this `op`. The controller uses this decorator to find the part to send."""

    def register(function):
        # type: (Operation) -> Operation
        OPERATIONS[name] = function
        return function

    return register
