"""A job that keeps running without the SSH session, until its results are fetched."""

import json
import os
import signal
import socket

from .base import Data, guarded, now
from .job import Job


def perform(arguments):
    # type: (Data) -> None
    """Returns once the detached process listens. That ends when its results are fetched, or after `seconds`."""
    requests, seconds, address = arguments["requests"], arguments["seconds"], arguments["detach"]
    ready, notify = os.pipe()
    if os.fork():
        os.close(notify)
        if not os.read(ready, 1):
            raise EnvironmentError("the detached process did not start")
        return
    try:
        os.setsid()
        os.chdir("/")
        guarded(set_process_name, {}, {})
        for descriptor in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
        signal.signal(signal.SIGALRM, lambda *_: os.killpg(0, signal.SIGKILL))
        signal.alarm(int(seconds) + 1)
        control = socket.socket(socket.AF_UNIX)
        control.bind("\0" + str(address["name"]))  # abstract: no file to leave behind
        control.listen(1)
        job = Job(requests)
        os.write(notify, b"+")
        link, start = wait_for_fetch(control, address["key"])
        link.sendall(json.dumps(job.finish(start, 0)).encode("ascii"))
    finally:
        if os.getpgrp() == os.getpid():
            os.killpg(0, signal.SIGKILL)
        os._exit(1)


def set_process_name(_request, _result):
    # type: (Data, Data) -> None
    """So that an admin, and a later preflight, can see who holds the ports."""
    with open("/proc/self/comm", "w") as name:
        name.write("shiftready")


def wait_for_fetch(control, key):
    # type: (socket.socket, str) -> tuple[socket.socket, float]
    """The connection that asks for the results, and when the shared window opened."""
    while True:
        link = control.accept()[0]
        words = link.recv(4096).decode("ascii", "replace").split()
        if words[:1] == [key]:
            return link, now() - float(words[1])
        link.close()
