"""The vantage host: where the files are read and the network is tested from."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import Protocol

from ..decoding import decode
from ..evidence.host import ProbeResults
from .facts import Requests
from .program import probe_program

READ_SECONDS = 20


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
        text = probe_program(requests=requests, seconds=seconds)
        done = subprocess.run([sys.executable, "-IS", "-"], input=text.encode(), capture_output=True, check=True)
        return dict(json.loads(decode(done.stdout))["results_by_key"])
