"""Reads the access rules of Apache httpd.

Sample input::

    <Directory "/var/www/html">
        Require ip 192.0.2.0/24
    </Directory>
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from glob import escape
from pathlib import PurePosixPath
from posixpath import basename, join

from ... import limits
from ..addresses import parse_network
from ..blocks import Statement, walk
from ..includes import Include, Includes
from ..load_balancer.config import ANY_ADDRESS, split_endpoint
from ..load_balancer.source_rules import ALLOW, ALWAYS, DENY, SOURCE, UNREAD, Condition, Criterion, SourceRule, Term
from ..source import Line, Problem
from ..text import split_lines
from .web_request import WebRequest, regex_matches, unknown_stages

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_SHORT_NETWORK = re.compile(r"[0-9]{1,3}(?:\.[0-9]{1,3}){0,2}\.?")
_FOR_ANYONE = ("all", "valid-user", "user", "group", "method")  # these do not depend on the source address
_REQUIRES = ("require", "<requireany", "<requireall", "<requirenone")
_CONDITIONAL = ("<if", "<elseif", "<else", "<ifdefine", "<ifversion", "<iffile", "<limit", "<limitexcept")


def _named(statements: Iterable[Statement], *names: str) -> list[Statement]:
    return [each for each in statements if each.name in names and (each.is_block or each.words[1:])]


def _tests_source(statement: Statement) -> bool:
    words = [word.lower() for word in statement.words[1:] if word.lower() != "not"]
    if statement.name == "require":
        return bool(words) and words[0] not in _FOR_ANYONE
    if statement.name in ("allow", "deny"):
        return words != ["from", "all"]
    tests = statement.name in ("rewritecond", "<if", "<elseif")
    return tests and any("remote_addr" in word or word == "-r" for word in words)


def _location(statement: Statement) -> Line:
    is_plain = statement.name != "require" or "".join(statement.words[1:2]).lower() in ("ip", "local", "not", "all")
    words = [statement.name.capitalize(), *statement.words[1 : None if is_plain else 2]]
    return statement.location(" ".join(words))


def _sources(values: list[str]) -> Criterion:
    """Apache also accepts the first octets of an address as a network."""
    criterion = Criterion(SOURCE)
    for value in values:
        parts = value.rstrip(".").split(".")
        padded = f"{'.'.join([*parts, '0', '0', '0'][:4])}/{8 * len(parts)}"
        if value.lower() == "all":
            return Criterion(ALWAYS)
        if network := parse_network(padded if _SHORT_NETWORK.fullmatch(value) else value):
            criterion.values.append(str(network.cidr))
        else:
            criterion.has_unread_values = True
    return criterion


def _term(require: Statement, request: WebRequest) -> Term:
    words = [word.lower() for word in require.words[1:]] if not require.is_block else []
    is_negated = words[:1] == ["not"]
    kind, *values = words[is_negated:] or [""]
    if kind == "all":
        return Term([Criterion(ALWAYS)], is_negated != (values != ["granted"]))
    if kind in ("ip", "local"):
        return Term([_sources(values if kind == "ip" else ["127", "::1", request.address])], is_negated)
    return Term([Criterion(UNREAD)])


def _required(statements: list[Statement], request: WebRequest) -> Iterator[SourceRule]:
    """Any one of them allows a client."""
    for each in _named(statements, *_REQUIRES):
        if each.name == "<requireany":
            yield from _required(each.body, request)
        else:
            parts = _named(each.body, *_REQUIRES) if each.name == "<requireall" else [each]
            locations = [_location(part) for part in parts or [each]]
            yield SourceRule(ALLOW, locations[0], Condition([[_term(part, request) for part in parts]]), locations[1:])


def _require_stage(body: list[Statement], request: WebRequest) -> list[SourceRule]:
    if not any(map(_tests_source, _named(walk(_named(body, *_REQUIRES)), "require"))):
        return []
    rules = list(_required(body, request))
    first, *others = (location for each in rules for location in (each.location, *each.acl_locations))
    return [*rules, SourceRule(DENY, first, acl_locations=others)]


def _order_stage(body: list[Statement]) -> list[SourceRule]:
    """The older Order, Allow and Deny. The kind that Order names last wins, and is the default."""
    if not any(map(_tests_source, lines := _named(body, "allow", "deny"))):
        return []
    orders = _named(body, "order")
    is_open = not orders or orders[-1].words[1].lower().startswith("deny")
    rules = [
        SourceRule(ALLOW if each.name == "allow" else DENY, _location(each), Condition.of(_sources(each.words[2:])))
        for each in sorted(lines, key=lambda each: (each.name == "allow") != is_open)
    ]
    return rules if is_open else [*rules, SourceRule(DENY, _location(orders[-1]))]


def _applies(section: Statement, subject: str) -> bool:
    pattern = section.words[-1]
    if section.name.endswith("match") or section.words[1:2] == ["~"]:
        return bool(regex_matches(pattern, subject))
    if section.name == "<files":
        return fnmatchcase(subject, pattern)
    wanted, parts = PurePosixPath(pattern).parts, PurePosixPath(subject).parts
    return len(wanted) <= len(parts) and all(map(fnmatchcase, parts, wanted))


class ApacheAccess:
    def __init__(self, files: dict[str, str], include: Include, root: str) -> None:
        self.problems: list[Problem] = []
        self._include, self._includes, self._root = include, Includes(include, self.problems), root
        self._top = [each for file, text in files.items() for each in self._load(file, text, 0, 0)]

    def _load(self, file: str, text: str, depth: int, nesting: int) -> list[Statement]:
        opened, start = [Statement([], file, 0)], ""
        for number, part in enumerate(split_lines(text), 1):
            line, start = f"{start}{part}".strip(), ""
            if line.endswith("\\"):
                start = f"{line[:-1]} "
            elif line.startswith("</"):
                if len(opened) > 1:
                    _close(opened.pop(), opened[-1])
            elif line and not line.startswith("#"):
                is_block = line.startswith("<")
                name, *values = ["".join(each) for each in _WORD.findall(line.removesuffix(">") if is_block else line)]
                statement = Statement([name.lower(), *values], file, number, is_block=is_block)
                if not is_block:
                    opened[-1].body += self._expanded(statement, depth, nesting + len(opened))
                elif nesting + len(opened) <= limits.BLOCK_DEPTH.maximum:
                    opened.append(statement)
                else:
                    break
        if opened[1:]:
            self.problems.append(Problem(file, opened[-1].line, "the section is never closed", "Close it."))
        return opened[0].body

    def _expanded(self, statement: Statement, depth: int, nesting: int) -> list[Statement]:
        if _named([statement], "serverroot"):
            self._root = statement.words[1]
        if not _named([statement], "include", "includeoptional"):
            return [statement]
        pattern = join(escape(self._root), statement.words[1])
        if "${" in pattern:
            self.problems.append(statement.problem("the path has a variable", "Write the literal path."))
        found = self._includes.follow(pattern, statement.location(), depth) or {}
        return [e for file, text in found.items() for e in self._load(file, text, depth + 1, nesting)]

    def stages(self, request: WebRequest, unread: Iterable[Problem] = ()) -> list[list[SourceRule]]:
        host = self._virtual_host(request)
        context = [*self._top, *host]
        file = self._file(request.path, host)
        plain = [e for e in _named(context, "<directory") if e.words[1:2] != ["~"] and _applies(e, file)]
        sections = sorted(plain, key=lambda each: len(PurePosixPath(each.words[-1]).parts))
        unclear = list(self._overrides(sections, file))
        by_pattern = (e for e in context if e.name == "<directorymatch" or e.words[:2] == ["<directory", "~"])
        sections += [each for each in by_pattern if _applies(each, file)]
        nested = [*context, *(inner for each in sections for inner in each.body)]
        sections += [each for each in _named(nested, "<files", "<filesmatch") if _applies(each, basename(file))]
        sections += [each for each in _named(context, "<location", "<locationmatch") if _applies(each, request.path)]
        active = [*context, *(inner for each in sections for inner in each.body)]
        unclear += filter(_tests_source, [*walk(_named(active, *_CONDITIONAL)), *_named(active, "rewritecond")])
        if "${" in file:
            unclear += filter(_tests_source, walk(_named(context, "<directory")))
        # A section with rules of its own replaces those of the sections before it.
        requiring = [each.body for each in sections if _named(each.body, *_REQUIRES)]
        ordering = [each.body for each in sections if _named(each.body, "order", "allow", "deny")]
        stages = [*(_require_stage(body, request) for body in requiring[-1:]), *map(_order_stage, ordering[-1:])]
        if any(_tests_source(each) for section in sections for each in walk(section.body)):
            merging = _named(active, "authmerging", "satisfy")
            unclear += (each for each in merging if each.words[1].lower() not in ("off", "all"))
        return unknown_stages(unclear, [*self.problems, *unread]) + list(filter(None, stages))

    def _virtual_host(self, request: WebRequest) -> list[Statement]:
        """By address and port, then by name, else the first."""
        ports = ("", "*", str(request.port))
        for addresses in ((request.address,), (ANY_ADDRESS, "_default_")):
            hosts = [
                each.body
                for each in _named(self._top, "<virtualhost")
                if any(host in addresses and port in ports for host, port in map(split_endpoint, each.words[1:]))
            ]
            for body in hosts:
                names = (name for each in _named(body, "servername", "serveralias") for name in each.words[1:])
                if any(fnmatchcase(request.host, split_endpoint(name.rpartition("/")[2])[0]) for name in names):
                    return body
            if hosts:
                return hosts[0]
        return []

    def _file(self, path: str, host: list[Statement]) -> str:
        for alias in _named([*host, *self._top], "alias"):
            if len(alias.words) == 3 and f"{path}/".startswith(f"{(start := alias.words[1].rstrip('/'))}/"):
                return alias.words[2].rstrip("/") + path[len(start) :]
        roots = [each.words[1] for each in _named([*self._top, *host], "documentroot")] or ["/var/www/html"]
        return join(self._root, roots[-1]).rstrip("/") + path

    def _overrides(self, directories: list[Statement], file: str) -> Iterator[Statement]:
        """The source rules in the .htaccess files that count."""
        for folder in map(str, PurePosixPath(file).parents):
            set_here = [e for each in directories if _applies(each, folder) for e in _named(each.body, "allowoverride")]
            if set_here and set_here[-1].words[1].lower() != "none":
                for name, text in self._include(join(escape(folder), ".htaccess")).items():
                    yield from filter(_tests_source, walk(self._load(name, text, 0, 0)))


def _close(section: Statement, parent: Statement) -> None:
    """A module that the file asks about is assumed to be loaded."""
    if section.name != "<ifmodule":
        parent.body.append(section)
    elif not section.words[-1].startswith("!"):
        parent.body += section.body
    elif "authz_core" not in section.words[-1]:  # every 2.4 has that one
        section.words[0] = "<ifdefine"
        parent.body.append(section)
