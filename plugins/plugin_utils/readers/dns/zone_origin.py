"""Finds the name of a zone, which a zone file often leaves to named.conf."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import PurePosixPath
from typing import NamedTuple

from ...libraries import dns
from ..addresses import is_address, is_loopback
from .records import DnsData, is_under, parents
from .zone_file import ZoneText

_FILE_NAME_PARTS = re.compile(r"^(?:db|named|zone|fwd|forward|rev|reverse)[._-]|[._-](?:db|zone|hosts|fwd|rev|txt)$")
_ENDPOINTS = ("api", "api-int", "*.apps")


class Origin(NamedTuple):
    name: str  # empty if unknown
    is_sure: bool = False  # the records confirm it; a file name alone never does


def reverse_name(address: str) -> str:
    return str(dns.reversename.from_address(address.partition("%")[0])).rstrip(".")


def is_reverse(zone: ZoneText) -> bool:
    types = Counter(entry.type for entry in zone.entries)
    return types["PTR"] > types["A"] + types["AAAA"]


def is_packaged(zone: ZoneText) -> bool:
    """The root hints, and the zones for localhost."""
    kept = [entry for entry in zone.entries if entry.type in ("A", "AAAA", "PTR", "CNAME", "SRV")]
    is_hints = any(entry.owner == "." and entry.type == "NS" for entry in zone.entries)
    return is_hints or (not zone.problems and all(is_loopback(e.words[0]) or e.words[0] == "localhost." for e in kept))


def stated_origin(zone: ZoneText) -> str:
    """Empty if the file does not give it."""
    return next((entry.owner[:-1] for entry in zone.entries if entry.type == "SOA" and entry.owner.endswith(".")), "")


def _file_stem(zone: ZoneText) -> str:
    return _FILE_NAME_PARTS.sub("", PurePosixPath(zone.file).name.lower())


def _completions(zone: ZoneText, full_names: set[str]) -> Counter[str]:
    """The origins under which the zone's short names would be these full ones."""
    owners = {entry.owner for entry in zone.entries}
    return Counter(
        parent for name in sorted(full_names) for parent in parents(name)[1:-1] if name[: -len(parent) - 1] in owners
    )


def guess_forward_origin(zone: ZoneText, zones: list[ZoneText], cluster_domain: str) -> Origin:
    """The records' own hints come before the cluster's domain, which may be what is wrong."""
    owners = [entry.owner[:-1] for entry in zone.entries if entry.owner.endswith(".")]
    targets = {word[:-1] for each in zones for entry in each.entries for word in entry.words if word.endswith(".")}
    stem = _file_stem(zone)
    votes = _completions(zone, targets)
    own = [origin for origin, _ in votes.most_common(1)]
    wanted = _completions(zone, {f"{name}.{cluster_domain}" for name in _ENDPOINTS} if cluster_domain else set())
    # A lone * would fit apps.DOMAIN, and may as well be a wildcard above it.
    for origin in [each for each, _ in wanted.most_common() if is_under(cluster_domain, each) or each == stem][:1]:
        # An SOA often names a server in the domain above. Several PTR records outweigh that.
        if not own or origin in votes or (is_under(origin, own[0]) and votes[own[0]] < 2):
            return Origin(origin, is_sure=True)
    if own and stem not in votes and all(is_under(name, own[0]) for name in owners):
        return Origin(own[0], is_sure=votes[own[0]] > 1 or _is_fully_qualified(zone))
    is_mentioned = "." in stem and any(is_under(name, stem) for name in (*owners, *targets, cluster_domain))
    if is_mentioned and (stem in votes or all(is_under(name, stem) for name in owners)):
        return Origin(stem, is_sure=stem in votes or _is_fully_qualified(zone))
    shared = [parent for first in owners[:1] for parent in parents(first) if all(is_under(n, parent) for n in owners)]
    if len(set(owners)) == 1:
        shared = shared[1:]
    return Origin(next(filter(None, [*own, *shared, cluster_domain]), stem), is_sure=_is_fully_qualified(zone))


def _is_fully_qualified(zone: ZoneText) -> bool:
    """Then the zone's name changes none of the names."""
    return all(entry.owner.endswith(".") or entry.owner == "@" for entry in zone.entries)


def guess_reverse_origin(zone: ZoneText, forward: list[DnsData]) -> Origin:
    records = [record for source in forward for record in source.records if is_address(record.value)]
    targets = {entry.words[0].rstrip(".").partition(".")[0] for entry in zone.entries if entry.type == "PTR"}
    addresses = {reverse_name(record.value) for record in records if record.name.partition(".")[0] in targets}
    votes = _completions(zone, addresses)
    most_voted = next((Origin(origin, is_sure=True) for origin, _ in votes.most_common(1)), Origin(""))
    stem = _file_stem(zone)
    if stem.endswith(("in-addr.arpa", "ip6.arpa")):
        return Origin(stem, is_sure=stem in votes) if stem in votes or not votes else most_voted
    owners = [entry.owner for entry in zone.entries if entry.type == "PTR"]
    if all(owner.endswith(".") for owner in owners):
        return Origin("arpa", is_sure=True)
    numbers = re.findall(r"\d+", stem)
    if len(numbers) + len(owners[0].split(".")) == 4:  # db.192.0.2 and 2.0.192.rev are both in use
        named = max(
            (".".join([*order, "in-addr.arpa"]) for order in (numbers[::-1], numbers)), key=lambda name: votes[name]
        )
        if named in votes or not votes:
            return Origin(named, is_sure=named in votes)
    return most_voted
