"""What a task asks for, beyond what the cluster's roles need."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import InputError
from ..knowledge.sizes import Size
from ..readers.addresses import is_address, port_number
from .pulls import Source

_NO_LIMITS = Size(0, 0, 0)
_PORTS = re.compile(r"([0-9]+)(?: *[-:] *([0-9]+))?(?:/(tcp|udp)?)?")


def plain_name(given: object) -> str:
    return str(given).strip().lower().rstrip(".")


def parse_addresses(given: object) -> tuple[str, ...]:
    texts = tuple(str(item).strip() for item in (given if isinstance(given, list) else [given]))
    if wrong := [text for text in texts if not is_address(text)]:
        raise InputError(f'"{wrong[0]}" is not an IP address')
    return texts


def parse_record(given: object) -> tuple[str, tuple[str, ...]]:
    """Read a name, or a mapping of `name` and the `address` or `addresses` that it may have."""
    if not isinstance(given, dict):
        return plain_name(given), ()
    if "name" not in given or not given.keys() <= {"name", "address", "addresses"}:
        raise InputError("each of names must be a name, or a mapping with the keys name and address")
    return plain_name(given["name"]), parse_addresses(given.get("address", given.get("addresses", [])))


class Port(NamedTuple):
    number: int
    protocol: str = "tcp"

    def __str__(self) -> str:
        return f"{self.number}/{self.protocol}"


class PortRange(NamedTuple):
    """One port, or all from the first to the last."""

    first: int
    last: int
    protocol: str = "tcp"

    @classmethod
    def parse(cls, given: object) -> PortRange:
        """Read `8443`, `4789/udp`, `9000-9999/udp` as firewalld has it, or `30000:32767` as iptables has it."""
        if not (found := _PORTS.fullmatch(str(given).strip().lower())):
            raise InputError(f'"{given}" is not a port or a range; write 8443, 4789/udp or 30000-32767/tcp')
        first, last = port_number(found[1]), port_number(found[2] or found[1])
        if not (first and last):
            raise InputError(f'"{given}" is out of range: ports go from 1 to 65535')
        ports = cls(min(first, last), max(first, last), found[3] or "tcp")
        if first > last:
            raise InputError(f'the range "{given}" is reversed; write {ports}')
        return ports

    @classmethod
    def of(cls, port: Port) -> PortRange:
        return cls(port.number, port.number, port.protocol)

    @property
    def numbers(self) -> range:
        return range(self.first, self.last + 1)

    @property
    def is_single(self) -> bool:
        return self.first == self.last

    @property
    def named(self) -> str:
        """As `port 80/tcp` or `ports 80-90/tcp`."""
        return f"{'port' if self.is_single else 'ports'} {self}"

    def parts(self, numbers: Iterable[int]) -> list[PortRange]:
        """Some of its ports, with neighbours joined."""
        found: list[PortRange] = []
        for number in sorted(set(numbers)):
            first = found.pop().first if found and found[-1].last == number - 1 else number
            found.append(PortRange(first, number, self.protocol))
        return found

    def __str__(self) -> str:
        return f"{self.first}{'' if self.is_single else f'-{self.last}'}/{self.protocol}"


def parse_ports(given: Iterable[object]) -> tuple[PortRange, ...]:
    return tuple(dict.fromkeys(map(PortRange.parse, given)))


class Target(NamedTuple):
    host: str
    ports: PortRange

    @classmethod
    def parse(cls, given: object) -> Target:
        """Read `host:8443`, `host:2379-2380`, `host:4789/udp` or a mapping of host, port and protocol."""
        if isinstance(given, dict):
            host, ports = str(given.get("host") or ""), str(given.get("port", ""))
            ports += f"/{given['protocol']}" if "protocol" in given else ""
        else:
            host, _, ports = str(given).strip().rpartition(":")
            if ":" in host and not is_address(host.strip("[]")):  # host:2379:2380
                host, _, first = host.rpartition(":")
                ports = f"{first}:{ports}"
        host = host.strip("[]").lower()
        if not host or (":" in host and not is_address(host)):
            raise InputError(f'"{given}" is not a target; write host:8443, host:4789/udp or host:2379-2380')
        return cls(host, PortRange.parse(ports))

    def __str__(self) -> str:
        return f"{self.host}:{self.ports}"


@dataclass(frozen=True)
class Requirements:
    free_ports: tuple[PortRange, ...] = ()
    listening_ports: tuple[PortRange, ...] = ()
    allowed_ports: tuple[PortRange, ...] = ()  # by the host's own firewall
    role_ports: tuple[PortRange, ...] = ()  # of a 4.x host, where the task lists none
    targets: tuple[Target, ...] = ()
    timeout: float = 3.0
    search: tuple[str, ...] = ()
    names: dict[str, tuple[str, ...]] = field(default_factory=dict)  # each with the addresses it may have, if given
    nameservers: tuple[str, ...] = ()  # to ask besides the host's own
    roles: tuple[str, ...] = ()  # in place of those that the inventory's groups give
    least: Size = _NO_LIMITS  # each that is not 0 replaces the installer's limit
    ntp_servers: tuple[str, ...] = ()
    max_skew: float = 0
    sources: tuple[Source, ...] = ()
