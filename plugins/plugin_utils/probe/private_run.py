"""Runs a program on a private copy of some files. Neither outlives the request."""

import json
import os
import select
import shutil
import signal
import socket
import subprocess
import tempfile

from .base import MAX_BYTES, Data, guarded, now, operation
from .metadata import METADATA_NAMES, is_metadata, resolver_is_metadata
from .programs import is_program, is_trusted, leads_into, search_path

KEPT_BYTES = 256 * 1024
TICK_MILLISECONDS = 10
STOPS = []  # type: list[int]


def reaches_metadata(hosts):
    # type: (list[str]) -> bool
    if hosts and (resolver_is_metadata() or any(host.lower().rstrip(".") in METADATA_NAMES for host in hosts)):
        return True
    for host in hosts:
        try:
            if any(is_metadata(str(each[4][0])) for each in socket.getaddrinfo(host, None)):
                return True
        except (socket.error, UnicodeError):
            continue
    return False


def environment_of(request, private):
    # type: (Data, str) -> dict[str, str]
    """Nothing in it leads into an untrusted folder, and whatever the program caches lands in the private one."""
    untrusted, tools = request["untrusted"], request["tools"]
    environment = {
        name: value
        for name, value in dict(os.environ, **request["environment"]).items()
        if not name.startswith("XDG_")
        and not any(part.startswith("/") and leads_into(part, untrusted) for part in value.split(":"))
    }
    folders = [
        folder
        for folder in search_path(request)
        if all(is_trusted(os.path.join(folder, name), untrusted) for name in ["."] + list(tools))
    ]
    refuse = "/bin/false" if is_program("/bin/false") else "/usr/bin/false"
    for name, path in tools.items():
        if path is not None:
            os.symlink(path or refuse, os.path.join(private, "bin", name))
    environment.update(PATH=":".join([os.path.join(private, "bin")] + folders), HOME=private, TMPDIR=private)
    return environment


def copy_files(request, copy):
    # type: (Data, str) -> None
    for name, source in request["files"].items():
        target = os.path.join(copy, name)
        if not os.path.isdir(os.path.dirname(target)):
            os.mkdir(os.path.dirname(target))
        shutil.copyfile(source, target)


def wait(child, output, request):
    # type: (subprocess.Popen[bytes], str, Data) -> str
    """An error on either pipe means that its reader is gone: the probe has died, or the connection is lost."""
    pipes, deadline = select.poll(), now() + request["limit"]
    for descriptor in (1, request["answer"]):
        pipes.register(descriptor, 0)
    while child.poll() is None:
        if pipes.poll(TICK_MILLISECONDS) or STOPS:
            return "stopped"
        if now() > deadline:
            return "timeout"
        if os.path.getsize(output) > MAX_BYTES:
            return "flood"
    return "ended"


def run_in(private, request, result):
    # type: (str, Data, Data) -> None
    copy, output = os.path.join(private, "copy"), os.path.join(private, "output")
    for name in ("copy", "bin"):
        os.mkdir(os.path.join(private, name))
    copy_files(request, copy)
    argv, environment = request["argv"] + ["--dir", copy] * bool(request["files"]), environment_of(request, private)
    result.update(step="start", reported=environment.get(request["report"]))
    with open(os.devnull) as nothing, open(output, "wb") as sink:
        child = subprocess.Popen(
            argv,
            stdin=nothing,
            stdout=sink,
            stderr=sink,
            cwd=private,
            env=environment,
            close_fds=True,
            preexec_fn=os.setsid,  # this process has one thread
        )
    try:
        result["outcome"] = wait(child, output, request)
    finally:
        guarded(lambda *_: os.killpg(child.pid, signal.SIGKILL), {}, {})
        result["rc"] = child.wait()
    with open(output, "rb") as source:
        source.seek(max(0, os.path.getsize(output) - KEPT_BYTES))
        result["text"] = source.read(KEPT_BYTES).decode("utf-8", "replace").replace(copy + "/", "")


def supervise(request, result):
    # type: (Data, Data) -> None
    """In a session of its own, so that it can still clean up after a signal that ends the probe's process group."""
    for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: STOPS.append(received))
    os.setsid()
    os.umask(0o077)
    places = (os.environ.get("TMPDIR", ""), "/tmp", "/var/tmp", "/dev/shm")
    usable = [each for each in places if is_trusted(each, request["untrusted"]) and os.access(each, os.W_OK)]
    if not usable:
        result["error"] = "each temporary folder is read-only or inside the install directory"
        return
    private = tempfile.mkdtemp(prefix="shiftready-", dir=usable[0])
    try:
        run_in(private, request, result)
    finally:
        shutil.rmtree(private, ignore_errors=True)


@operation("run_privately")
def run_privately(request, result):
    # type: (Data, Data) -> None
    """`tools` maps names on the program's PATH to a path, to "" for one that must fail, or to None if there is none."""
    if reaches_metadata(request["contacts"]):
        result["outcome"] = "metadata"
        return
    reader, writer = os.pipe()
    supervisor = os.fork()
    if not supervisor:
        try:
            os.close(reader)
            guarded(supervise, dict(request, answer=writer), result)
            with os.fdopen(writer, "wb") as answer:
                answer.write(json.dumps(result).encode("ascii"))
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader, "rb") as answer:
        text = answer.read()
    os.waitpid(supervisor, 0)
    result.update(json.loads(text.decode("ascii")))
