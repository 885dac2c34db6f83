"""Runs requests in parallel, with a deadline."""

import os
import resource
import signal
import sys

from .base import CHILDREN, OPERATIONS, Any, Data, guarded, in_background, now


class Job(object):
    def __init__(self, requests):
        # type: (Data) -> None
        # A dead name server must not use up the deadline: the C library would wait five seconds for each query.
        os.environ["RES_OPTIONS"] = "timeout:2 attempts:2"
        if any(request["op"] == "write_test" for request in requests.values()):
            getattr(sys, "setswitchinterval", float)(0.0005)  # so that a busy thread does not lengthen a timed write
        max_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (min(max_files, 8192), max_files))
        self.requests = requests
        self.results = {key: {} for key in requests}  # type: dict[str, Data]
        self.threads = {}
        self.listeners = []  # type: list[Any]
        for key, request in requests.items():
            work = OPERATIONS[request["op"]]  # type: Any
            if request["op"] == "listen":  # it is bound before the job counts as started
                listener = guarded(work, request, self.results[key])
                self.listeners += [listener] if listener else []
                work = listener and listener.wait_for_tokens
            if work:
                self.threads[key] = in_background(guarded, work, request, self.results[key])

    def finish(self, start, seconds):
        # type: (float, float) -> Data
        """Gives each request until its `window`, or else `seconds`, after `start`."""
        for key, thread in self.threads.items():
            thread.join(max(0, start + self.requests[key].get("window", seconds) - now()))
        for listener in self.listeners:
            listener.wait_for_lb(start)
        for child in CHILDREN:
            if child.poll() is None:
                child.kill()
        late = [key for key, thread in self.threads.items() if thread.is_alive()]
        return {key: dict(result, late=True) if key in late else dict(result) for key, result in self.results.items()}


def perform(arguments):
    # type: (Data) -> Data
    if os.getpgrp() != os.getpid():
        os.setpgid(0, 0)
    results = Job(arguments["requests"]).finish(now(), arguments["seconds"])
    if any(result.get("late") for result in results.values()):
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        os.killpg(0, signal.SIGTERM)  # the children of a command that hangs
    return results
