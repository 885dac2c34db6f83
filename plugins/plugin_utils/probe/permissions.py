"""The modes and owners of a file and the folders above it, and the ids of accounts."""

import grp
import os
import pwd

from .base import Data, guarded, operation


def _above(path):
    # type: (str) -> list[str]
    parent = os.path.dirname(path)
    return (_above(parent) if parent != path else []) + [path]


def _status(request, result):
    # type: (Data, Data) -> None
    status = os.stat(request["path"])
    result.update(mode=status.st_mode, uid=status.st_uid, gid=status.st_gid)
    if hasattr(os, "listxattr"):  # not in Python 2.7
        result["has_acl"] = any("acl" in name for name in os.listxattr(request["path"]))


def _ids(user, group):
    # type: (str, str) -> Data
    """Empty if there is no such account."""
    try:
        account = pwd.getpwnam(user)
        first = grp.getgrnam(group).gr_gid if group else account.pw_gid
    except KeyError:
        return {}
    if hasattr(os, "getgrouplist"):
        return {"uid": account.pw_uid, "gids": os.getgrouplist(user, first)}
    return {"uid": account.pw_uid, "gids": [first] + [each.gr_gid for each in grp.getgrall() if user in each.gr_mem]}


@operation("permissions")
def permissions(request, result):
    # type: (Data, Data) -> None
    """`steps` lead to `path`, and then to the file that it links to."""
    steps = [{"path": path} for path in _above(request["path"]) + _above(os.path.realpath(request["path"]))]
    for step in steps:
        guarded(_status, step, step)
    result.update(steps=steps, accounts=[_ids(user, group) for user, group in request["accounts"]])
