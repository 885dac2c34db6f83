"""The name of a zone. A zone file often leaves it to named.conf."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import PurePosixPath

import dns.reversename

from .addresses import is_address
from .blocks import read_blocks, walk
from .dns_data import DnsData, is_under, parents
from .look_alikes import look_alikes
from .source import Problem, byte_order_mark
from .zone_file import ZoneText

_FILE_NAME_PARTS = re.compile(r"^(?:db|named|zone|fwd|forward|rev|reverse)[._-]|[._-](?:db|zone|hosts|fwd|rev|txt)$")
_REVERSE = "in-addr.arpa"
_ENTRANCES = ("api", "api-int", "*.apps")


def reverse_name(address: str) -> str:
    return str(dns.reversename.from_address(address.partition("%")[0])).rstrip(".")


def looks_like_named_conf(text: str) -> bool:
    return bool(
        re.search(r'(?m)^\ufeff?[^\S\n]*(?:zone\s+"?[\w./-]+"?\s*(?:IN\s*)?\{|options\s*\{)', text, re.IGNORECASE)
    )


def declared_zones(text: str) -> dict[str, str]:
    """For each zone file that named.conf serves as a primary, the zone's name."""
    zones = {}
    for zone in walk(read_blocks(text.removeprefix("\ufeff"), "", "named")[0]):
        settings = {each.name.lower(): each.words[1] for each in zone.body if len(each.words) > 1}
        if zone.name.lower() == "zone" and zone.words[1:] and settings.get("type", "").lower() in ("master", "primary"):
            zones[settings.get("file", "")] = zone.words[1].lower().rstrip(".")
    return zones


def named_conf_problems(text: str, file: str) -> list[Problem]:
    """Those that would also hide a zone from `declared_zones`."""
    statements, problems = read_blocks(text.removeprefix("\ufeff"), file, "named")
    for each in statements:
        runs_on = each.last_line > each.line and {"zone", "options"} & set(each.words[1:])
        if runs_on or not re.fullmatch(r"[\w-]*", each.name):
            fix = "Delete the line, start it with #, or end it with a semicolon."
            problems.append(Problem(file, each.line, "this line is no whole statement of named.conf", fix))
    for each in (inner for zone in walk(statements) if zone.name.lower() == "zone" for inner in zone.body):
        if each.name.lower() in ("type", "file") and len(each.words) > 2:
            problems.append(Problem(file, each.line, "a semicolon is missing", "Add it."))
    return byte_order_mark(text, file, "named") + look_alikes(text, file, "named") + problems


def is_reverse(zone: ZoneText) -> bool:
    types = Counter(entry.type for entry in zone.entries)
    return types["PTR"] > types["A"] + types["AAAA"]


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


def guess_forward_origin(zone: ZoneText, zones: list[ZoneText], cluster_domain: str) -> str:
    """The files' own hints come before the cluster's domain, which may be the very thing that is wrong."""
    owners = [entry.owner[:-1] for entry in zone.entries if entry.owner.endswith(".")]
    targets = {word[:-1] for each in zones for entry in each.entries for word in entry.words if word.endswith(".")}
    stem = _file_stem(zone)
    if "." in stem and any(is_under(name, stem) for name in (*owners, *targets, cluster_domain)):
        return stem
    own = [origin for origin, _ in _completions(zone, targets).most_common(1)]
    wanted = _completions(zone, {f"{name}.{cluster_domain}" for name in _ENTRANCES} if cluster_domain else set())
    for origin, _ in wanted.most_common(1):
        if not own or is_under(origin, own[0]):  # an SOA often names a server in the domain above
            return origin
    shared = (
        [parent for parent in parents(owners[0]) if all(is_under(name, parent) for name in owners)] if owners else []
    )
    if len(set(owners)) == 1:
        shared = shared[1:]
    return next(filter(None, [*own, *shared, cluster_domain]), stem)


def guess_reverse_origin(zone: ZoneText, forward: list[DnsData]) -> str:
    records = [record for source in forward for record in source.records if is_address(record.value)]
    targets = {entry.words[0].rstrip(".").partition(".")[0] for entry in zone.entries if entry.type == "PTR"}
    addresses = {reverse_name(record.value) for record in records if record.name.partition(".")[0] in targets}
    votes = _completions(zone, addresses)
    stem = _file_stem(zone)
    if stem.endswith((_REVERSE, "ip6.arpa")):
        return stem
    owners = [entry.owner for entry in zone.entries if entry.type == "PTR"]
    if all(owner.endswith(".") for owner in owners):
        return "arpa"
    numbers = re.findall(r"\d+", stem)
    if len(numbers) + len(owners[0].split(".")) == 4:  # db.192.0.2 and 2.0.192.rev are both in use
        return max((".".join([*order, _REVERSE]) for order in (numbers[::-1], numbers)), key=lambda name: votes[name])
    return next((origin for origin, _ in votes.most_common(1)), "")
