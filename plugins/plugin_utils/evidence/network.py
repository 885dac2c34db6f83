"""What was seen on the network from the vantage host."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated, Optional

from ..codec import Key
from ..readers.certificates import Certificate
from ..readers.dns.access import NameServerConfig
from ..readers.dns.message import DnsAnswer
from ..readers.installer.ignition import Ignition
from ..readers.source import Line
from .host import ProbeResults
from .running import Running


@dataclass
class PortTest:
    """A connection to a port."""

    address: Annotated[str, Key("address")]
    port: Annotated[int, Key("port")]
    outcome: Annotated[str, Key("outcome")]  # as for an Attempt
    source: Annotated[str, Key("source")] = ""
    speaks: Annotated[str, Key("speaks")] = ""  # "tls" or "http", by the response to a TLS ClientHello
    certificates: Annotated[list[Certificate], Key("certificates")] = field(default_factory=list)


@dataclass
class AddressTest:
    """What answers at an address."""

    # "answered" or "silent" on the link; "routed" with only TCP to go by; "own", "broadcast", "metadata"; empty if late
    outcome: Annotated[str, Key("outcome")]
    source: Annotated[str, Key("source")] = ""
    macs: Annotated[list[str], Key("macs")] = field(default_factory=list)  # the one that answered, or all of its own
    open: Annotated[list[int], Key("open_ports")] = field(default_factory=list)
    refused: Annotated[list[int], Key("refused_ports")] = field(default_factory=list)
    controls: Annotated[list[str], Key("controls")] = field(default_factory=list)  # addresses tested for comparison


@dataclass
class Fetched:
    outcome: Annotated[str, Key("outcome")]
    address: Annotated[str, Key("address")] = ""
    status: Annotated[int, Key("status")] = 0
    content_type: Annotated[str, Key("content_type")] = ""
    is_empty: Annotated[bool, Key("is_empty")] = False
    error: Annotated[str, Key("error")] = ""
    # The body, where one was asked for and came.
    ignitions: Annotated[list[Ignition], Key("ignitions")] = field(default_factory=list)


@dataclass
class ServedConfig:
    """The machine config server's answer. Of the configuration itself, only the spec version is read."""

    outcome: Annotated[str, Key("outcome")]
    is_trusted: Annotated[bool, Key("is_trusted")] = False
    reason: Annotated[str, Key("reason")] = ""  # why it is not
    certificates: Annotated[list[Certificate], Key("certificates")] = field(default_factory=list)
    status: Annotated[int, Key("status")] = 0
    version: Annotated[Optional[str], Key("version")] = None  # empty if the whole response had none


@dataclass
class Clock:
    owner: Annotated[str, Key("owner")]
    reading: Annotated[float, Key("reading")]
    controller: Annotated[float, Key("controller")]  # the controller's clock at about the same moment


@dataclass
class RunningDhcpd:
    """How the running server differs from a configuration that was given."""

    given: Annotated[str, Key("given")]
    others: Annotated[list[Line], Key("others")] = field(default_factory=list)  # the files that it reads instead
    changed: Annotated[list[Line], Key("changed")] = field(default_factory=list)  # since it started


@dataclass
class Network:
    own_nameservers: Annotated[list[str], Key("own_nameservers")] = field(default_factory=list)
    own_search: Annotated[list[str], Key("own_search")] = field(default_factory=list)
    # As programs on the vantage host resolve.
    own_lookups: Annotated[dict[str, list[str]], Key("own_lookups")] = field(default_factory=dict)
    # By server, then by "TYPE name".
    answers: Annotated[dict[str, dict[str, DnsAnswer]], Key("answers")] = field(default_factory=dict)
    calls: Annotated[list[PortTest], Key("calls")] = field(default_factory=list)
    fetched: Annotated[dict[str, Fetched], Key("fetched")] = field(default_factory=dict)
    machine_configs: Annotated[dict[str, ServedConfig], Key("machine_configs")] = field(default_factory=dict)
    clocks: Annotated[list[Clock], Key("clocks")] = field(default_factory=list)
    own_proxies: Annotated[dict[str, str], Key("own_proxies")] = field(default_factory=dict)
    # Of registries and the proxy, as the probe gave them.
    pull_tests: Annotated[ProbeResults, Key("trials")] = field(default_factory=dict)
    # Of the vantage host itself.
    facts: Annotated[ProbeResults, Key("survey")] = field(default_factory=dict)
    # Those that run on the vantage host.
    name_servers: Annotated[list[NameServerConfig], Key("name_servers")] = field(default_factory=list)
    # Its TFTP server's answers, by address and path.
    tftp: Annotated[ProbeResults, Key("tftp")] = field(default_factory=dict)
    # The result for each path that a boot loader tries.
    tftp_searches: Annotated[dict[str, list[str]], Key("tftp_searches")] = field(default_factory=dict)
    dhcpd: Annotated[list[RunningDhcpd], Key("dhcpd")] = field(default_factory=list)
    running: Annotated[Running, Key("running")] = field(default_factory=Running)  # its load balancer and web server
    addresses: Annotated[dict[str, AddressTest], Key("address_tests")] = field(default_factory=dict)
    time_queries: Annotated[ProbeResults, Key("time_queries")] = field(default_factory=dict)

    def call(self, address: str, port: int) -> PortTest | None:
        return next((call for call in self.calls if (call.address, call.port) == (address, port)), None)
