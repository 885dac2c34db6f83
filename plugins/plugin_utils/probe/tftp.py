"""Asks a TFTP server whether it would send a file."""

import re
import socket
import struct

from .base import Any, Data, operation
from .metadata import is_metadata

READ, DATA, ACK, ERROR = 1, 3, 4, 5
TRIES = 3
WAIT_SECONDS = 1.5
BLOCK_BYTES = 512
BANNER_BLOCKS = 64  # 6.04 has it in the eighth


def _syslinux_release(link, peer, data):
    # type: (socket.socket, Any, bytes) -> int
    """The major number in the loader's banner, or 0."""
    for _ in range(BANNER_BLOCKS):
        found = re.search(b"PXELINUX ([0-9]+)[.][0-9]", data)
        if found or not data or len(data) % BLOCK_BYTES:
            return int(found.group(1)) if found else 0
        blocks = len(data) // BLOCK_BYTES
        link.sendto(struct.pack("!HH", ACK, blocks), peer)
        try:
            reply = link.recv(1024)
        except socket.timeout:
            break
        if reply[:4] == struct.pack("!HH", DATA, blocks + 1):
            data += reply[4:]
    return 0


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
                if request.get("syslinux"):
                    result["syslinux"] = _syslinux_release(link, peer, reply[4:])
                link.sendto(struct.pack("!HH", ERROR, 0) + b"only a check\0", peer)
                result.update(outcome="sent" if reply[4:] else "empty")
                return
            if kind == ERROR:
                result.update(outcome="refused", code=code, said=reply[4:204].rstrip(b"\0").decode("utf-8", "replace"))
                return
        result["outcome"] = "dropped"
    finally:
        link.close()
