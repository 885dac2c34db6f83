"""Times writes to a disk."""

import os
import time

from .base import Data, now, operation


@operation("write_test")
def write_test(request, result):
    # type: (Data, Data) -> None
    """The milliseconds that each fdatasync takes. The file has no name, so it is removed however the process ends."""
    import tempfile

    folder = request["folder"]
    while not os.path.isdir(folder):
        folder = os.path.dirname(folder)
    end, durations = now() + request["seconds"], []  # type: float, list[float]
    result.update(folder=os.path.realpath(folder), milliseconds=durations)
    with tempfile.TemporaryFile(dir=folder) as scratch:
        while len(durations) < request["writes"] and now() < end:
            os.write(scratch.fileno(), os.urandom(request["size"]))
            start = time.time()
            os.fdatasync(scratch.fileno())
            durations.append(round((time.time() - start) * 1000, 1))
