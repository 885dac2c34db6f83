"""The name servers' files by themselves."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from ....knowledge.releases4 import NEEDS_ETCD_RECORDS
from ....knowledge.site4 import API, API_INT, APPS, ETCD_SERVICE, role_in_name
from ....model.finding import Finding, MissingEvidence, fail_or_warn, passed
from ....model.names import short
from ....model.openshift4.inputs import not_given
from ....model.openshift4.site import Site4
from ....readers.dns.records import DnsData, Record, is_under
from ....readers.source import Line
from ....wording import listing
from ...api import check
from ...file_problems import file_faults
from ...scopes import SITE4

_ETCD = re.compile(rf"(?:{re.escape(ETCD_SERVICE)}|etcd-\d+)\.")


class Doubled(NamedTuple):
    record: Record
    served: str
    meant: str


def _meant(site: Site4, zone: DnsData, name: str) -> str:
    """The name as it was typed, if the zone's name was added to a name that was whole already."""
    for origin in zone.zones:
        typed = name.removesuffix(f".{origin}")
        wholes = (origin, site.known_domain, site.known_domain.partition(".")[2])
        if typed != name and any("." in whole and is_under(typed, whole) for whole in wholes):
            return typed
    return ""


def doubled(site: Site4) -> list[Doubled]:
    found = []
    for zone in (source for source in site.files.dns if source.program != "dnsmasq"):
        for record in zone.records:
            targets = [record.value.split()[-1]] if record.type in ("CNAME", "PTR", "SRV") and record.value else []
            found += [
                Doubled(record, name, meant) for name in (record.name, *targets) if (meant := _meant(site, zone, name))
            ]
    return found


@check("dns.file", SITE4)
def file(site: Site4) -> Iterator[Finding]:
    """The DNS files can be read, and have none of the known faults for which BIND or dnsmasq refuses them."""
    if not site.options.dns_files:
        raise not_given("DNS files were", "dns_files")
    site.require_files()
    yield from file_faults([*site.files.dns_problems, *(p for source in site.files.dns for p in source.problems)])
    read = [
        *(Line(f"{len(each.records)} records for {each.program}", each.file) for each in site.files.dns),
        *(Line("configuration of BIND", each.file) for each in site.files.name_servers if each.program == "BIND"),
    ]
    if not read and not site.files.dns_problems:
        fix = "Give the zone files with named.conf, or dnsmasq's configuration."
        yield MissingEvidence("None of the given DNS files is one of BIND or dnsmasq.", fix=fix).finding
    yield passed("The DNS settings and records were read without a syntax error.", read)


@check("dns.final_dot", SITE4, applies=lambda site: any(source.program != "dnsmasq" for source in site.files.dns))
def final_dot(site: Site4) -> Iterator[Finding]:
    """Full names in zone files end with a dot."""
    needed: list[Doubled] = []
    others: list[Doubled] = []
    for record, name, meant in doubled(site):
        if _ETCD.match(record.name) and not NEEDS_ETCD_RECORDS.overlap(site.release.minors):
            continue  # left over from an older guide; nothing asks for it
        label = meant.removesuffix(f".{site.known_domain}")
        is_ours = label != meant and (
            label in (API, API_INT, APPS) or role_in_name(short(label)) or meant in site.nodes.names
        )
        is_made_up_for = name == record.name and bool(site.dns.file_source.ask(meant, record.type).values)
        (needed if is_ours and not is_made_up_for else others).append(Doubled(record, name, meant))
    for group in filter(None, (needed, others)):
        yield fail_or_warn(
            f"The final dot is missing after {listing(meant for _, _, meant in group)}, "
            f"so the zone's name is added again and the server knows {group[0].served} instead.",
            "End each full name with a dot, raise the serial and reload the zone.",
            [record.location for record, _, _ in group],
            fatal=group is needed,
        )
    zones = (source for source in site.files.dns if source.program != "dnsmasq" and source.records)
    yield passed(
        "No name that may be asked for gets the zone's name twice for want of a final dot.",
        [Line(f"{len(zone.records)} records in {zone.zones[0]}", zone.file) for zone in zones],
    )
