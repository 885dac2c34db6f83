"""The vantage host: where the files are read and the network is tested from."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Protocol

from ..activity import ACTIVITY
from ..decoding import decode
from ..evidence.host import ProbeResults
from ..probe import host, programs, search
from ..probe.base import PROGRESS_VARIABLE, guarded, in_background, now
from .facts import Requests
from .program import probe_program

READ_SECONDS = 20
# They change nothing in the process that runs them, so they need none of their own.
_FILE_OPERATIONS = {
    "read": host.read,
    "files": host.files,
    "find": host.find,
    "search": search.search,
    "which": programs.which,
}


class Vantage(Protocol):
    name: str

    def run(self, requests: Requests, seconds: float) -> ProbeResults: ...

    def path(self, typed: str) -> str:
        """The absolute path on that host."""

    def shown(self, path: str) -> str:
        """The path as findings name it."""


class LocalPaths:
    def path(self, typed: str) -> str:
        return os.path.abspath(os.path.expanduser(typed))

    def shown(self, path: str) -> str:
        return os.path.relpath(path) if Path(path).is_relative_to(Path.cwd()) else path


class Controller(LocalPaths):
    """Runs the probe without Ansible: the inventory may say that localhost is reached over SSH."""

    name = "the controller"

    def run(self, requests: Requests, seconds: float) -> ProbeResults:
        if all(request["op"] in _FILE_OPERATIONS for request in requests.values()):
            return _in_this_process(requests, seconds)
        output = _in_a_child(probe_program(requests=requests, seconds=seconds))
        return dict(json.loads(decode(output))["results_by_key"])


def _in_a_child(program: str) -> bytes:
    """The child's counts are added to the current activity."""
    command, activity, errors = [sys.executable, "-IS", "-"], ACTIVITY.text, list[bytes]()
    reading, writing = os.pipe()

    def follow() -> None:
        with open(reading, "rb") as lines:
            for line in lines:
                if not line.startswith(b"progress "):
                    errors.append(line)
                elif activity and ACTIVITY.text:
                    ACTIVITY.text = f"{activity}: {decode(line).removeprefix('progress ').strip()}"

    follower, environment = in_background(follow), {**os.environ, PROGRESS_VARIABLE: "1"}
    try:
        done = subprocess.run(
            command, input=program.encode(), stdout=subprocess.PIPE, stderr=writing, env=environment, check=False
        )
    finally:
        os.close(writing)
    follower.join(1)  # a command that hangs may hold the pipe open
    done.stderr = b"".join(errors)
    done.check_returncode()
    return done.stdout


def _in_this_process(requests: Requests, seconds: float) -> ProbeResults:
    """A thread each, as in the probe, because a file on a dead NFS server never answers."""
    results: ProbeResults = {key: {} for key in requests}
    start = now()
    threads = {
        key: in_background(guarded, _FILE_OPERATIONS[each["op"]], each, results[key]) for key, each in requests.items()
    }
    for key, thread in threads.items():
        thread.join(max(0, start + requests[key].get("window", seconds) - now()))
        if thread.is_alive():
            results[key] = dict(results[key], late=True)
    return results
