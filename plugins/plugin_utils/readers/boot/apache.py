"""Reads the access rules of Apache httpd.

Sample input::

    <Directory "/var/www/html">
        Require ip 192.0.2.0/24
    </Directory>
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from glob import escape
from pathlib import PurePosixPath
from posixpath import basename, join

from ..addresses import parse_network
from ..blocks import Statement, walk
from ..load_balancer.source_rules import ALLOW, ALWAYS, DENY, SOURCE, UNREAD, Condition, Criterion, SourceRule, Term
from ..source import Line, Problem
from .apache_files import CONDITIONAL, ApacheFiles, applies, directives
from .web_request import WebRequest, unknown_stages

_SHORT_NETWORK = re.compile(r"[0-9]{1,3}(?:\.[0-9]{1,3}){0,2}\.?")
_FOR_ANYONE = ("all", "valid-user", "user", "group", "method")  # these do not depend on the source address
_REQUIRES = ("require", "<requireany", "<requireall", "<requirenone")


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
    for each in directives(statements, *_REQUIRES):
        if each.name == "<requireany":
            yield from _required(each.body, request)
        else:
            parts = directives(each.body, *_REQUIRES) if each.name == "<requireall" else [each]
            locations = [_location(part) for part in parts or [each]]
            yield SourceRule(ALLOW, locations[0], Condition([[_term(part, request) for part in parts]]), locations[1:])


def _require_stage(body: list[Statement], request: WebRequest) -> list[SourceRule]:
    if not any(map(_tests_source, directives(walk(directives(body, *_REQUIRES)), "require"))):
        return []
    rules = list(_required(body, request))
    first, *others = (location for each in rules for location in (each.location, *each.acl_locations))
    return [*rules, SourceRule(DENY, first, acl_locations=others)]


def _order_stage(body: list[Statement]) -> list[SourceRule]:
    """The older Order, Allow and Deny. The kind that Order names last wins, and is the default."""
    if not any(map(_tests_source, lines := directives(body, "allow", "deny"))):
        return []
    orders = directives(body, "order")
    is_open = not orders or orders[-1].words[1].lower().startswith("deny")
    rules = [
        SourceRule(ALLOW if each.name == "allow" else DENY, _location(each), Condition.of(_sources(each.words[2:])))
        for each in sorted(lines, key=lambda each: (each.name == "allow") != is_open)
    ]
    return rules if is_open else [*rules, SourceRule(DENY, _location(orders[-1]))]


class ApacheAccess(ApacheFiles):
    def stages(self, request: WebRequest, unread: Iterable[Problem] = ()) -> list[list[SourceRule]]:
        host = self._virtual_host(request)
        context = [*self._top, *host]
        file = self._file(request.path, host).path
        plain = [e for e in directives(context, "<directory") if e.words[1:2] != ["~"] and applies(e, file)]
        sections = sorted(plain, key=lambda each: len(PurePosixPath(each.words[-1]).parts))
        unclear = list(self._overrides(sections, file))
        by_pattern = (e for e in context if e.name == "<directorymatch" or e.words[:2] == ["<directory", "~"])
        sections += [each for each in by_pattern if applies(each, file)]
        nested = [*context, *(inner for each in sections for inner in each.body)]
        sections += [each for each in directives(nested, "<files", "<filesmatch") if applies(each, basename(file))]
        sections += [each for each in directives(context, "<location", "<locationmatch") if applies(each, request.path)]
        active = [*context, *(inner for each in sections for inner in each.body)]
        unclear += filter(_tests_source, [*walk(directives(active, *CONDITIONAL)), *directives(active, "rewritecond")])
        if "${" in file:
            unclear += filter(_tests_source, walk(directives(context, "<directory")))
        # A section with rules of its own replaces those of the sections before it.
        requiring = [each.body for each in sections if directives(each.body, *_REQUIRES)]
        ordering = [each.body for each in sections if directives(each.body, "order", "allow", "deny")]
        stages = [*(_require_stage(body, request) for body in requiring[-1:]), *map(_order_stage, ordering[-1:])]
        if any(_tests_source(each) for section in sections for each in walk(section.body)):
            merging = directives(active, "authmerging", "satisfy")
            unclear += (each for each in merging if each.words[1].lower() not in ("off", "all"))
        return unknown_stages(unclear, [*self.problems, *unread]) + list(filter(None, stages))

    def _overrides(self, directories: list[Statement], file: str) -> Iterator[Statement]:
        """The source rules in the .htaccess files that count."""
        for folder in map(str, PurePosixPath(file).parents):
            set_here = [
                e for each in directories if applies(each, folder) for e in directives(each.body, "allowoverride")
            ]
            if set_here and set_here[-1].words[1].lower() != "none":
                for name, text in self._include(join(escape(folder), ".htaccess")).items():
                    yield from filter(_tests_source, walk(self._load(name, text, 0, 0)))
