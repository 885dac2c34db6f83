"""Builds DNS queries and reads the replies.

Sample input::

    0001 8180 0001 0001 0000 0000 03617069 0474657374 00 0001 0001
    c00c 0001 0001 0000003c 0004 c0000205
"""

from __future__ import annotations

import struct
from dataclasses import dataclass
from typing import Annotated

from ...codec import Key
from ...libraries import dns


@dataclass(frozen=True)
class DnsAnswer:
    code: Annotated[str, Key("code")]  # NOERROR, NXDOMAIN, SERVFAIL, REFUSED...; or why there was no reply
    values: Annotated[tuple[str, ...], Key("values")] = ()

    @property
    def is_definitive(self) -> bool:
        """The server knows the answer, even if that is "no such name"."""
        return self.code in ("NOERROR", "NXDOMAIN")

    def __str__(self) -> str:
        return ", ".join(self.values) or ("an empty answer" if self.code == "NOERROR" else self.code)


def make_query(name: str, record_type: str = "A") -> bytes | None:
    """None for a name that is not valid in DNS."""
    try:
        return dns.message.make_query(name, record_type).to_wire()
    except (dns.exception.DNSException, UnicodeError, struct.error):  # older dnspython raises the last for \999
        return None


def read_answer(wire: bytes) -> DnsAnswer:
    try:
        message = dns.message.from_wire(wire, ignore_trailing=True)
    except dns.exception.DNSException:
        return DnsAnswer("a reply that is not DNS")
    records = (record for rrset in message.answer if rrset.rdtype != dns.rdatatype.CNAME for record in rrset)
    return DnsAnswer(dns.rcode.to_text(message.rcode()), tuple(sorted(record.to_text().lower() for record in records)))
