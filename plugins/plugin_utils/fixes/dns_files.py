"""DNS records in the syntax of BIND and dnsmasq."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain

from ..libraries import dns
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
    is_unchecked = any(record.state == "not checked" for record in records)
    what = "The records needed (DNS was not queried, so some may exist)" if is_unchecked else "The records to add"
    purpose = f"{what}, for dnsmasq. Copy the file to /etc/dnsmasq.d and restart dnsmasq."
    yield FixFile("dns/dnsmasq.conf", _dnsmasq(records), purpose, checks)
    for kind in ("forward", "reverse"):
        if chosen := [record for record in records if (record.type == "PTR") == (kind == "reverse")]:
            purpose = f"{what}, for BIND. Append each to its zone and increase the serial."
            yield FixFile(f"dns/{kind}.records", _bind(chosen), purpose, checks)
    purpose = "Complete zone files, if BIND has no zones for these names yet. Copy them to its directory."
    for zone in needs.zones:
        inside = [record for record in records if is_under(record.name, zone)]
        yield FixFile(f"dns/zones/{zone}.zone", f"$ORIGIN {zone}.\n{_ZONE_HEAD}{_bind(inside)}", purpose, checks)
    if needs.zones:
        declared = "".join(f'zone "{zone}" {{ type master; file "{zone}.zone"; }};\n' for zone in needs.zones)
        yield FixFile("dns/zones/named.conf", declared, "Declares those zones. Include it in named.conf.", checks)


def _comments(record: Record) -> Iterator[str]:
    if record.found:
        is_address = record.type in ("A", "AAAA")
        kinds = sorted({"AAAA" if ":" in each else "A" for each in record.found}) if is_address else [record.type]
        yield f"First delete the existing {' and '.join(kinds)} record of {record.name}: {', '.join(record.found)}"
    if record.note:
        yield record.note
    if not record.has_valid_name or (record.value and not record.is_writable):
        yield f"Left out, because it is not a valid DNS name: {record.name} {record.type} {record.value}"
    elif not record.value:
        yield f"Fill in the address of {record.points_at} and uncomment the line:"


def _entry(record: Record, sign: str, line: str) -> Iterator[str]:
    yield from (f"{sign} {printable(comment)}" for comment in _comments(record))
    if record.is_writable:
        yield line
    elif record.has_valid_name and not record.value:
        yield f"{sign}{line}"


def _bind(records: list[Record]) -> str:
    entries = (_entry(each, ";", f"{each.name}. IN {each.type} {each.value or 'ADDRESS'}") for each in records)
    return "\n".join(["", *chain.from_iterable(entries), ""])  # the zone file may lack a final newline


def _dnsmasq(records: list[Record]) -> str:
    # A host-record also creates the PTR record, and the first one for an address wins.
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
    if record.name.startswith("*."):
        return f"address=/{record.name[2:]}/{value}"
    return f"host-record={record.name},{value}"


def reverse_zone(pointer: str) -> str:
    """The reverse zone of the /24, or of the /64."""
    name = dns.name.from_text(pointer)
    depth = 6 if name.is_subdomain(dns.reversename.ipv4_reverse_domain) else 19
    return name.split(depth)[1].to_text(omit_final_dot=True)
