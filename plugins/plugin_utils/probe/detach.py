"""A job that goes on without the SSH session, until its results are handed over."""

import json
import os
import signal
import socket
import threading

from .base import guarded, in_background, now
from .job import Job

MYPY = False
if MYPY:
    from typing import Any

    from .base import Data

LAST_WORD = threading.Lock()


def perform(arguments):
    # type: (Data) -> Any
    """Return once a detached process listens. It ends when collected, or by itself after `seconds`.

    With `stay`, only say so, and return the results when the job is done. Collecting then only sets its deadline.
    """
    requests, seconds, address = arguments["requests"], arguments["seconds"], arguments["detach"]
    ready, announce = os.pipe()
    if os.fork():
        os.close(announce)
        if not os.read(ready, 1):
            raise EnvironmentError("the detached process did not start")
        return await_results(ready) if address.get("stay") else None
    try:
        os.setsid()
        os.chdir("/")
        guarded(take_name, {}, {})
        for descriptor in range(3):
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
        signal.signal(signal.SIGALRM, lambda *_: os.killpg(0, signal.SIGKILL))
        signal.alarm(int(seconds) + 1)
        control = socket.socket(socket.AF_UNIX)
        control.bind("\0" + str(address["name"]))  # abstract: no file to leave behind
        control.listen(1)
        job = Job(requests)
        os.write(announce, b"+")
        if address.get("stay"):
            in_background(hand_over_when_done, announce, job)
        link, start = await_collector(control, address["key"])
        if address.get("stay"):
            link.close()
        hand_over(announce if address.get("stay") else link.fileno(), job.finish(start, 0))
    finally:
        vanish()


def vanish():
    # type: () -> None
    if os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def take_name(_request, _result):
    # type: (Data, Data) -> None
    """So that an admin, and a later preflight, can tell who holds the ports."""
    with open("/proc/self/comm", "w") as name:
        name.write("shiftready")


def await_collector(control, key):
    # type: (socket.socket, str) -> tuple[socket.socket, float]
    """Its connection, and when the shared window opened."""
    while True:
        link = control.accept()[0]
        words = link.recv(4096).decode("ascii", "replace").split()
        if words[:1] == [key]:
            return link, now() - float(words[1])
        link.close()


def hand_over(descriptor, results):
    # type: (int, Data) -> None
    with LAST_WORD, os.fdopen(descriptor, "w") as receiver:
        receiver.write(json.dumps(results))
        receiver.flush()
        vanish()


def hand_over_when_done(pipe, job):
    # type: (int, Job) -> None
    for thread in job.threads.values():
        thread.join()
    hand_over(pipe, job.finish(now(), 0))


def await_results(pipe):
    # type: (int) -> Any
    """None if the job has expired."""
    os.write(1, b'\n{"results_by_key": null}\n')
    try:
        return json.load(os.fdopen(pipe))
    except ValueError:
        return None
