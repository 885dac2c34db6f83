"""Reads the access rules of nginx as a web server.

Sample input::

    http {
        server { listen 80; allow 192.0.2.0/24; deny all; }
    }
"""

from __future__ import annotations

from collections.abc import Iterable
from fnmatch import fnmatchcase

from ..blocks import Statement, named, walk, with_value
from ..includes import Include
from ..load_balancer.config import ANY_ADDRESS, split_endpoint
from ..load_balancer.nginx import NginxReader, source_rules
from ..load_balancer.source_rules import SourceRule
from ..source import Problem
from .web_request import WebRequest, regex_matches, unknown_stages


class NginxAccess:
    def __init__(self, files: dict[str, str], include: Include) -> None:
        reader = NginxReader(files, include)
        top, problems = reader.top, reader.load_balancer.problems
        self.problems = [each for each in problems if each.partial and "nothing was found" not in each.reason]
        self._http = [inner for each in named(top, "http") for inner in each.body]
        self._by_source = {"$remote_addr", "$binary_remote_addr", *(e.words[-1] for e in named(self._http, "geo"))}
        self._by_source.update(e.words[-1] for e in named(self._http, "map") if self._tests_source(e))

    def _tests_source(self, statement: Statement) -> bool:
        return any(variable in word for word in statement.words[1:] for variable in self._by_source)

    def stages(self, request: WebRequest, unread: Iterable[Problem] = ()) -> list[list[SourceRule]]:
        gaps = unknown_stages([], [*self.problems, *unread])
        servers = self._servers(request)
        if len(servers) != 1:
            return gaps + unknown_stages(named(walk(self._http), "deny"))
        server = servers[0]
        unclear: list[Statement] = []
        levels = [self._http, server.body]
        while location := _location(levels[-1], request.path, unclear):
            levels.append(location.body)
        active = [each for level in levels for each in level]
        unclear += [each for each in named(active, "if") if self._tests_source(each)]
        if named(walk(server.body), "deny"):  # the request may end up in another location
            unclear += named(active, "rewrite")
        if rules := source_rules(*levels):
            unclear += [each for each in active if each.words == ["satisfy", "any"]]
        return gaps + unknown_stages(unclear) + [rules] * bool(rules)

    def _servers(self, request: WebRequest) -> list[Statement]:
        """Those that may handle the request: by address and port, then by name."""
        servers = [each for each in named(self._http, "server") if each.is_block]
        everywhere = "::" if ":" in request.address else ANY_ADDRESS
        for address in (request.address, everywhere, "::"):
            if listening := [(each, found) for each in servers if (found := _listens(each, address, request.port))]:
                break
        names = [(s, n.lower()) for s, _ in listening for each in named(s.body, "server_name") for n in each.words[1:]]
        exact = [server for server, name in names if name == request.host]
        wildcard = {id(server): server for server, name in names if _covers(name, request.host)}
        default = [server for server, words in listening if {"default_server", "default"}.intersection(words)]
        return exact[:1] or list(wildcard.values()) or default[:1] or [server for server, _ in listening[:1]]


def _covers(name: str, host: str) -> bool:
    if name.startswith("~"):
        return regex_matches(name[1:], host) is not False
    return f".{host}".endswith(name) if name.startswith(".") else fnmatchcase(host, name)


def _listens(server: Statement, address: str, port: int) -> list[str]:
    """The words of its listen directive for that address and port."""
    for words in [each.words for each in with_value(server.body, "listen")] or [["listen", "80"]]:
        host, number = (ANY_ADDRESS, words[1]) if words[1].isdecimal() else split_endpoint(words[1])
        if ("::" if words[1].startswith("[::]") else host, number or "80") == (address, str(port)):
            return words
    return []


def _location(level: list[Statement], path: str, unclear: list[Statement]) -> Statement | None:
    """An exact match, else the first pattern that matches, else the longest prefix. ^~ outranks the patterns."""
    prefixes, patterns = [], []
    for each in with_value(level, "location"):
        written = "".join(each.words[1:])
        if written == f"={path}":
            return each
        if written.startswith("~"):
            patterns.append((each, regex_matches(written[1:].removeprefix("*"), path, any_case=written[1:2] == "*")))
        elif path.startswith(prefix := written.removeprefix("^~")):
            prefixes.append((len(prefix), prefix != written, each))
    _, is_final, longest = max(prefixes, key=lambda each: each[0], default=(0, False, None))
    if is_final:
        return longest
    unclear += [each for each, matches in patterns if matches is None and named(each.body, "allow", "deny")]
    return next((each for each, matches in patterns if matches), longest)
