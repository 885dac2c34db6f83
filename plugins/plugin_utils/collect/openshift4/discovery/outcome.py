"""What discovery leaves in the evidence: the files that it used, and the others with the reason."""

from __future__ import annotations

from ....evidence.site_files import FoundFiles, SiteFiles
from ....knowledge.places import SERVERS
from ....model.openshift4.ownership import Identity, active_text, reserved
from ....readers.dns.records import DnsData, is_under
from ....readers.dns.zone_origin import reverse_name
from ....readers.file_kinds import unsupported_kind
from ....readers.source import Problem
from ..boot_files import IS_DHCP6
from ..input_log import InputLog
from . import doubts
from .belonging import NO_SIGN
from .candidates import DHCP6, UNSUPPORTED
from .search import Search, is_about_a_cluster
from .selection import Selection

READ_AS_ROOT = "Run as root (--become), or give a copy of the file."


def leave_out_others(selection: Selection, files: SiteFiles, inputs: InputLog) -> None:
    """A server may also serve other clusters. Their zones, reservations and boot entries must cause no finding."""
    identity = selection.belonging.identity
    if "boot_files" in selection.options:
        theirs = {entry.location for entry in files.boot_entries if selection.belonging.why_not_entry(entry)}
        lines = {(each.file, each.line) for each in theirs}
        files.boot_entries = [each for each in files.boot_entries if each.location not in theirs]
        files.boot_problems = [each for each in files.boot_problems if (each.file, each.line) not in lines]
    found = {each.file for chosen in selection.chosen.values() for each in chosen}
    for dhcp in (each for each in files.dhcp if each.file in found):
        is_theirs = identity.of_other_clusters(reserved(dhcp))
        dhcp.reservations = [each for each, leave_out in zip(dhcp.reservations, is_theirs) if not leave_out]
    if "dns_files" in selection.options:
        addresses = identity.node_addresses
        names = [identity.domain, *identity.own.difference(addresses), *map(reverse_name, addresses)]
        others = {each.file for each in (*files.dns, *files.zones_of_views) if not _matters(each, identity, names)}
        others -= {each.file for each in files.dns if _matters(each, identity, names)}
        files.dns = [each for each in files.dns if each.file not in others]
        files.zones_of_views = [each for each in files.zones_of_views if each.file not in others]
        for file in others:
            inputs.left_out(file, "the zone has no name or address of this cluster")


def _matters(source: DnsData, identity: Identity, names: list[str]) -> bool:
    if source.program == "dnsmasq" or not source.zones:
        return True
    if any(is_under(zone, identity.domain) or any(is_under(name, zone) for name in names) for zone in source.zones):
        return True
    return any(each.type == "PTR" and identity.is_named_in(each.value) for each in source.records)


def record(search: Search, selection: Selection, inputs: InputLog) -> FoundFiles:
    found = FoundFiles(search.install_dir)
    found.suspects = list(dict.fromkeys((*doubts.misspelt(search, selection), *doubts.not_loaded(search, selection))))
    found.gaps = [*search.gaps, *doubts.undecided(selection)]
    for option, chosen in selection.chosen.items():
        inputs.found.update(file for each in chosen for file in each.files)
        setattr(found, option, [each.file for each in chosen if inputs.is_used(each.file)])
        if option in selection.options and not any(each.is_installed and each.kind in SERVERS for each in chosen):
            found.gaps += (
                Problem(each.file, 0, each.reason, READ_AS_ROOT) for each in search.unreadable_servers(option)
            )
    found.gaps = list(dict.fromkeys(found.gaps))
    for name, reason in (
        *search.unused.items(),
        *((each.file, each.reason) for each in (*found.gaps, *found.suspects)),
    ):
        inputs.passed_over(name, reason)
    for candidate, reason in selection.reasons.items():
        if (not candidate.is_installed or reason != NO_SIGN) or is_about_a_cluster(
            active_text(candidate.files.values())
        ):
            inputs.passed_over(candidate.file, reason)
    identity = selection.belonging.identity
    for each in (each for each in search.candidates if each.kind in (UNSUPPORTED, DHCP6)):
        if not identity.is_mentioned_in(active_text(each.texts.values())):
            continue
        if each.kind == DHCP6:
            inputs.passed_over(each.file, IS_DHCP6)
        else:
            inputs.found.add(each.file)
            inputs.unsupported(each.file, unsupported_kind(each.texts[each.file]))
    return found
