"""The servers that run on the vantage host, and whether their files have changed since they read them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import datetime, timezone
from posixpath import basename
from typing import NamedTuple

from ..readers.source import Line
from .facts import FACTS_SECONDS, Requests
from .vantage import Vantage

_TICKS = 100  # per second, as /proc counts
_COMM_LENGTH = 15


class Process(NamedTuple):
    pid: int
    words: list[str]  # its command line
    children: tuple[Process, ...] = ()  # those that it forked

    @property
    def program(self) -> str:
        return basename(self.words[0])

    def values(self, flag: str) -> list[str]:
        """What follows each use of a flag such as -f."""
        return [value for word, value in zip(self.words, self.words[1:]) if word == flag]


def processes(vantage: Vantage, key: str, programs: str) -> list[Process]:
    """Those whose program matches the pattern, each with the children that it forked. `key` names the request."""
    argv, match = ["ps", "-eww", "-o", "pid=,ppid=,args="], rf"^ *\d+ +\d+ (?:\S*/)?(?:{programs})(?: .*)?$"
    listed = vantage.run({key: {"op": "run", "argv": argv, "match": match}}, FACTS_SECONDS)[key].get("text", "")
    rows = [line.split() for line in listed.splitlines()]
    pids = {row[0] for row in rows}
    foreign = _in_other_networks(vantage, key, sorted(pids))
    return [
        Process(int(pid), words, tuple(Process(int(row[0]), row[2:]) for row in rows if row[1] == pid))
        for pid, parent, *words in rows
        if parent not in pids and pid not in foreign
    ]


def _in_other_networks(vantage: Vantage, key: str, pids: list[str]) -> set[str]:
    """They serve another network namespace. A container with a root of its own may have its ports forwarded to it."""
    if not pids:
        return set()
    # Unlike ns/net, net/dev is open to every user. Each namespace gives it another inode.
    paths = [f"/proc/{pid}/{part}" for pid in ("self", *pids) for part in ("net/dev", "root")]
    key = f"namespaces of {key}"
    listed = vantage.run({key: {"op": "run", "argv": ["stat", "-L", "-c", "%n %d:%i", *paths]}}, FACTS_SECONDS)[key]
    inodes = dict(re.findall(r"(?m)^/proc/(\S+) (\S+)$", listed.get("text", "")))

    def differs(pid: str, part: str) -> bool:
        return len({inodes.get(f"{each}/{part}") for each in ("self", pid)} - {None}) > 1

    return {pid for pid in pids if differs(pid, "net/dev") and not differs(pid, "root")}


def started_at(vantage: Vantage, process: Process) -> float | None:
    """Rounded up, because the boot time is in whole seconds. None if the process is gone or hidden."""
    key = f"start of {process.pid}"
    requests: Requests = {
        key: {"op": "read", "path": f"/proc/{process.pid}/stat"},
        "boot time": {"op": "read", "path": "/proc/stat", "match": r"^btime \d+"},
    }
    results = vantage.run(requests, FACTS_SECONDS)
    name = re.escape(process.program[:_COMM_LENGTH])
    ticks = re.match(rf"\d+ \({name}\)(?: \S+){{19}} (\d+)", results[key].get("text", ""))
    boot = re.search(r"btime (\d+)", results["boot time"].get("text", ""))
    return int(boot[1]) + 1 + int(ticks[1]) / _TICKS if ticks and boot else None


def changed_since(vantage: Vantage, loaded: float | None, files: Iterable[str]) -> list[Line]:
    """The files, by the names that findings show, that were written after that time."""
    paths = {vantage.path(file): file for file in files}
    if loaded is None or not paths:
        return []
    requests: Requests = {
        "file times": {"op": "run", "argv": ["stat", "-L", "-c", "%Y %n", "--", *paths]},
        "identity": {"op": "identify"},
    }
    results = vantage.run(requests, FACTS_SECONDS)
    now = results["identity"].get("time", float("inf"))
    return [
        Line(f"changed at {_clock(int(written))}, but last loaded at {_clock(loaded)}", paths[path])
        for written, path in re.findall(r"(?m)^(\d+) (.+)$", results["file times"].get("text", ""))
        if path in paths and loaded < int(written) <= now  # a restart would not fix a date in the future
    ]


def _clock(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, timezone.utc):%Y-%m-%d %H:%M:%S} UTC"
