"""A host's files, identity and commands."""

import glob
import os
import re
import subprocess
import sys
import time

from .base import CHILDREN, MAX_BYTES, Data, guarded, operation
from .metadata import resolver_is_metadata
from .texts import reduce_text

MAX_FILES = 2500


@operation("read")
def read(request, result):
    # type: (Data, Data) -> None
    with open(request["path"], "rb") as source:
        result.update(reduce_text(source.read(MAX_BYTES + 1), request))


@operation("files")
def files(request, result):
    # type: (Data, Data) -> None
    """The files that match, and those in the folders that match. Their subfolders are only listed."""
    paths, folders = {}, []
    for match in glob.glob(request["pattern"]):
        inside = [os.path.join(match, name) for name in os.listdir(match)] if os.path.isdir(match) else [match]
        paths.update({path: path != match for path in inside if path == match or os.path.isfile(path)})
        folders += [path for path in inside if os.path.isdir(path)]
    if len(paths) > MAX_FILES:
        result["error"] = "more than %d files" % MAX_FILES
        return
    found = {path: {"in_folder": in_folder} for path, in_folder in paths.items()}  # type: dict[str, Data]
    for path, entry in found.items():
        if os.path.isfile(path):
            guarded(read, dict(request, path=path), entry)
        else:
            entry["error"] = "not a regular file"
    result["files"] = found
    if folders:
        result["folders"] = sorted(folders)[:MAX_FILES]


@operation("find")
def find(request, result):
    # type: (Data, Data) -> None
    result["paths"] = sorted(path for pattern in request["patterns"] for path in glob.glob(pattern))


@operation("identify")
def identify(_request, result):
    # type: (Data, Data) -> None
    result.update(uid=os.geteuid(), python=sys.executable, hostname=os.uname()[1], time=time.time())
    result.update(kernel=os.uname()[2], architecture=os.uname()[4])
    named = [name for name in os.environ if name.lower() in ("http_proxy", "https_proxy", "no_proxy")]
    result["proxies"] = {name: re.sub(r"^(\w+://|).*@", r"\1", os.environ[name]) for name in named}


def is_unneeded(request, folders):
    # type: (Data, list[str]) -> bool
    """The file that the command `needs` is missing, or the program that it is a `fallback_for` is installed."""
    if "fallback_for" in request:
        return any(os.path.exists(os.path.join(folder, request["fallback_for"])) for folder in folders)
    return not os.path.exists(request.get("needs", "/"))


@operation("run")
def run(request, result):
    # type: (Data, Data) -> None
    if request.get("resolves") and resolver_is_metadata():
        result["outcome"] = "metadata"
        return
    if "wakes" in request and [os.path.exists(path) for path in request["wakes"]] == [True, False]:
        result["outcome"] = "asleep"  # a socket without its daemon's PID file: connecting would start the daemon
        return
    environment = dict(os.environ, LC_ALL="C", PATH=os.environ.get("PATH", "") + ":/usr/sbin:/sbin:/usr/bin:/bin")
    if is_unneeded(request, environment["PATH"].split(":")):
        result["outcome"] = "needless"
        return
    with open(os.devnull) as nothing:
        child = subprocess.Popen(
            request["argv"],
            stdin=nothing,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
            close_fds=True,
        )
    CHILDREN.append(child)
    output, errors = child.communicate()
    result.update(reduce_text(output, request), rc=child.returncode, stderr=errors.decode("utf-8", "replace")[:300])
