"""A load balancer's configuration in one form, for HAProxy and nginx."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Annotated

from ...codec import Key
from ..addresses import is_address, port_number
from ..source import Line, Problem
from .source_rules import ALLOW, SourceRule

ANY_ADDRESS = "*"


@dataclass
class BackendServer:
    label: Annotated[str, Key("label")]
    host: Annotated[str, Key("host")]  # a name or an address
    port: Annotated[int, Key("port")]  # 0 for the port that the client connected to
    location: Annotated[Line, Key("place")]
    active: Annotated[bool, Key("active")] = True
    checked: Annotated[bool, Key("checked")] = False
    check_port: Annotated[int, Key("check_port")] = 0
    check_uses_tls: Annotated[bool, Key("check_uses_tls")] = False
    uses_tls: Annotated[bool, Key("wraps_tls")] = False
    sends_proxy_protocol: Annotated[bool, Key("sends_proxy_header")] = False
    must_resolve: Annotated[bool, Key("must_resolve")] = True  # or the program does not start
    check_seconds: Annotated[float, Key("check_seconds")] = 0  # the longest health check interval; 0 if not set


@dataclass
class Pool:
    name: Annotated[str, Key("name")]
    location: Annotated[Line, Key("place")]
    servers: Annotated[list[BackendServer], Key("members")] = field(default_factory=list)
    is_http_mode: Annotated[bool, Key("speaks_http")] = False
    check_path: Annotated[str, Key("check_path")] = ""  # empty without HTTP health checks
    has_custom_expect: Annotated[bool, Key("has_own_expectation")] = False  # http-check expect, not any 2xx or 3xx
    condition: Annotated[str, Key("condition")] = ""  # the host names that select it; empty for the default pool
    # The rule by which a frontend selects it.
    route: Annotated[SourceRule, Key("route")] = field(default_factory=lambda: SourceRule(ALLOW, Line("")))
    stages: Annotated[list[list[SourceRule]], Key("stages")] = field(default_factory=list)  # a client must pass each


@dataclass
class Bind:
    address: Annotated[str, Key("address")]
    first_port: Annotated[int, Key("first_port")]
    last_port: Annotated[int, Key("last_port")]
    location: Annotated[Line, Key("place")]
    terminates_tls: Annotated[bool, Key("ends_tls")] = False
    expects_proxy_protocol: Annotated[bool, Key("wants_proxy_header")] = False
    is_ipv4_only: Annotated[bool, Key("is_ipv4_only")] = False  # of ANY_ADDRESS; the address "::" means IPv6 only
    interface: Annotated[str, Key("interface")] = ""


@dataclass
class Frontend:
    location: Annotated[Line, Key("place")]
    binds: Annotated[list[Bind], Key("binds")] = field(default_factory=list)
    pools: Annotated[list[Pool], Key("pools")] = field(default_factory=list)
    is_http_mode: Annotated[bool, Key("speaks_http")] = False
    has_unread_route: Annotated[bool, Key("has_unread_route")] = False  # a map or a variable selects the pool
    stages: Annotated[list[list[SourceRule]], Key("stages")] = field(default_factory=list)


@dataclass
class LoadBalancer:
    program: Annotated[str, Key("program")]
    file: Annotated[str, Key("file")]
    frontends: Annotated[list[Frontend], Key("frontends")] = field(default_factory=list)
    problems: Annotated[list[Problem], Key("problems")] = field(default_factory=list)
    has_source_rules_read: Annotated[bool, Key("has_source_rules_read")] = False  # older evidence lacks them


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
