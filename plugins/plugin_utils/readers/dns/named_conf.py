"""Reads BIND's named.conf with its includes: its zones and its access rules.

Sample input::

    options { directory "/var/named"; allow-query { 192.0.2.0/24; }; };
    zone "ocp4.example.com" IN { type master; file "ocp4.zone"; };
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from posixpath import join

from ...decoding import without_bom
from ..blocks import Statement, read_blocks, walk
from ..includes import Include, Includes
from ..source import Line, Problem
from .access import Clause, Element, NameServerConfig, Setting, braced
from .records import is_under

_LISTS = (
    *("listen-on", "listen-on-v6", "blackhole", "match-clients", "match-destinations"),
    *(f"allow-{what}{where}" for what in ("query", "query-cache", "recursion") for where in ("", "-on")),
)
_VALUES = ("recursion", "port", "type", "in-view", "file")
# Keys, which must not be read, and the crypto policy of RHEL.
_NO_RULES = re.compile(r"\.keys?$|/crypto-policies/")
# As packaged, these contain only the zones below.
_PACKAGED = ("named.rfc1912.zones", "named.conf.default-zones", "named.conf.root-hints", "zones.rfc1918")
_LOCAL_ZONES = (
    *("localhost", "localhost.localdomain", "0.in-addr.arpa", "127.in-addr.arpa", "255.in-addr.arpa"),
    "0." * 30 + "ip6.arpa",
)
_EMPTY_ZONE_FILES = ("db.empty", "named.empty")
_START = re.compile(
    r'(?mi)^[^\S\n]*(?:(?:zone|view|acl)\s+"?[\w./-]+"?\s*(?:IN\s*)?\{|options\s*\{|include\s+"[^"\n]+"\s*;)'
)


@dataclass
class NamedConf:
    access: NameServerConfig
    zone_files: list[tuple[Clause, str]] = field(default_factory=list)  # a primary zone, and its file as written
    directory: str = ""
    files: list[str] = field(default_factory=list)  # those read
    problems: list[Problem] = field(default_factory=list)

    def zone_texts(self, path: str, include: Include) -> dict[str, str]:
        return include(join(self.directory or "/var/named", path)) or include(path)


def looks_like_named_conf(text: str) -> bool:
    return bool(_START.search(without_bom(text)))


def read_named_conf(files: dict[str, str], include: Include) -> NamedConf:
    """The files are parts of one configuration."""
    return _Reader(next(iter(files)), include).read(files)


def _elements(body: list[Statement]) -> list[Element]:
    return [Element(" ".join(each.words).lstrip("! "), each.name[:1] == "!", _elements(each.body)) for each in body]


def _syntax_errors(statements: list[Statement], *, is_top: bool) -> Iterator[Problem]:
    """Only those that would hide a zone or a rule."""
    for each in statements if is_top else ():
        runs_on = each.last_line > each.line and {"zone", "options"} & set(each.words[1:])
        if runs_on or not re.fullmatch(r"[\w-]*", each.name):
            fix = "Delete the line, start it with #, or end it with a semicolon."
            yield each.problem("this line is not a complete named.conf statement", fix)
    for block in walk(statements):
        if block.unterminated_at and block.name.lower() in (*_LISTS, "options", "view", "zone", "acl", "forwarders"):
            yield Problem(block.file, block.unterminated_at, "a semicolon is missing after }", "Add it.", partial=False)
        for each in block.body if block.name.lower() in ("zone", "options") else ():
            if each.name.lower() in ("type", "file", "directory", "recursion") and len(each.words) > 2:
                yield each.problem("a semicolon is missing", "Add it.")


def _undefined_lists(access: NameServerConfig) -> Iterator[Problem]:
    known = {"", "any", "none", "localhost", "localnets", *(acl.option for acl in access.acls)}

    def is_defined(element: Element) -> bool:
        is_other = re.fullmatch(r"(?:key|geoip|ecs|port|transport) .*|[\d./]+|\S*:\S*", element.text)
        return bool(is_other or element.text.lower() in known) and all(map(is_defined, element.nested))

    clauses = [access.options, *access.views, *(zone for view in access.views for zone in view.zones)]
    for setting in (*access.acls, *(each for clause in clauses for each in clause.all(*_LISTS))):
        if not all(map(is_defined, setting.elements)):
            fix = "Define the acl or correct its name, and end each item with a semicolon."
            yield Problem.at(setting.location, "this list names an acl that is not defined", fix, partial=False)


class _Reader:
    def __init__(self, file: str, include: Include) -> None:
        self._conf = NamedConf(NameServerConfig("BIND", file, Clause("", Line("", file))))
        self._includes = Includes(include, self._conf.problems)

    def read(self, files: dict[str, str]) -> NamedConf:
        conf, access = self._conf, self._conf.access
        top = Clause("", Line("", access.file))
        statements = [each for file, text in files.items() for each in self._statements(file, text, 0, is_top=True)]
        for statement in statements:
            name, title = statement.name.lower(), "".join(statement.words[1:2])
            if name == "options":
                access.options = self._clause(statement, "options")
            elif name == "acl":
                access.acls.append(Setting(title.lower(), _elements(statement.body), statement.location()))
            elif name == "view" and "".join(statement.words[2:]).upper() in ("", "IN"):
                access.views.append(self._clause(statement, title))
            elif name in ("zone", "include"):
                self._add(top, statement)
        if not access.options.title:
            access.options.unread = top.unread or [Line("no options statement", access.file)]
        if any(problem.partial for problem in conf.problems):
            access.options.unread.append(Line(conf.problems[0].reason, conf.problems[0].file, conf.problems[0].line))
        access.views = access.views or [top]
        if not top.unread and not access.options.unread:
            conf.problems += _undefined_lists(access)
        zones = (zone for view in access.views for zone in view.zones if zone.value("type") not in ("hint", "forward"))
        access.domains = list(dict.fromkeys(zone.title for zone in zones))
        return conf

    def _statements(self, file: str, text: str, depth: int, *, is_top: bool) -> list[Statement]:
        statements, problems = read_blocks(text, file, "named")
        self._conf.files.append(file)
        self._conf.problems += [*problems, *_syntax_errors(statements, is_top=is_top)]
        return list(self._expanded(statements, depth, is_top=is_top))

    def _expanded(self, statements: list[Statement], depth: int, *, is_top: bool) -> Iterator[Statement]:
        """An include stays in the list only if its file could not be read."""
        for statement in statements:
            if statement.name.lower() in ("options", "view", "zone"):
                yield replace(statement, body=list(self._expanded(statement.body, depth, is_top=False)))
            elif statement.name.lower() != "include" or len(statement.words) != 2:
                yield statement
            elif not _NO_RULES.search(path := statement.words[1]):
                found = self._includes.follow(path, statement.location(), depth) or {}
                for file, text in found.items():
                    yield from self._statements(file, text, depth + 1, is_top=is_top)
                if not found and PurePosixPath(path).name not in _PACKAGED:
                    yield statement

    def _clause(self, statement: Statement, title: str) -> Clause:
        clause = Clause(title, statement.location())
        for inner in statement.body:
            self._add(clause, inner)
        return clause

    def _add(self, clause: Clause, statement: Statement) -> None:
        name, words = statement.name.lower(), statement.words
        after = dict(zip(words, words[1:]))
        if name == "include":
            clause.unread.append(statement.location())
        elif name == "directory" and words[1:]:
            self._conf.directory = words[1]
        elif name == "zone" and words[1:]:
            self._add_zone(clause, statement)
        elif name in _VALUES and words[1:]:
            location = statement.location(f"{name} {words[1]};")
            clause.settings.append(Setting(name, [Element(words[1].lower())], location))
        elif name in _LISTS and statement.is_block and {"tls", "http"}.isdisjoint(words):  # nodes use plain DNS
            elements = _elements(statement.body)
            location = statement.location(f"{' '.join(words)} {braced(elements)};")
            clause.settings.append(Setting(name, elements, location, after.get("port", "")))

    def _add_zone(self, view: Clause, statement: Statement) -> None:
        zone = self._clause(statement, statement.words[1].lower().rstrip("."))
        path = next((each.words[1] for each in statement.body if each.name.lower() == "file" and each.words[1:]), "")
        if any(is_under(zone.title, local) for local in _LOCAL_ZONES) or PurePosixPath(path).name in _EMPTY_ZONE_FILES:
            return
        view.zones.append(zone)
        if path and zone.value("type") in ("master", "primary"):
            self._conf.zone_files.append((zone, path))
