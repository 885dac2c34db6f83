"""A load balancer's configuration in one form, whichever program it is for."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..addresses import is_address, port_number
from ..source import Line, Problem
from .source_rules import ADMIT, SourceRule

ANY_ADDRESS = "*"


@dataclass
class Member:
    label: str
    host: str  # a name or an address
    port: int  # 0 for the port that the client called
    place: Line
    active: bool = True
    checked: bool = False
    check_port: int = 0
    check_uses_tls: bool = False
    wraps_tls: bool = False
    sends_proxy_header: bool = False
    must_resolve: bool = True  # or the program does not start
    check_seconds: float = 0  # the longest time between health checks; 0 if the file does not say


@dataclass
class Pool:
    name: str
    place: Line
    members: list[Member] = field(default_factory=list)
    speaks_http: bool = False
    check_path: str = ""  # empty unless members are checked over HTTP
    has_own_expectation: bool = False  # of the check's answer, in place of any 2xx or 3xx
    condition: str = ""  # the names for which a listener chooses this pool; empty for its default
    route: SourceRule = field(default_factory=lambda: SourceRule(ADMIT, Line("")))  # by which a listener chooses it
    stages: list[list[SourceRule]] = field(default_factory=list)  # a client must get past each


@dataclass
class Bind:
    address: str
    first_port: int
    last_port: int
    place: Line
    ends_tls: bool = False
    wants_proxy_header: bool = False
    is_ipv4_only: bool = False  # of ANY_ADDRESS; the address "::" stands for IPv6 only
    interface: str = ""


@dataclass
class Frontend:
    place: Line
    binds: list[Bind] = field(default_factory=list)
    pools: list[Pool] = field(default_factory=list)
    speaks_http: bool = False
    has_unread_route: bool = False  # a pool is chosen in a way that is not followed here
    stages: list[list[SourceRule]] = field(default_factory=list)


@dataclass
class Balancer:
    program: str
    file: str
    frontends: list[Frontend] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    has_source_rules_read: bool = False  # older evidence lacks them


def split_endpoint(text: str) -> tuple[str, str]:
    """Host and port of `host:port`, `[v6]:port`, `:::port` or a bare host."""
    host, colon, port = text.rpartition(":")
    if not colon or text.endswith("]") or (is_address(text) and not (is_address(host) or host.endswith(":"))):
        host, port = text, ""
    host = host.strip("[]").lower().rstrip(".")
    return ANY_ADDRESS if host in ("", "0.0.0.0", "::") else host, port


def port_range(text: str) -> tuple[int, int]:
    first, _, last = text.partition("-")
    return port_number(first), port_number(last or first)
