"""Detects health checks that reset the connection before the handshake ends, as HAProxy's plain ones do.

The kernel never passes those to a listener. A raw socket gets a copy of what the host's firewall has let in.
"""

import array
import socket
import struct

from .base import Callable, in_background

SO_ATTACH_FILTER = 26
RESET = 0x04


def resets_to(port, family):
    # type: (int, int) -> socket.socket
    """A socket that gets only the resets sent to this port, so that a busy host cannot flood it."""
    instructions = [
        (0xB1, 0, 0, 0) if family == socket.AF_INET else (0x01, 0, 0, 0),  # x = where TCP starts; IPv6 has no IP header
        (0x48, 0, 0, 2),  # load the destination port
        (0x15, 0, 3, port),  # another port: drop
        (0x50, 0, 0, 13),  # load the flags
        (0x45, 0, 1, RESET),  # no reset: drop
        (0x06, 0, 0, 128),  # keep the headers
        (0x06, 0, 0, 0),  # drop
    ]
    program = array.array("B", b"".join(struct.pack("HBBI", *each) for each in instructions))
    raw = socket.socket(family, socket.SOCK_RAW, socket.IPPROTO_TCP)
    raw.setsockopt(socket.SOL_SOCKET, SO_ATTACH_FILTER, struct.pack("HP", len(instructions), program.buffer_info()[0]))
    return raw


def report_resets(raw, port, report):
    # type: (socket.socket, int, Callable[[str, int], None]) -> None
    while True:
        data, sender = raw.recvfrom(128)
        packet = bytearray(data)
        segment = packet[(packet[0] & 0x0F) * 4 :] if raw.family == socket.AF_INET else packet
        if len(segment) < 14:
            continue
        source, destination = struct.unpack("!HH", bytes(segment[:4]))
        if destination == port and segment[13] & RESET:  # others may have come before the filter was in place
            in_background(report, sender[0], source)


def watch_resets(port, ipv6, report):
    # type: (int, bool, Callable[[str, int], None]) -> None
    """Calls `report` with the address and port of each peer that resets a connection to this port. Needs root."""
    for family in (socket.AF_INET, socket.AF_INET6) if ipv6 else (socket.AF_INET,):
        in_background(report_resets, resets_to(port, family), port, report)
