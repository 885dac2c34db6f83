"""Reads the access rules of nginx as a web server.

Sample input::

    http {
        server { listen 80; allow 192.0.2.0/24; deny all; }
    }
"""

from __future__ import annotations

from collections.abc import Iterable

from ..blocks import Statement, named, walk
from ..includes import Include
from ..load_balancer.nginx import source_rules
from ..load_balancer.source_rules import SourceRule
from ..source import Problem
from .nginx_files import NginxFiles, locations_for
from .web_request import WebRequest, unknown_stages


class NginxAccess(NginxFiles):
    def __init__(self, files: dict[str, str], include: Include) -> None:
        super().__init__(files, include)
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
        patterns: list[Statement] = []
        locations, _ = locations_for(server.body, request.path, patterns)
        levels = [self._http, server.body, *(each.body for each in locations)]
        unclear = [each for each in patterns if named(each.body, "allow", "deny")]
        active = [each for level in levels for each in level]
        unclear += [each for each in named(active, "if") if self._tests_source(each)]
        if named(walk(server.body), "deny"):  # the request may end up in another location
            unclear += named(active, "rewrite")
        if rules := source_rules(*levels):
            unclear += [each for each in active if each.words == ["satisfy", "any"]]
        return gaps + unknown_stages(unclear) + [rules] * bool(rules)
