"""Records in the forms of BIND and dnsmasq."""

from __future__ import annotations

from collections.abc import Iterator

import dns.name
import dns.reversename

from ..readers.dns.records import is_under
from ..readers.dns.zone_origin import reverse_name
from ..rendering import printable
from .network import NetworkNeeds, Record
from .plan import FixFile

_ZONE_HEAD = """\
$TTL 300
@ IN SOA localhost. hostmaster.localhost. 1 3600 600 604800 60
@ IN NS localhost.
"""


def dns_files(needs: NetworkNeeds, checks: frozenset[str]) -> Iterator[FixFile]:
    records = needs.wanted_records
    if not records:
        return
    is_open = any(record.state == "not checked" for record in records)
    what = "The records needed (DNS was not asked, so some may exist)" if is_open else "The records to add"
    yield FixFile(
        "dns/dnsmasq.conf",
        _dnsmasq(records),
        f"{what}, for dnsmasq. Put the file into /etc/dnsmasq.d, and restart dnsmasq.",
        checks,
    )
    for kind in ("forward", "reverse"):
        if chosen := [record for record in records if (record.type == "PTR") == (kind == "reverse")]:
            purpose = f"{what}, for BIND. Append each to the zone that holds its name, and raise the serial."
            yield FixFile(f"dns/{kind}.records", _bind(chosen), purpose, checks)
    purpose = "Whole zones, for a BIND that has none for these names yet. Copy them into its directory."
    for zone in needs.zones:
        inside = [record for record in records if is_under(record.name, zone)]
        yield FixFile(f"dns/zones/{zone}.zone", f"$ORIGIN {zone}.\n{_ZONE_HEAD}{_bind(inside)}", purpose, checks)
    if needs.zones:
        declared = "".join(f'zone "{zone}" {{ type master; file "{zone}.zone"; }};\n' for zone in needs.zones)
        yield FixFile("dns/zones/named.conf", declared, "Declares those zones. Include it in named.conf.", checks)


def _remarks(record: Record) -> Iterator[str]:
    if record.found:
        yield f"First delete the present {record.type} record of {record.name}: {', '.join(record.found)}"
    if record.note:
        yield record.note
    if not record.has_valid_name or (record.value and not record.is_writable):
        yield f"Left out, as DNS does not allow the name: {record.name} {record.type} {record.value}"
    elif not record.value:
        yield f"Put in the address of {record.points_at}, and take the comment sign away:"


def _entry(record: Record, sign: str, line: str) -> Iterator[str]:
    yield from (f"{sign} {printable(remark)}" for remark in _remarks(record))
    if record.is_writable:
        yield line
    elif record.has_valid_name and not record.value:
        yield f"{sign}{line}"


def _bind(records: list[Record]) -> str:
    lines = [
        line
        for record in records
        for line in _entry(record, ";", f"{record.name}. IN {record.type} {record.value or 'ADDRESS'}")
    ]
    return "\n".join(["", *lines, ""])  # the zone file may lack a final line end


def _dnsmasq(records: list[Record]) -> str:
    # A host-record brings its PTR record along, and the first one for an address wins.
    pointers = {(record.name, record.value) for record in records if record.type == "PTR"}
    paired = {
        record: pointer
        for record in records
        if record.type in ("A", "AAAA")
        and record.is_writable
        and (pointer := (reverse_name(record.value), f"{record.name}.")) in pointers
    }
    implied = set(paired.values())
    lines = [
        line
        for record in sorted(records, key=lambda record: record not in paired)
        if (record.name, record.value) not in implied or record.found
        for line in _entry(record, "#", _dnsmasq_line(record))
    ]
    return "\n".join(["", *lines, ""])


def _dnsmasq_line(record: Record) -> str:
    value = record.value.removesuffix(".") or "ADDRESS"
    if record.type == "PTR":
        return f"ptr-record={record.name},{value}"
    if record.type == "SRV":
        priority, weight, port, target = value.split(" ", 3)
        return f"srv-host={record.name},{target},{port},{priority},{weight}"
    return (
        f"address=/{record.name[2:]}/{value}" if record.name.startswith("*.") else f"host-record={record.name},{value}"
    )


def reverse_zone(pointer: str) -> str:
    """That of the /24, or of the /64."""
    name = dns.name.from_text(pointer)
    depth = 6 if name.is_subdomain(dns.reversename.ipv4_reverse_domain) else 19
    return name.split(depth)[1].to_text(omit_final_dot=True)
