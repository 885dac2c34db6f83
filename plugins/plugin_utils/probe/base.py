"""What every part of the probe shares."""

import errno
import os
import threading

MYPY = False
if MYPY:
    from subprocess import Popen
    from typing import Any, Callable, Dict, TypeVar

    Data = Dict[str, Any]
    Operation = TypeVar("Operation", bound=Callable[[Data, Data], Any])

MAX_BYTES = 8 * 1024 * 1024
OPERATIONS = {}  # type: Dict[str, Callable[[Data, Data], Any]]
CHILDREN = []  # type: list[Popen[bytes]]


class Halt(Exception):
    """Ends a request whose result already says why."""


def now():
    # type: () -> float
    return os.times()[4]  # monotonic on Python 2.7 too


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
        is_system = code and not type(error).__name__.startswith("SSL")
        result.update(error=os.strerror(code) if is_system else type(error).__name__, missing=code == errno.ENOENT)
        return None


def operation(name):
    # type: (str) -> Callable[[Operation], Operation]
    """Serves the requests with this `op`. The controller finds the part to send by this decorator."""

    def register(function):
        # type: (Operation) -> Operation
        OPERATIONS[name] = function
        return function

    return register
