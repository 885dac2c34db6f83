"""What was seen on the network from the vantage host."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ..readers.certificates import Certificate
from ..readers.dns.access import NameServerConfig
from ..readers.dns.message import DnsAnswer
from ..readers.installer.ignition import Ignition
from ..readers.source import Line
from .running import Running


@dataclass
class Call:
    """A connection to a port."""

    address: str
    port: int
    outcome: str  # as for an Attempt
    source: str = ""
    speaks: str = ""  # "tls" or "http", if a TLS greeting got such an answer
    certificates: list[Certificate] = field(default_factory=list)


@dataclass
class Fetched:
    outcome: str
    address: str = ""
    status: int = 0
    content_type: str = ""
    is_empty: bool = False
    error: str = ""
    ignitions: list[Ignition] = field(default_factory=list)  # the body, where one was asked for and came


@dataclass
class Clock:
    owner: str
    reading: float
    controller: float  # the controller's clock at about the same moment


@dataclass
class RunningDhcpd:
    """How the running server differs from a configuration that was given."""

    given: str
    others: list[Line] = field(default_factory=list)  # the files that it reads instead
    changed: list[Line] = field(default_factory=list)  # since it started


@dataclass
class Network:
    own_nameservers: list[str] = field(default_factory=list)
    own_search: list[str] = field(default_factory=list)
    own_lookups: dict[str, list[str]] = field(default_factory=dict)  # as programs on the vantage host resolve
    answers: dict[str, dict[str, DnsAnswer]] = field(default_factory=dict)  # by server, then by "TYPE name"
    calls: list[Call] = field(default_factory=list)
    fetched: dict[str, Fetched] = field(default_factory=dict)
    clocks: list[Clock] = field(default_factory=list)
    own_proxies: dict[str, str] = field(default_factory=dict)
    trials: dict[str, dict[str, Any]] = field(
        default_factory=dict
    )  # of registries and the proxy, as the probe gave them
    survey: dict[str, dict[str, Any]] = field(default_factory=dict)  # of the vantage host itself
    name_servers: list[NameServerConfig] = field(default_factory=list)  # those that run on the vantage host
    tftp: dict[str, dict[str, Any]] = field(default_factory=dict)  # its TFTP server's answers, by address and path
    tftp_searches: dict[str, list[str]] = field(default_factory=dict)  # what came of each path that a loader tries
    dhcpd: list[RunningDhcpd] = field(default_factory=list)
    running: Running = field(default_factory=Running)  # its load balancer and web server

    def call(self, address: str, port: int) -> Call | None:
        return next((call for call in self.calls if (call.address, call.port) == (address, port)), None)
