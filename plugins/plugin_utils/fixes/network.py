"""What a cluster needs from the network, independent of any DNS server or load balancer."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..model.names import is_dns_name
from ..readers.addresses import is_address

RecordState = Literal["missing", "wrong", "not checked", "in place"]


class Record(NamedTuple):
    name: str
    type: str
    value: str  # in zone file syntax; empty if unknown
    state: RecordState
    points_at: str = ""  # describes the target if the value is unknown
    found: tuple[str, ...] = ()  # the wrong values
    note: str = ""

    @property
    def is_writable(self) -> bool:
        """Only valid names are written to a configuration, since other text could be parsed as syntax."""
        target = self.value.rpartition(" ")[2].removesuffix(".")
        is_known = is_plain_address(target) if self.type in ("A", "AAAA") else is_dns_name(target)
        return is_known and self.has_valid_name

    @property
    def has_valid_name(self) -> bool:
        return is_dns_name(self.name.removeprefix("*.").removeprefix("_etcd-server-ssl._tcp."))


def is_plain_address(text: str) -> bool:
    return is_address(text) and "%" not in text


def address_records(
    name: str, addresses: list[str], state: RecordState, points_at: str, found: tuple[str, ...] = (), note: str = ""
) -> list[Record]:
    """If no address is known, one record without a value."""
    return [
        Record(name, "AAAA" if ":" in address else "A", address, state, points_at, found, note)
        for address in addresses or [""]
    ]


class Machine(NamedTuple):
    name: str
    address: str  # empty if it is not known
    is_temporary: bool = False
    other_addresses: tuple[str, ...] = ()  # of the second family

    def __str__(self) -> str:
        addresses = ", ".join(each for each in (self.address, *self.other_addresses) if each not in ("", self.name))
        return f"{self.name} ({addresses})" if addresses else self.name


class Pool(NamedTuple):
    label: str
    port: int
    purpose: str
    servers: list[Machine]
    health_path: str = ""  # requested over TLS; empty for a TCP check
    is_sticky: bool = False


class Flow(NamedTuple):
    sources: str
    targets: str
    ports: str
    purpose: str


class Lease(NamedTuple):
    machine: str
    macs: list[str]
    address: str  # empty if any fixed one will do


@dataclass
class NetworkNeeds:
    records: list[Record] = field(default_factory=list)
    zones: list[str] = field(default_factory=list)  # zones that do not exist yet
    pools: list[Pool] = field(default_factory=list)
    pool_gaps: list[str] = field(default_factory=list)  # what the pools may lack
    wants_lb: bool = False  # its configuration is wrong or unknown
    is_for_rhel_7: bool = False
    is_addition: bool = False  # to a running cluster, whose pools may have servers that are not known
    may_lack_lb: bool = False  # a running cluster, which may have VIPs or a single node instead
    leases: list[Lease] = field(default_factory=list)  # the DHCP reservations to make
    has_ipv6_clients: bool = False
    groups: dict[str, list[Machine]] = field(default_factory=dict)  # the groups that the flows refer to
    flows: list[Flow] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # on the flows

    @property
    def wanted_records(self) -> list[Record]:
        return [record for record in self.records if record.state != "in place"]
