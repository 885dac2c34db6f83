"""Reads Linux's routes and neighbour table. It needs neither root nor the ip command. Source: linux/rtnetlink.h."""

import os
import socket
import struct

from .base import Any, Data

RTM_GETROUTE, RTM_GETNEIGH = 26, 30
NLMSG_ERROR, NLMSG_DONE = 2, 3
NLM_F_REQUEST, NLM_F_DUMP = 0x1, 0x300
RTA_DST, RTA_OIF, RTA_GATEWAY, RTA_PREFSRC, RTA_VIA = 1, 4, 5, 7, 18
NDA_DST, NDA_LLADDR = 1, 2
ROUTE_TYPES = {1: "unicast", 2: "local"}
STATES = {0x01: "incomplete", 0x02: "reachable", 0x04: "stale", 0x08: "stale", 0x10: "stale", 0x20: "failed"}
HEADER = struct.Struct("IHHII")
FIXED = 12  # the bytes of a route or a neighbour before its attributes


def family_of(address):
    # type: (str) -> int
    return socket.AF_INET6 if ":" in address else socket.AF_INET


def packed(address):
    # type: (str) -> bytes
    return socket.inet_pton(family_of(address), address)


def ask(kind, flags, body):
    # type: (int, int, bytes) -> list[bytes]
    link = socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, 0)
    try:
        link.settimeout(2)
        link.send(HEADER.pack(HEADER.size + len(body), kind, NLM_F_REQUEST | flags, 1, 0) + body)
        messages = []  # type: list[bytes]
        while flags or not messages:
            data = link.recv(65536)
            while data:
                length, answer = HEADER.unpack_from(data)[:2]
                if answer == NLMSG_DONE:
                    return messages
                if answer == NLMSG_ERROR:
                    code = -struct.unpack_from("i", data, HEADER.size)[0]
                    raise socket.error(code, os.strerror(code))
                messages.append(data[HEADER.size : length])
                data = data[(length + 3) & ~3 :]
        return messages
    finally:
        link.close()


def attributes(message):
    # type: (bytes) -> dict[int, bytes]
    found, data = {}, message[FIXED:]
    while len(data) >= 4:
        length, kind = struct.unpack_from("HH", data)
        found[kind], data = data[4:length], data[max(4, (length + 3) & ~3) :]
    return found


def route_to(address):
    # type: (str) -> Data
    """Raises socket.error if there is none."""
    family, target = family_of(address), packed(address)
    body = struct.pack("BB10xHH", family, 8 * len(target), 4 + len(target), RTA_DST) + target
    message = ask(RTM_GETROUTE, 0, body)[0]
    found = attributes(message)
    return {
        "type": ROUTE_TYPES.get(bytearray(message)[7], ""),
        "has_gateway": RTA_GATEWAY in found or RTA_VIA in found,
        "interface": struct.unpack("i", found[RTA_OIF])[0] if RTA_OIF in found else 0,
        "source": socket.inet_ntop(family, found[RTA_PREFSRC]) if RTA_PREFSRC in found else "",
    }


def neighbours():
    # type: () -> dict[Any, tuple[str, str]]
    """The state and the MAC address, by interface number and packed address. A static entry has no state."""
    table = {}
    for message in ask(RTM_GETNEIGH, NLM_F_DUMP, b"\0" * FIXED):
        interface, state = struct.unpack_from("4xiH", message)
        found = attributes(message)
        mac = ":".join("%02x" % byte for byte in bytearray(found.get(NDA_LLADDR, b"")))
        table[interface, found.get(NDA_DST)] = STATES.get(state, ""), mac
    return table
