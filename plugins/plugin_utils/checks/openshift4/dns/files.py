"""The syntax of zone files and name server configurations."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ....knowledge.releases4 import NEEDS_ETCD_RECORDS
from ....knowledge.site4 import API, API_INT, APPS, ETCD_SERVICE, role_in_name
from ....model.names import short
from ....model.openshift4.inputs import not_given
from ....model.openshift4.site import Site4
from ....readers.dns.records import DnsData, Record, is_under
from ....wording import listing
from ...api import SITE4, Finding, Line, check, fail_or_warn, passed, unknown
from ...file_problems import file_faults

_ETCD = re.compile(rf"(?:{re.escape(ETCD_SERVICE)}|etcd-\d+)\.")


class MissingDot(NamedTuple):
    """A full name without a trailing dot, to which the server appends the zone's name."""

    record: Record
    served: str
    meant: str


def _meant(site: Site4, zone: DnsData, name: str) -> str:
    """The name as typed, if the zone's name was appended to a name that was already fully qualified."""
    for origin in zone.zones:
        typed = name.removesuffix(f".{origin}")
        domains = (origin, site.known_domain, site.known_domain.partition(".")[2])
        if typed != name and any("." in domain and is_under(typed, domain) for domain in domains):
            return typed
    return ""


def missing_dots(site: Site4) -> list[MissingDot]:
    found = []
    for zone in _zones(site):
        # Only a name that ends in two domains can lack its dot.
        domains = (*zone.zones, site.known_domain, site.known_domain.partition(".")[2])
        endings = tuple(f"{domain}.{origin}" for origin in zone.zones for domain in domains)
        for record in (each for each in zone.records if each.name.endswith(endings) or each.value.endswith(endings)):
            targets = [record.value.split()[-1]] if record.type in ("CNAME", "PTR", "SRV") and record.value else []
            names = (record.name, *targets)
            found += [MissingDot(record, name, meant) for name in names if (meant := _meant(site, zone, name))]
    return found


def dot_cause(site: Site4, names: Collection[str]) -> str | None:
    """The check that explains why one of these names does not resolve, if any."""
    return "dns.final_dot" if any(each.meant in names for each in missing_dots(site)) else None


def _zones(site: Site4) -> list[DnsData]:
    return [source for source in site.files.dns if source.program != "dnsmasq"]


@check("dns.file", SITE4)
def file(site: Site4) -> Iterator[Finding]:
    """The DNS files can be read, and have no known error that makes BIND or dnsmasq reject them."""
    if not site.options.dns_files:
        raise not_given("DNS files were", "dns_files")
    site.require_files()
    yield from file_faults([*site.files.dns_problems, *(p for source in site.files.dns for p in source.problems)])
    read = [
        *(Line(f"{len(each.records)} records for {each.program}", each.file) for each in site.files.dns),
        *(Line("BIND configuration", each.file) for each in site.files.name_servers if each.program == "BIND"),
    ]
    if not read and not site.files.dns_problems:
        fix = "Provide named.conf and the zone files, or the dnsmasq configuration (shiftready_dns_files)."
        yield unknown("None of the given DNS files is a BIND or dnsmasq file.", fix)
    yield passed("The DNS settings and records were read without a syntax error.", read)


@check("dns.final_dot", SITE4, applies=_zones)
def final_dot(site: Site4) -> Iterator[Finding]:
    """Fully qualified names in zone files end with a dot."""
    needed: list[MissingDot] = []
    others: list[MissingDot] = []
    for record, name, meant in missing_dots(site):
        if _ETCD.match(record.name) and not NEEDS_ETCD_RECORDS.overlap(site.release.minors):
            continue  # left over from an older guide; nothing queries it
        label = meant.removesuffix(f".{site.known_domain}")
        is_ours = label != meant and (
            label in (API, API_INT, APPS) or role_in_name(short(label)) or meant in site.nodes.names
        )
        has_correct_record = name == record.name and bool(site.dns.file_source.ask(meant, record.type).values)
        (needed if is_ours and not has_correct_record else others).append(MissingDot(record, name, meant))
    for group in filter(None, (needed, others)):
        yield fail_or_warn(
            f"The trailing dot is missing after {listing(meant for _, _, meant in group)}, so the zone's name is "
            f"appended and the server has {group[0].served} instead.",
            "End each fully qualified name with a dot, increment the serial and reload the zone.",
            [record.location for record, _, _ in group],
            fatal=group is needed,
        )
    yield passed(
        "No name that may be queried is missing its trailing dot.",
        [Line(f"{len(zone.records)} records in {zone.zones[0]}", zone.file) for zone in _zones(site) if zone.records],
    )
