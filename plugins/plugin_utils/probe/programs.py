"""Finding a program without trusting the folders that are being checked."""

import os

from .base import Data, operation

MAX_LINKS = 40


def leads_into(path, folders, links=0):
    # type: (str, list[str], int) -> bool
    """Also on the way: whoever can write to a folder decides where a link in it points."""
    roots, current = tuple(os.path.join(os.path.realpath(folder), "") for folder in folders), "/"
    for part in path.split("/"):
        current = os.path.normpath(os.path.join(current, part))
        if os.path.join(current, "").startswith(roots):
            return True
        if os.path.islink(current):
            target = os.path.join(os.path.dirname(current), os.readlink(current))
            if links > MAX_LINKS or leads_into(target, folders, links + 1):
                return True
            current = os.path.realpath(current)
    return False


def is_trusted(path, folders):
    # type: (str, list[str]) -> bool
    return os.path.isabs(path) and not leads_into(path, folders)


def is_program(path):
    # type: (str) -> bool
    return os.path.isfile(path) and os.access(path, os.X_OK)


def search_path(request):
    # type: (Data) -> list[str]
    return str(request.get("search_path") or os.environ.get("PATH", os.defpath)).split(":")


@operation("which")
def which(request, result):
    # type: (Data, Data) -> None
    """For each of `names`, the first on the PATH that is outside the `untrusted` folders, and the first other one."""
    found, avoided = {}, {}  # type: tuple[Data, Data]
    for name in request["names"]:
        for path in filter(is_program, [os.path.join(folder or ".", name) for folder in search_path(request)]):
            (found if is_trusted(path, request["untrusted"]) else avoided).setdefault(name, path)
    result.update(found=found, avoided=avoided)
