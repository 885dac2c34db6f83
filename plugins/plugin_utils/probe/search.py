"""Searches a folder and its subfolders, nearest first and within limits."""

import os
import re
import stat
from collections import deque

from .base import Data, guarded, operation
from .host import read

_HEAD_BYTES = 256 * 1024
_KERNEL_FOLDERS = ("/proc/", "/sys/", "/dev/")  # reading there can block or change something


class _Search(object):
    def __init__(self, request, result):
        # type: (Data, Data) -> None
        self.request, self.result = request, result
        self.entries, self.bytes = request["entries"], request["bytes"]  # that are left
        self.seen = set()  # type: set[str]
        self.waiting = deque([(request["root"], 0)])
        self.links = deque()  # type: deque[tuple[str, int]]

    def matches(self, pattern, name):
        # type: (str, str) -> bool
        return bool(re.match("(?:%s)$" % self.request[pattern], name, re.IGNORECASE))

    def run(self):
        # type: () -> None
        while (self.waiting or self.links) and not self.result.get("exceeded"):
            folder, depth = (self.waiting or self.links).popleft()  # so that a folder is found under its own name
            real = os.path.join(os.path.realpath(folder), "")
            is_above = depth and os.path.realpath(self.request["root"]).startswith(real)
            if real in self.seen or is_above or (real.startswith(_KERNEL_FOLDERS) and "/dev/shm/" not in real):
                continue
            self.seen.add(real)
            failure = {}  # type: Data
            guarded(lambda _request, _result: self.folder(folder, depth), {}, failure)  # noqa: B023
            if failure and not failure["missing"]:
                self.result["unreadable"][folder] = failure["error"]

    def folder(self, folder, depth):
        # type: (str, int) -> None
        names = sorted(os.listdir(folder))
        if depth and self.request["own_mark"] in names:
            others = [name for name in names if not self.matches("report_names", name)]
            if others == names:  # fixes; a report may share its folder with the site's files
                return
            names = others
        for name in names:
            self.entries -= 1
            path = os.path.join(folder, name)
            if not os.path.isdir(path):
                entry = {}  # type: Data
                is_wanted = guarded(self.file, {"path": path}, entry)
                if is_wanted or ("error" in entry and not entry["missing"] and self.matches("usual_names", name)):
                    self.result["files"][path] = entry
            elif depth < self.request["depth"] and not self.matches("skipped_folders", name):
                (self.links if os.path.islink(path) else self.waiting).append((path, depth + 1))
            else:
                self.result["skipped"].append(path)
            if min(self.entries, self.bytes) < 0:
                self.result["exceeded"] = "entries" if self.entries < 0 else "bytes"
                return

    def file(self, request, entry):
        # type: (Data, Data) -> bool
        name, status = os.path.basename(request["path"]), os.stat(request["path"])
        if self.matches("listed_names", name):
            entry["modified"] = status.st_mtime
            return True
        if not (stat.S_ISREG(status.st_mode) and status.st_size) or self.matches("skipped_names", name):
            return False
        if "start" not in self.request or os.path.realpath(request["path"]).startswith(_KERNEL_FOLDERS[:2]):
            return False
        if not self.matches("usual_names", name):
            with open(request["path"], "rb") as source:
                head = source.read(1024)
                head += b"" if b"\0" in head else source.read(_HEAD_BYTES)
            self.bytes -= len(head)
            if b"\0" in head or not re.search(self.request["start"], head.decode("utf-8", "replace")):
                return False
        read(request, entry)
        self.bytes -= len(entry.get("text", ""))
        return True


@operation("search")
def search(request, result):
    # type: (Data, Data) -> None
    """Gives the time of files with `listed_names`, and the text of those with `usual_names` or a match of `start`."""
    found = {"files": {}, "skipped": [], "unreadable": {}}  # type: Data
    if os.path.isdir(request["root"]):
        _Search(request, found).run()
    result.update(found)  # only now, since a request that is late is copied while it still runs
