"""Fetches the results of a detached job."""

import json
import socket

from .base import Any, Data


def perform(arguments):
    # type: (Data) -> Any
    """None if the detached process has ended."""
    address, link = arguments["collect"], socket.socket(socket.AF_UNIX)
    link.settimeout(arguments["seconds"])
    try:
        link.connect("\0" + str(address["name"]))
        link.sendall(("%s %f" % (address["key"], address["elapsed"])).encode("ascii"))
        return json.loads(b"".join(iter(lambda: link.recv(65536), b"")).decode("ascii"))
    except (socket.error, ValueError):
        return None
