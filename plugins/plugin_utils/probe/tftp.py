"""Asking a TFTP server whether it would send a file."""

import socket
import struct

from .base import operation
from .metadata import is_metadata

MYPY = False
if MYPY:
    from .base import Data

READ, DATA, ERROR = 1, 3, 5
TRIES = 3
WAIT_SECONDS = 1.5


@operation("tftp")
def first_block(request, result):
    # type: (Data, Data) -> None
    """The answer comes from another port, so the socket stays unconnected."""
    if is_metadata(request["address"]):
        result["outcome"] = "metadata"
        return
    link = socket.socket(socket.AF_INET6 if ":" in request["address"] else socket.AF_INET, socket.SOCK_DGRAM)
    link.settimeout(WAIT_SECONDS)
    try:
        for _ in range(TRIES):
            message = struct.pack("!H", READ) + request["path"].encode("utf-8") + b"\0octet\0"
            link.sendto(message, (request["address"], 69))
            try:
                reply, peer = link.recvfrom(1024)
            except socket.timeout:
                continue
            kind, code = struct.unpack("!HH", reply[:4])
            if kind == DATA:
                link.sendto(struct.pack("!HH", ERROR, 0) + b"only a check\0", peer)
                result.update(outcome="sent" if reply[4:] else "empty")
                return
            if kind == ERROR:
                result.update(outcome="refused", code=code, said=reply[4:204].rstrip(b"\0").decode("utf-8", "replace"))
                return
        result["outcome"] = "dropped"
    finally:
        link.close()
