"""Reads the stream and http servers of an nginx configuration.

Sample input::

    stream {
        upstream api { server 192.0.2.21:6443; }
        server { listen 6443; proxy_pass api; }
    }
"""

from __future__ import annotations

import re
from dataclasses import replace

from ...knowledge.spelling import did_you_mean
from ..addresses import is_address, parse_network, port_number
from ..blocks import Statement, named, read_blocks, walk, with_value
from ..includes import Include, Includes
from .config import ANY_ADDRESS, BackendServer, Bind, Frontend, LoadBalancer, Pool, port_range, split_endpoint
from .source_rules import ALLOW, DENY, SOURCE, UNREAD, Condition, Criterion, SourceRule

_Maps = dict[str, Statement]  # by the variable that each sets
_KEYWORDS = ("listen", "proxy_pass", "server", "upstream", "stream")
_HTTP_ONLY = ("location", "root", "proxy_set_header")


def read_nginx(files: dict[str, str], include: Include) -> LoadBalancer:
    """A file may also be a fragment, as in stream.d; it is then read as if inside `stream`."""
    reader = NginxReader(files, include)
    top = reader.top
    for stray in (each for each in top if not re.fullmatch(r"[a-z][a-z0-9_]*", each.name)):
        reader.problem(stray, "this line is not an nginx directive", "Delete it, or start it with #.")
    loose = named(top, "server", "upstream", "map", "allow", "deny")
    if loose and named(top, "events", "http", "stream"):
        reader.problem(loose[0], f"{loose[0].name} is outside stream and http", "Move it into stream { }.")
    for misplaced in (inner for each in top for inner in named(walk(each.body), "stream")):
        reader.problem(misplaced, "stream is inside another block", "Move it to the top level of nginx.conf.")
    reader.read_context(loose + [inner for each in named(top, "stream") for inner in each.body], http=False)
    reader.read_context([inner for each in named(top, "http") for inner in each.body], http=True)
    return reader.load_balancer


def _lacks_semicolon(statement: Statement) -> bool:
    arguments = statement.words[2 if statement.name == "log_format" else 1 :]  # a format is often called stream
    return statement.last_line > statement.line and not set(arguments).isdisjoint(_KEYWORDS)


def source_rules(*levels: list[Statement]) -> list[SourceRule]:
    """From the outermost level in. One that has a rule of its own inherits none."""
    found = (named(level, "allow", "deny") for level in reversed(levels))
    return [_source_rule(each) for each in next(filter(None, found), []) if each.words[1:] != ["unix:"]]


def _source_rule(statement: Statement) -> SourceRule:
    rule = SourceRule(ALLOW if statement.name == "allow" else DENY, statement.location())
    if statement.words[1:] != ["all"]:
        network = parse_network("".join(statement.words[1:]))
        rule.condition = Condition.of(Criterion(SOURCE, [str(network.cidr)] if network else [], not network))
    return rule


def _stages(context: list[Statement], server: Statement, maps: _Maps) -> list[list[SourceRule]]:
    roots = [each.body for each in server.body if each.words == ["location", "/"]]
    targets = [each.words[1] for each in with_value(walk(server.body), "proxy_pass")]
    by_source = [maps[each] for each in targets if each in maps and "remote_addr" in maps[each].words[1]]
    unread = [SourceRule(UNREAD, each.location()) for each in by_source]
    return list(filter(None, [source_rules(context, server.body, *roots), unread]))


class NginxReader:
    def __init__(self, files: dict[str, str], include: Include) -> None:
        self.load_balancer = LoadBalancer("nginx", next(iter(files)), has_source_rules_read=True)
        self._includes = Includes(include, self.load_balancer.problems)
        self._loaded: set[str] = set()
        self.top = [each for file, text in files.items() for each in self._load(file, text, 0)]  # includes expanded

    def problem(self, at: Statement, reason: str, fix: str, **details: bool) -> None:
        self.load_balancer.problems.append(at.problem(reason, fix, **details))

    def _load(self, file: str, text: str, depth: int) -> list[Statement]:
        if not depth and file in self._loaded:  # given, and also included by an earlier one
            return []
        self._loaded.add(file)
        statements, problems = read_blocks(text, file, "nginx")
        self.load_balancer.problems += problems
        return self._expanded(statements, depth, in_http=False)

    def _expanded(self, statements: list[Statement], depth: int, in_http: bool) -> list[Statement]:
        result = []
        for statement in statements:
            if statement.name != "include" or len(statement.words) != 2:
                body = self._expanded(statement.body, depth, in_http or statement.name == "http")
                result.append(replace(statement, body=body))
                continue
            found = self._includes.follow(statement.words[1], statement.location(), depth)
            for file, text in (found or {}).items():
                result += self._load(file, text, depth + 1)
            if found == {} and not in_http and "modules" not in statement.words[1]:
                reason = f"nothing was found for include {statement.words[1]}"
                self.problem(statement, reason, "Provide those files too (shiftready_lb_config).", fatal=False)
        return result

    def read_context(self, statements: list[Statement], *, http: bool) -> None:
        pools: dict[str, Pool] = {}
        for upstream in (each for each in statements if each.name == "upstream" and len(each.words) == 2):
            if upstream.words[1] in pools:
                self.problem(upstream, f"a second upstream is called {upstream.words[1]}", "Rename it.", partial=False)
            pools[upstream.words[1]] = self._pool(upstream, http=http)
        maps = {each.words[2]: each for each in statements if each.name == "map" and len(each.words) == 3}
        inherited = named(statements, "proxy_ssl", "proxy_protocol")
        for server in (each for each in statements if each.name == "server" and each.is_block):
            inheriting = replace(server, body=inherited + server.body)
            frontend = self._frontend(inheriting, pools, maps, http=http)
            self.load_balancer.frontends.append(replace(frontend, stages=_stages(statements, server, maps)))
        if not http:
            self._check_words(statements)

    def _check_words(self, statements: list[Statement]) -> None:
        for statement in walk([each for each in statements if each.name != "map"]):
            if meant := did_you_mean(statement.name, _KEYWORDS):
                self.problem(statement, f"nginx has no directive {statement.name}", f"Write {meant}.")
            elif statement.name in _HTTP_ONLY:
                self.problem(statement, f"{statement.name} is not allowed in a stream", "Delete it.")
            elif _lacks_semicolon(statement):
                self.problem(statement, "the line does not end in a semicolon", "Add the semicolon.")

    def _pool(self, upstream: Statement, *, http: bool) -> Pool:
        pool = Pool(upstream.words[1], upstream.location(), is_http_mode=http)
        servers = with_value(upstream.body, "server")
        if not servers:
            self.problem(upstream, f"upstream {pool.name} has no server", "Add its servers.", partial=False)
        for server in servers:
            if backend := self._backend(server.words[1], server, http=http):
                pool.servers.append(replace(backend, active="down" not in server.words))
        return pool

    def _backend(self, endpoint: str, at: Statement, *, http: bool) -> BackendServer | None:
        if endpoint.startswith("unix:"):
            return None
        host, port = split_endpoint(endpoint)
        if not port_number(port) and not http:
            self.problem(at, f"{host} has no valid port", "Write ADDRESS:PORT, or the name of an upstream.")
            return None
        # nginx skips a server that has refused a connection.
        location = at.location(f"{at.name} {endpoint}")
        checked = "max_fails=0" not in at.words
        return BackendServer(host, host, port_number(port) or 80, location, checked=checked)

    def _frontend(self, server: Statement, pools: dict[str, Pool], maps: _Maps, *, http: bool) -> Frontend:
        frontend = Frontend(server.location(), is_http_mode=http)
        for listen in with_value(server.body, "listen"):
            frontend.binds += self._binds(listen, http=http)
        for statement in with_value(walk(server.body), "proxy_pass"):
            target = re.sub(r"^\w+://(?:[^/]*@)?|/.*", "", statement.words[1])
            entries = maps[target].body if target in maps else []
            routes = [each.words for each in entries if len(each.words) == 2] or [["default", target]]
            for key, name in routes:
                condition = "" if key == "default" else key.replace("\\", "").lower()
                if name in pools:
                    frontend.pools.append(replace(pools[name], condition=condition))
                elif "$" in name or not name:
                    frontend.has_unread_route = True
                elif backend := self._backend(name, statement, http=http):
                    frontend.pools.append(Pool(name, backend.location, [backend], http, condition=condition))
        settings = {each.name: each.words[1:] for each in server.body}
        tls, header = (settings.get(name) == ["on"] for name in ("proxy_ssl", "proxy_protocol"))
        for pool in frontend.pools:
            pool.servers = [replace(backend, uses_tls=tls, sends_proxy_protocol=header) for backend in pool.servers]
        return frontend

    def _binds(self, listen: Statement, *, http: bool) -> list[Bind]:
        endpoint, options = listen.words[1], listen.words[2:]
        if "udp" in options or endpoint.startswith("unix:"):
            return []
        address, port = (ANY_ADDRESS, endpoint) if port_range(endpoint)[0] else split_endpoint(endpoint)
        is_host = is_address(address) or not address[0].isdigit()
        first, last = port_range(port or ("80" if http and is_host else ""))
        if not (first and last):
            self.problem(listen, "listen has no valid port", "Write it like listen 6443;")
            return []
        if endpoint.startswith("[::]") and "ipv6only=off" not in options:
            address = "::"
        bind = Bind(address, first, last, listen.location(), "ssl" in options, "proxy_protocol" in options)
        bind.is_ipv4_only = address == ANY_ADDRESS and not endpoint.startswith("[")
        others = (other for frontend in self.load_balancer.frontends for other in frontend.binds)
        if not http and any((other.address, other.first_port) == (address, first) for other in others):
            self.problem(listen, f"a second server listens on {endpoint}", "Keep one.", partial=False)
        return [bind]
