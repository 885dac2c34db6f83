"""Reads the configuration and status of chrony and ntpd, and NTP replies.

Sample input::

    Reference ID    : C0000201 (192.0.2.1)
    System time     : 0.000250 seconds slow of NTP time
    Leap status     : Normal
"""

from __future__ import annotations

import re
import struct
from typing import NamedTuple

from ..text import numbered_lines

NTP_QUERY = b"\x23" + bytes(39) + b"shiftrdy"  # version 4, client; the server sends the last eight bytes back
_YEAR_1970 = 2208988800
_ERA = 2**32


class Daemon(NamedTuple):
    name: str
    in_sync: bool
    offset: float  # the correction still to be made, in seconds
    line: str


class NtpAnswer(NamedTuple):
    is_usable: bool
    is_rate_limit: bool
    time: float


def read_ntp_servers(text: str) -> list[str]:
    """From chrony.conf or ntp.conf, without ntpd's reference clocks."""
    found = (re.match(r"(?i)(?:server|pool|peer)\s+(?:-[46]\s+)?([\w.:-]+)", line) for _, line in numbered_lines(text))
    return [each[1].lower() for each in found if each and not each[1].startswith("127.127.")]


def read_chrony_tracking(text: str) -> Daemon | None:
    """None unless the daemon answered."""
    fields = {key.strip(): value.strip() for _, line in numbered_lines(text) for key, _, value in [line.partition(":")]}
    if "Leap status" not in fields:
        return None
    is_own = fields.get("Reference ID", "").startswith(("7F7F", "127.127."))
    offset = re.match(r"[0-9]+\.[0-9]+|", fields.get("System time", ""))
    shown = ", ".join(f"{key}: {fields.get(key)}" for key in ("Reference ID", "Leap status", "System time"))
    in_sync = not is_own and not fields["Leap status"].startswith("Not")
    return Daemon("chronyd", in_sync, float((offset and offset[0]) or 0), shown)


def read_ntp_peers(text: str) -> Daemon | None:
    """Output of `ntpq -pn`. None unless the daemon answered."""
    lines = [line for _, line in numbered_lines(text)]
    if not any("refid" in line or "No association" in line for line in lines):
        return None
    for line in lines:
        if chosen := re.fullmatch(r"[*o](?!127\.127\.1\.)\S+(?:\s+\S+){7}\s+[+-]?([0-9]+\.[0-9]+)\s+\S+", line):
            return Daemon("ntpd", True, float(chosen[1]) / 1000, line)
    return Daemon("ntpd", False, 0, "ntpq -pn marks no server with *")


def read_ntp_answer(packet: bytes) -> NtpAnswer | None:
    if len(packet) < len(NTP_QUERY) or packet[24:32] != NTP_QUERY[-8:]:
        return None
    seconds, fraction = struct.unpack("!II", packet[40:48])
    is_usable = packet[0] >> 6 != 3 and 0 < packet[1] < 16
    return NtpAnswer(is_usable, packet[12:16] == b"RATE", (seconds - _YEAR_1970) % _ERA + fraction / _ERA)
