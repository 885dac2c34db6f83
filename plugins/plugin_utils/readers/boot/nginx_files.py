"""Reads which file nginx serves for a request.

Source: ngx_http_core_find_location and ngx_http_map_uri_to_path in src/http/ngx_http_core_module.c.

Sample input::

    user nginx;
    http {
        server { listen 80; root /var/www/html; location /ignition/ { alias /srv/ocp/; } }
    }
"""

from __future__ import annotations

import re
from fnmatch import fnmatchcase

from ..blocks import Statement, named, walk, with_value
from ..includes import Include
from ..load_balancer.config import ANY_ADDRESS, split_endpoint
from ..load_balancer.nginx import NginxReader
from .web_request import Account, Target, WebRequest, regex_groups, regex_matches

_DIVERTING = re.compile(r"rewrite|return|if|internal|\w+_pass|\w+_by_lua\w*|js_content|perl")
_NO_OTHER_FILE = re.compile(r"\$uri/?|=\d+")


class NginxFiles:
    program = "nginx"

    def __init__(self, files: dict[str, str], include: Include) -> None:
        """A file without `http` is read as a part of it, as in conf.d."""
        reader = NginxReader(files, include)
        self._top, problems = reader.top, reader.load_balancer.problems
        self.problems = [each for each in problems if each.partial and "nothing was found" not in each.reason]
        is_part = not named(self._top, "http", "events", "stream")
        self._http = self._top if is_part else [inner for each in named(self._top, "http") for inner in each.body]

    def account(self) -> Account | None:
        """Of the worker processes."""
        users = with_value(self._top, "user")
        return Account(users[-1].words[1], users[-1].words[1:3][-1]) if users else None

    def roots(self) -> list[Target]:
        """What it serves files from."""
        roots = (each for name in ("root", "alias") for each in with_value(walk(self._http), name))
        return [Target.at(each, each.words[1]) for each in roots if "$" not in each.words[1]]

    def target(self, request: WebRequest) -> Target | None:
        """None if it does not listen there, or may answer with something other than that file."""
        servers, unclear = self._servers(request), list[Statement]()
        if len(servers) != 1:
            return None
        locations, _ = locations_for(servers[0].body, request.path, unclear)
        innermost = [servers[0], *locations][-1].body
        tried = [word for each in named(innermost, "try_files") for word in each.words[1:]] or ["$uri"]
        if unclear or tried[0] != "$uri" or any(_DIVERTING.fullmatch(e.name) for e in (*servers[0].body, *innermost)):
            return None
        target = Target(f"html{request.path}", "html", servers[0].location())
        for block in (Statement([], "", 0, self._http), servers[0], *locations):
            for root in with_value(block.body, "root"):
                target = Target.at(root, root.words[1].rstrip("/") + request.path)
            for alias in with_value(block.body, "alias"):
                target = Target.at(alias, _aliased(block, alias.words[1], request.path))
        has_fallback = not all(map(_NO_OTHER_FILE.fullmatch, tried))
        return None if "$" in target.path else target._replace(has_fallback=has_fallback)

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


def _groups(location: Statement, path: str) -> dict[str, str] | None:
    """Of a location with a pattern. None if only PCRE can read it."""
    written = "".join(location.words[1:])
    return regex_groups(written[1:].removeprefix("*"), path, any_case=written[1:2] == "*")


def _aliased(location: Statement, alias: str, path: str) -> str:
    """An alias replaces the prefix of its location. Under a pattern it is the whole path."""
    written = "".join(location.words[1:])
    if not written.startswith("~"):
        return alias + path[len(written.removeprefix("^~").removeprefix("=")) :]
    groups = _groups(location, path) or {}
    return re.sub(r"\$(?:([1-9])|\{(\w+)\}|(\w+))", lambda found: groups.get(found[found.lastindex or 0], "$"), alias)


def locations_for(level: list[Statement], path: str, unclear: list[Statement]) -> tuple[list[Statement], bool]:
    """The nested locations that handle a path, and whether that match ends the search.

    An exact match wins, then the first pattern, then the longest prefix. The patterns inside that prefix come first,
    and ^~ turns off those beside it. `unclear` gets the patterns that cannot be read.
    """
    prefixes, patterns = [], []
    for each in with_value(level, "location"):
        written = "".join(each.words[1:])
        if written == f"={path}":
            return [each], True
        if written.startswith("~"):
            patterns.append(each)
        elif path.startswith(prefix := written.removeprefix("^~")):
            prefixes.append((len(prefix), prefix != written, each))
    _, skips_patterns, longest = max(prefixes, key=lambda each: each[0], default=(0, False, None))
    inner, is_final = locations_for(longest.body, path, unclear) if longest else ([], False)
    for each in () if is_final or skips_patterns else patterns:
        if (groups := _groups(each, path)) is None:
            unclear.append(each)
        elif groups:
            return [each, *locations_for(each.body, path, unclear)[0]], True
    return [longest, *inner] if longest else [], is_final
