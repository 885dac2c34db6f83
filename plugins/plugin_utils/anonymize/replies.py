"""The bytes that a server sent back."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable
from contextlib import suppress

from ..decoding import decode
from ..libraries import dns

_NTP_LENGTH = 48
_PROTOCOL_START = re.compile(rb"HTTP/[\d.]+(?: \d{3})?|.{0,3}", re.DOTALL)


def rewritten_reply(encoded: str, rewrite: Callable[[str], str], known: dict[bytes, bytes]) -> str:
    """Keeps a DNS message's question and answer, rewritten; NTP's times; or just enough to identify the protocol.

    `known` keeps the messages, without their ids, for the next host that got the same.
    """
    try:
        wire = base64.b64decode(encoded, validate=True)
    except ValueError:
        return rewrite(encoded)
    if wire[2:] not in known and not _is_ntp(wire):
        with suppress(dns.exception.DNSException, ValueError):
            known[wire[2:]] = _rewritten_message(dns.message.from_wire(wire, ignore_trailing=True), rewrite)
    return decode(base64.b64encode(known.get(wire[2:]) or _stripped(wire)))


def _is_ntp(wire: bytes) -> bool:
    """In a server's answer the first byte holds the mode 4 and a version; a DNS answer has its top flag set."""
    return len(wire) == _NTP_LENGTH and wire[0] & 0x3F in (0x1C, 0x24) and wire[2] < 0x80


def _stripped(wire: bytes) -> bytes:
    if _is_ntp(wire):  # from stratum 2 on, these four bytes are the address of the server's own source
        return wire[:12] + bytes(4) + wire[16:] if 1 < wire[1] < 16 else wire
    start = _PROTOCOL_START.match(wire)
    return start[0] if start else b""


def _rewritten_message(message: dns.message.Message, rewrite: Callable[[str], str]) -> bytes:
    def name(rrset: dns.rrset.RRset) -> dns.name.Name:
        return dns.name.from_text(rewrite(rrset.name.to_text()))

    copy = dns.message.Message(message.id)
    copy.flags = message.flags
    copy.question = [dns.rrset.RRset(name(each), each.rdclass, each.rdtype) for each in message.question]
    copy.answer = [
        dns.rrset.from_text_list(name(each), each.ttl, each.rdclass, each.rdtype, [rewrite(r.to_text()) for r in each])
        for each in message.answer
    ]
    return copy.to_wire(max_size=65535)
