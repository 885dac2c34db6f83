"""What a task asks for, beyond what the cluster's roles need."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from ..errors import InputError
from ..knowledge.sizes import Size
from ..readers.addresses import is_address, port_number
from .pulls import Source

_NO_LIMITS = Size(0, 0, 0)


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

    @classmethod
    def parse(cls, given: object) -> Port:
        """Read `8443` or `4789/udp`."""
        number, _, protocol = str(given).strip().lower().partition("/")
        if not (port_number(number) and protocol in ("", "tcp", "udp")):
            raise InputError(f'"{given}" is not a port; write 8443 or 4789/udp')
        return cls(int(number), protocol or "tcp")

    def __str__(self) -> str:
        return f"{self.number}/{self.protocol}"


class Target(NamedTuple):
    host: str
    port: Port

    @classmethod
    def parse(cls, given: object) -> Target:
        """Read `host:8443`, `host:4789/udp` or a mapping of host, port and protocol."""
        if isinstance(given, dict):
            given = f"{given.get('host', '')}:{given.get('port', '')}/{given.get('protocol', 'tcp')}"
        host, _, port = str(given).strip().rpartition(":")
        if not host:
            raise InputError(f'"{given}" is not a target; write host:8443 or host:4789/udp')
        return cls(host.strip("[]").lower(), Port.parse(port))

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Requirements:
    free_ports: tuple[Port, ...] = ()
    listening_ports: tuple[Port, ...] = ()
    allowed_ports: tuple[Port, ...] = ()  # by the host's own firewall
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
