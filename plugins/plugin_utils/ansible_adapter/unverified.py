"""Logging in to a machine whose host key is not checked. It may be an impostor, so nothing is forwarded to it."""

from __future__ import annotations

from typing import Any

# Of several -o with one name ssh takes the first, and its configuration files come after them.
_FIRST = (
    "BatchMode=yes",
    "ClearAllForwardings=yes",
    "ControlMaster=no",
    "ControlPath=none",
    "ForwardAgent=no",
    "ForwardX11=no",
    "GSSAPIDelegateCredentials=no",
    "UserKnownHostsFile=/dev/null",
)
# A flag such as -A overrides any -o, and of flags the last one counts.
_LAST = "-a -x -k -S none"


def forward_nothing(connection: Any) -> None:
    """The user's other arguments stay, because they may name a jump host or a key."""
    if connection.transport == "ssh":
        first = " ".join(f"-o {option}" for option in _FIRST)
        connection.set_option("ssh_args", f"{first} {connection.get_option('ssh_args') or ''}")
        connection.set_option("ssh_extra_args", f"{connection.get_option('ssh_extra_args') or ''} {_LAST}")
