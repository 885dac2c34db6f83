"""Reads haproxy.cfg. It finds common mistakes; only `haproxy -c` knows every keyword.

Sample input::

    listen api
        bind *:6443
        server master0 192.0.2.21:6443 check
"""

from __future__ import annotations

import re
import shlex
from dataclasses import dataclass, field, replace

from ...decoding import without_bom
from ...knowledge.spelling import did_you_mean
from ..addresses import port_number
from ..includes import Include
from ..look_alikes import character_problems
from ..source import Line, Problem
from .config import ANY_ADDRESS, BackendServer, Bind, Frontend, LoadBalancer, Pool, port_range, split_endpoint
from .haproxy_rules import RULE_KEYWORDS, Directive, RuleReader, SectionRules
from .source_rules import SourceRule

_PROXIES = ("frontend", "backend", "listen")
_OTHER_SECTIONS = (
    *("global", "resolvers", "userlist", "peers", "mailers", "cache", "program", "ring", "http-errors"),
    *("log-forward", "fcgi-app", "crt-store", "traces", "acme"),
)
_KEYWORDS = (
    *("bind", "mode", "server", "balance", "option", "timeout", "default_backend", "default-server", "use_backend"),
    *_PROXIES,
    "defaults",
)
_SECTION = "(?:global|defaults|frontend|backend|listen)"
_KINDS_OF_CHECK = ("httpchk", "tcp-check", "ssl-hello-chk")  # the last one named counts
_HOST_NAME = re.compile(r"(?<![\w-])[\w-]+(?:\.[\w-]+)+")
_LABEL = re.compile(r"[\w.:${}-]*", re.ASCII)  # of a section or a server, perhaps with a variable in it
_SECONDS = {"us": 1e-6, "ms": 1e-3, "": 1e-3, "s": 1, "m": 60, "h": 3600, "d": 86400}


@dataclass
class _Section:
    kind: str
    name: str
    location: Line
    lines: list[tuple[list[str], Line]] = field(default_factory=list)  # those of its defaults come first
    directives: list[Directive] = field(default_factory=list)  # its own rules
    defaults: _Section | None = None

    def each(self, *start: str) -> list[tuple[list[str], Line]]:
        return [(words[len(start) :], location) for words, location in self.lines if words[: len(start)] == list(start)]

    def last(self, *start: str) -> list[str]:
        return [[], *(words for words, _ in self.each(*start))][-1]

    @property
    def is_http_mode(self) -> bool:
        return self.last("mode")[:1] == ["http"]


def looks_like_haproxy(text: str) -> bool:
    return bool(re.search(rf"(?mi)^[^\w\n]*{_SECTION}\b[^;{{\n]*$", text))


def is_surely_haproxy(text: str) -> bool:
    """Apache has Listen, sudo has Defaults and Samba has [global], but none has a keyword of HAProxy beside it."""
    sections = rf"(?m)^[ \t]*{_SECTION}(?:[ \t]+[\w.:*${{}}-]+){{0,3}}[ \t\r]*(?:#|$)"
    keywords = r"(?m)^[ \t]*(?:bind|server|mode|maxconn|timeout|log|daemon|(?:default|use)_backend)\b(?![ \t]*[=:] )"
    return bool(re.search(sections, without_bom(text)) and re.search(keywords, text))


def read_haproxy(files: dict[str, str], include: Include = lambda pattern: {}) -> LoadBalancer:
    """The files are read one after the other, as with several -f options. `include` gives the lists of ACLs."""
    reader = _Reader(next(iter(files)), include)
    for file, text in files.items():
        reader.read(file, text)
    return reader.finish()


def _value_of(option: str, words: list[str]) -> str:
    return dict(zip(words, words[1:])).get(option, "")


def _is_on(option: str, words: list[str]) -> bool:
    return [word for word in ("", *words) if word in ("", option, f"no-{option}")][-1] == option


def _seconds(text: str) -> float:
    match = re.fullmatch(r"(\d{1,10})(us|ms|s|m|h|d|)", text)
    return int(match[1]) * _SECONDS[match[2]] if match else 0


def _bind(given: str, options: list[str], location: Line) -> Bind:
    family, _, endpoint = given.rpartition("@")
    address, port = split_endpoint(endpoint)
    flags = [word for word in options if word in ("ssl", "accept-proxy", "v6only", "v4v6")]
    interface = _value_of("interface", options)
    shown = location._replace(text=" ".join(["bind", given, *flags, *["interface", interface][: 2 * bool(interface)]]))
    is_ipv6 = family.endswith("6") or endpoint.count(":") > 1
    if address == ANY_ADDRESS and is_ipv6 and "v6only" in flags:
        address = "::"
    bind = Bind(address, *port_range(port), shown, "ssl" in flags, "accept-proxy" in flags)
    return replace(bind, is_ipv4_only=address == ANY_ADDRESS and not is_ipv6, interface=interface)


class _Reader:
    def __init__(self, file: str, include: Include) -> None:
        self.load_balancer = LoadBalancer("HAProxy", file, has_source_rules_read=True)
        self._rule_reader = RuleReader(include, self.load_balancer.problems)
        self._rules: dict[Line, SectionRules] = {}  # by the section's first line
        self._sections: list[_Section] = []
        self._named: dict[tuple[str, str], _Section] = {}  # by kind and name
        self._verify = "required"  # the default of ssl-server-verify
        self._depth = 0  # of .if blocks. Every branch is read, so names may repeat in them.
        self._conditional: set[Line] = set()

    def _problem(self, location: Line, reason: str, fix: str, **details: bool) -> None:
        self.load_balancer.problems.append(Problem.at(location, reason, fix, **details))

    def read(self, file: str, text: str) -> None:
        lines = text.split("\n")
        self.load_balancer.problems += character_problems(text, file, "HAProxy")
        if lines[-1]:
            reason = "the last line has no newline, which HAProxy refuses from 2.3 on"
            self._problem(Line("", file, len(lines)), reason, "Add a newline.", fatal=False, partial=False)
        for number, line in enumerate(lines, 1):
            try:
                words = shlex.split(without_bom(line), comments=True)
            except ValueError:
                self._problem(Line("", file, number), "a quote is never closed", "Close the quote.")
                continue
            location = Line(" ".join(words[:2]), file, number)
            if words and words[0].startswith("."):
                self._depth += {".if": 1, ".endif": -1}.get(words[0], 0)
            elif words:
                self._conditional |= {location} if self._depth > 0 else set()
                self._read_line(words, location)

    def _read_line(self, words: list[str], location: Line) -> None:
        section = self._sections[-1] if self._sections else None
        if words[0] in (*_PROXIES, "server") and not _LABEL.fullmatch("".join(words[1:2])):
            reason = f"the name after {words[0]} contains a character that HAProxy refuses"
            self._problem(location, reason, "Use only ASCII letters, digits and - _ . :", partial=False)
        if words[0] in ("defaults", *_PROXIES, *_OTHER_SECTIONS):
            self._open(words, location)
        elif section is None:
            self._problem(location, "this line comes before the first section", "Delete it, or start it with #.")
        elif words[0] == "ssl-server-verify":
            self._verify = words[-1]
        elif section.kind in ("defaults", *_PROXIES):
            if meant := did_you_mean(words[0], _KEYWORDS):
                self._problem(location, f"HAProxy has no keyword {words[0]}", f"Write {meant}.")
            elif words[0] == "mode" and words[1:] not in (["tcp"], ["http"], ["health"], ["log"], ["spop"]):
                self._problem(location, "mode must be tcp or http", "Write mode tcp.")
            elif re.fullmatch(r"timeout (?:client|server) [1-9]\d{0,2}", " ".join(words)):
                reason = f"a timeout without a unit is in milliseconds, so connections are cut after {words[2]} ms"
                self._problem(location, reason, "Add a unit, as in 1m.", fatal=False, partial=False)
            elif words[0] == "server" and section.kind in ("frontend", "defaults"):
                self._problem(location, f"a server is in a {section.kind} section", "Move it to a backend.")
            elif words[0] in RULE_KEYWORDS and section.kind == "defaults" and not section.name:
                reason = f"HAProxy refuses {words[0]} in a defaults section without a name"
                self._problem(location, reason, "Move the line to the frontend.", partial=False)
            else:
                section.lines.append((words, location))
                if words[0] in (*RULE_KEYWORDS, "use_backend"):
                    section.directives.append(Directive(words, location, self._depth > 0))

    def _open(self, words: list[str], location: Line) -> None:
        section = _Section(words[0], "".join(words[1:2]), location)
        if section.kind in _PROXIES:
            if not section.name:
                self._problem(location, f"the {section.kind} has no name", "Give it one.")
            # A frontend and a backend may share a name.
            conflicting = _PROXIES if section.kind == "listen" else (section.kind, "listen")
            if any((kind, section.name) in self._named for kind in conflicting) and location not in self._conditional:
                self._problem(location, f"a second section is called {section.name}", "Rename it.", partial=False)
            if defaults := self._named.get(("defaults", _value_of("from", words))):
                section.lines += defaults.lines
                section.defaults = defaults
            if len(words) == 3:  # HAProxy 1.5 took an address here
                reason = "HAProxy from 1.6 on refuses an address after the section's name"
                self._problem(location, reason, "Put it on a bind line.", fatal=False, partial=False)
                section.lines.append((["bind", words[2]], location))
        self._sections.append(section)
        self._named[section.kind, section.name] = section
        if section.kind == "defaults":
            self._named["defaults", ""] = section  # the latest applies to a section that names none

    def finish(self) -> LoadBalancer:
        backends = {each.name: self._pool(each) for each in self._sections if each.kind in ("backend", "listen")}
        for section in self._sections:
            if section.kind in ("frontend", "listen") and not section.each("disabled"):
                self.load_balancer.frontends.append(self._frontend(section, backends))
        return self.load_balancer

    def _rules_of(self, section: _Section) -> SectionRules:
        if section.location not in self._rules:
            self._rules[section.location] = SectionRules(self._rule_reader, section.directives)
        return self._rules[section.location]

    def _stages(self, section: _Section) -> list[list[SourceRule]]:
        defaults = self._rules_of(section.defaults) if section.defaults else None
        return self._rules_of(section).stages(defaults, is_http_mode=section.is_http_mode)

    def _frontend(self, section: _Section, backends: dict[str, Pool]) -> Frontend:
        frontend = Frontend(section.location, is_http_mode=section.is_http_mode, stages=self._stages(section))
        routes = self._rules_of(section).routes()
        for words, location in section.each("bind"):
            frontend.binds += self._binds(words, location)
        for words, location in section.each("use_backend") + section.each("default_backend")[-1:]:
            name = "".join(words[:1])
            if "%[" in name or "$" in name:
                frontend.has_unread_route = True
            elif name not in backends:
                meant = did_you_mean(name, backends)
                fix = f"Write {meant}." if meant else f"Add backend {name}, or correct the name."
                self._problem(location, f"there is no backend {name}", fix)
            else:
                if section.is_http_mode and not backends[name].is_http_mode:
                    reason = f"{section.name} is in mode http but its backend {name} in mode tcp"
                    self._problem(location, reason, f"Put mode tcp into {section.name}.", partial=False)
                acls = [acl for word in words[1:] for acl, _ in section.each("acl", word)]
                tests = [*words[1:], *(test for acl in acls for test in acl)]
                names = " ".join(name for test in tests for name in _HOST_NAME.findall(test.lower()))
                pool = replace(backends[name], condition=(names or "other") if tests else "")
                frontend.pools.append(replace(pool, route=routes.get((location.file, location.line), pool.route)))
        if section.kind == "listen" and not section.each("default_backend"):
            frontend.pools.append(backends[section.name])
        return frontend

    def _binds(self, words: list[str], location: Line) -> list[Bind]:
        binds = []
        for given in "".join(words[:1]).split(","):
            family, _, endpoint = given.rpartition("@")
            if family in ("", "ipv4", "ipv6", "tcp", "tcp4", "tcp6") and not endpoint.startswith("/"):
                bind = _bind(given, words[1:], location)
                if bind.first_port and bind.last_port:
                    binds.append(bind)
                elif "$" in endpoint:
                    self._problem(location, "the port comes from the environment", "Hard-code it.", fatal=False)
                else:
                    self._problem(location, "the bind line has no valid port", "Write it like bind *:6443")
        return binds

    def _pool(self, section: _Section) -> Pool:
        pool = Pool(section.name, section.location, is_http_mode=section.is_http_mode, stages=self._stages(section))
        pool.has_custom_expect = section.last("http-check", "expect") not in ([], ["status", "200"])
        checks = [words for words, _ in section.each("option") if words and words[0] in _KINDS_OF_CHECK]
        if checks and checks[-1][0] == "httpchk":
            sent = _value_of("uri", section.last("http-check", "send"))
            pool.check_path = (sent or next((word for word in checks[-1] if word.startswith("/")), "/")).split("?")[0]
        connects_with_tls = "ssl" in section.last("http-check", "connect")
        is_disabled, labels = bool(section.each("disabled")), set()
        shared: list[str] = []
        for words, location in section.lines:
            if words[0] == "default-server":
                shared += words[1:]
            elif words[0] == "server-template":
                self._problem(location, "server-template cannot be checked", "List the servers.", fatal=False)
            elif words[0] == "server" and (server := self._server(words[1:3], shared + words[3:], location)):
                server.check_uses_tls |= connects_with_tls
                server.active &= not is_disabled
                if server.label in labels and location not in self._conditional:
                    self._problem(location, f"a second server is called {server.label}", "Rename it.", partial=False)
                labels.add(server.label)
                pool.servers.append(server)
        return pool

    def _server(self, words: list[str], options: list[str], location: Line) -> BackendServer | None:
        if len(words) < 2 or words[1] in ("check", "backup"):
            self._problem(location, "a server needs a name and an address", "Write server NAME ADDRESS:PORT check")
            return None
        host, port = split_endpoint(words[1].rpartition("@")[2])
        if "$" in words[1] or port.startswith(("+", "-")):
            self._problem(location, "the server's address is set at startup", "Hard-code it.", fatal=False)
            return None
        if re.search(r"[<>{}]", words[1]):
            self._problem(location, "the server's address is still a placeholder", "Write the machine's address.")
            return None
        if port and not port_number(port):
            self._problem(location, "the server's port is not a number up to 65535", "Correct the port.")
            return None
        check_uses_tls = _is_on("ssl", options) or _is_on("check-ssl", options)
        if check_uses_tls and "ca-file" not in options and (_value_of("verify", options) or self._verify) != "none":
            reason = "the server is reached over TLS with neither a ca-file nor verify none"
            self._problem(location, reason, "Add verify none.", partial=False)
        state = [word for word in ("enabled", *options) if word in ("enabled", "disabled")][-1]
        return BackendServer(
            words[0],
            host,
            port_number(port),
            location._replace(text=f"server {words[0]} {words[1]}"),
            active=state == "enabled" and _value_of("weight", options) != "0",
            checked=_is_on("check", options) or "track" in options,
            check_port=port_number(_value_of("port", options)),
            check_uses_tls=check_uses_tls,
            uses_tls=_is_on("ssl", options),
            sends_proxy_protocol=any(word.startswith("send-proxy") for word in options),
            must_resolve="none" not in _value_of("init-addr", options).split(","),
            check_seconds=max(_seconds(_value_of(option, options)) for option in ("inter", "downinter")),
        )
