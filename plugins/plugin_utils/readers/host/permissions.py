"""Reads whether the modes of a file and its folders keep an account from reading it.

Sample input::

    {"accounts": [{"uid": 48, "gids": [48]}],
     "steps": [{"path": "/srv/bootstrap.ign", "mode": 33184, "uid": 0, "gid": 0, "has_acl": false}]}
"""

from __future__ import annotations

import stat
from collections.abc import Mapping
from typing import Any


def _denies(step: Mapping[str, Any], account: Mapping[str, Any]) -> bool:
    """Only one class of bits applies. An ACL may allow a user up to the group's bits."""
    mode = step["mode"]
    needed = stat.S_IXOTH if stat.S_ISDIR(mode) else stat.S_IROTH
    if step["uid"] == account["uid"]:
        allowed = mode >> 6
    elif step.get("has_acl", True):
        allowed = mode >> 3 | mode
    else:
        allowed = mode >> 3 if step["gid"] in account["gids"] else mode
    return account["uid"] != 0 and not allowed & needed


def denials(result: Mapping[str, Any]) -> list[tuple[str, int]]:
    """The paths, with their modes, that certainly stop every account that exists."""
    accounts = list(filter(None, result.get("accounts", ())))
    steps = (each for each in result.get("steps", ()) if "mode" in each and accounts)
    denying = (each for each in steps if all(_denies(each, account) for account in accounts))
    return list(dict.fromkeys((each["path"], stat.S_IMODE(each["mode"])) for each in denying))
