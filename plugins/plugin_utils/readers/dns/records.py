"""The records in a name server's files, and what the server would answer from them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

from ...codec import Key
from ..source import Line, Problem

_LONGEST_ALIAS_CHAIN = 10


@dataclass(frozen=True)
class Record:
    name: Annotated[str, Key("name")]  # in lower case, without the final dot
    type: Annotated[str, Key("type")]
    value: Annotated[str, Key("value")]  # for SRV, "port target"
    location: Annotated[Line, Key("place")]
    subtree: Annotated[bool, Key("subtree")] = False  # dnsmasq's address=, which also covers all subdomains
    on_lease: Annotated[bool, Key("on_lease")] = False  # answered only while a machine holds its DHCP lease


def is_under(name: str, domain: str) -> bool:
    return name == domain or name.endswith(f".{domain}") or not domain


def parents(name: str) -> list[str]:
    """The name and each domain above it, nearest first, down to the root's empty name."""
    labels = name.split(".")
    return [".".join(labels[start:]) for start in range(len(labels) + 1)]


@dataclass
class DnsData:
    """One zone, or one dnsmasq configuration."""

    program: Annotated[str, Key("program")]
    file: Annotated[str, Key("file")]
    records: Annotated[list[Record], Key("records")] = field(default_factory=list)
    zones: Annotated[list[str], Key("zones")] = field(default_factory=list)  # it is authoritative for these
    delegated: Annotated[list[str], Key("delegated")] = field(default_factory=list)  # to other servers
    guessed_origin: Annotated[bool, Key("guessed_origin")] = False
    problems: Annotated[list[Problem], Key("problems")] = field(default_factory=list)
    doubtful_origin: Annotated[bool, Key("doubtful_origin")] = False  # the records do not confirm the guess
    view: Annotated[str, Key("view")] = ""  # of BIND, if named.conf has views

    @cached_property
    def _by_name(self) -> dict[str, list[Record]]:
        """Empty non-terminals are included, because they block a wildcard above them."""
        found: dict[str, list[Record]] = {}
        for record in self.records:
            found.setdefault(record.name, []).append(record)
        above = {name.partition(".")[2] for name in found}
        found.update({parent: [] for name in above for parent in parents(name) if parent not in found})
        return found

    @cached_property
    def _cuts(self) -> dict[str, bool]:
        """For each zone cut, whether it is delegated to another server."""
        return dict.fromkeys(self.zones, False) | dict.fromkeys(self.delegated, True)

    def delegates(self, name: str) -> bool:
        return next((self._cuts[parent] for parent in parents(name) if parent in self._cuts), False)

    def records_at(self, name: str) -> list[Record]:
        """Those that answer for the name, a wildcard's included."""
        known = self._by_name
        if self.program == "dnsmasq":
            exact = [record for record in known.get(name, []) if not record.subtree]
            for domain in parents(name):
                # address=/*.d/ leaves d itself out.
                candidates = known.get(domain, []) + (known.get(f"*.{domain}", []) if domain != name else [])
                covering = [record for record in candidates if record.subtree]
                if exact or covering or domain in self._cuts:
                    return exact or covering
            return []
        if self.delegates(name):
            return []
        if name in known:
            return known[name]
        return known.get(f"*.{next((parent for parent in parents(name) if parent in known), '')}", [])


def lookup(sources: list[DnsData], name: str, *types: str) -> list[Record]:
    """The CNAME chain from the name, then the records of these types."""
    chain: list[Record] = []
    for _ in range(_LONGEST_ALIAS_CHAIN):
        # Of two zones that contain the name, the server answers from the inner one.
        depths = [max((len(zone) for zone in source.zones if is_under(name, zone)), default=0) for source in sources]
        asked = [s for s, depth in zip(sources, depths) if s.program == "dnsmasq" or depth == max(depths)]
        found = [record for source in asked for record in source.records_at(name)]
        alias = next((record for record in found if record.type == "CNAME"), None)
        if alias is None:
            return chain + [record for record in found if record.type in types]
        chain.append(alias)
        name = alias.value
    return chain
