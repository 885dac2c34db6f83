"""Reads HAProxy's ACLs and access rules. Source: its configuration manual, sections 4.2 and 7.

Sample input::

    acl nodes src 192.0.2.0/24
    tcp-request connection reject if !nodes
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from glob import escape
from itertools import takewhile
from typing import NamedTuple

from ...libraries import netaddr
from ..addresses import parse_network, port_number
from ..includes import Include, Includes
from ..source import Line, Problem
from . import source_rules as rules
from .source_rules import SOURCE, UNREAD, Condition, Criterion, SourceRule, Term

RULE_KEYWORDS = ("acl", "tcp-request", "http-request")
_MAX_VALUES = 200_000  # in all rules together: each use of an ACL repeats its values in the evidence
_STAGES = (("tcp-request", "connection"), ("tcp-request", "session"), ("tcp-request", "content"), ("http-request",))
_ACTIONS = {
    **dict.fromkeys(("accept", "allow"), rules.ALLOW),
    **dict.fromkeys(("reject", "silent-drop", "deny", "tarpit"), rules.DENY),
    **dict.fromkeys(("set-src", "expect-proxy", "expect-netscaler-cip"), UNREAD),
}
_PREDEFINED = {
    "TRUE": Criterion(rules.ALWAYS),
    "FALSE": Criterion(SOURCE),
    "LOCALHOST": Criterion(SOURCE, ["127.0.0.0/8", "::1"]),
}
_REQUEST_FETCH = re.compile(
    r"(?:path|url|method|base|query|http_auth|ssl_fc|nbsrv|srv_is_up|wait_end|[fb]e_(?:conn|sess|req)|sc\d?_"
    r"|src_(?:conn|sess|http|bytes|kbytes|get_gp)|(?:req[._])?(?:f?hdr|cook|ver|len|proto_http))"
)
_GLOBS = {"str": "{}", "end": "*{}", "beg": "{}*", "sub": "*{}*"}
_MAPPED = "::ffff:0:0/96"


class Directive(NamedTuple):
    words: list[str]
    location: Line
    is_conditional: bool  # it is in an .if block


class RuleReader:
    def __init__(self, include: Include, problems: list[Problem]) -> None:
        # A list that cannot be read leaves its ACL undecided, and is no problem of the file.
        self._includes, self.problems, self._remaining = Includes(include, []), problems, _MAX_VALUES

    def within_limit(self, criteria: list[Criterion]) -> list[Criterion]:
        self._remaining -= sum(1 + len(each.values) for each in criteria) if self._remaining >= 0 else 0
        return criteria if self._remaining >= 0 else [Criterion(UNREAD)]

    def criterion(self, words: list[str], location: Line) -> Criterion:
        fetch, *rest = words or [""]
        method, values, is_whole = "", [], True
        while rest and rest[0].startswith("-") and (flag := rest.pop(0)) != "--":
            argument = rest.pop(0) if rest and flag in ("-f", "-m", "-u") else ""
            method = argument if flag == "-m" else method
            if flag == "-f" and fetch in (SOURCE, rules.DESTINATION):
                files = self._includes.follow(escape(argument), location, 0) if argument else None
                values += [line.strip() for text in (files or {}).values() for line in text.splitlines()]
                is_whole &= bool(files)
            elif flag in ("-f", "-M"):
                is_whole = False
        found = _criterion(fetch, method, [each for each in values + rest if each and not each.startswith("#")])
        return replace(found, has_unread_values=found.has_unread_values or not is_whole)


def _criterion(fetch: str, method: str, values: list[str]) -> Criterion:
    if fetch in (SOURCE, rules.DESTINATION) and method in ("", "ip"):
        networks = [_networks(value) for value in values]
        return Criterion(fetch, [each for found in networks for each in found], not all(networks))
    if fetch == rules.PORT and method in ("", "int"):
        ranges = [re.split("[:-]", value) for value in values[values[:1] == ["eq"] :]]
        if all(port_number(end) for ends in ranges for end in ends):
            return Criterion(rules.PORT, [f"{ends[0]}-{ends[-1]}" for ends in ranges])
    if re.fullmatch(r"req[._]ssl_sni(?:,lower)?", fetch) and (glob := _GLOBS.get(method or "str")):
        names = [value.lower() for value in values if re.fullmatch(r"[\w.-]+", value)]
        return Criterion(rules.SERVER_NAME, [glob.format(name) for name in names], len(names) < len(values))
    if re.fullmatch(r"req[._]ssl_hello_type", fetch) and values in (["1"], ["eq", "1"]):
        return Criterion(rules.TLS_HELLO)
    if fetch in ("always_true", "always_false"):
        return _PREDEFINED[fetch.removeprefix("always_").upper()]
    return Criterion(rules.REQUEST if _REQUEST_FETCH.match(fetch) or re.match(r"req[._]ssl_", fetch) else UNREAD)


def _networks(value: str) -> list[str]:
    """Empty for a host name or a variable. HAProxy matches an IPv4 client with an IPv6 network as ::ffff:a.b.c.d."""
    network = parse_network(value)
    if network is None:
        return []
    mapped = netaddr.IPNetwork(_MAPPED)
    if network.version == 6 and network.cidr in mapped:
        return [str(network.cidr.ipv4())]
    return [str(network.cidr), *["0.0.0.0/0"][: network.version == 6 and mapped in network.cidr]]


def _without_delay(rule: SourceRule) -> SourceRule:
    """With no inspect-delay, the TLS ClientHello may not have arrived yet."""
    is_sure = rule.condition.subjects.isdisjoint((rules.SERVER_NAME, rules.TLS_HELLO))
    return rule if is_sure else replace(rule, condition=Condition.of(Criterion(UNREAD)))


def _shown(criterion: Criterion) -> str:
    """Without the values of other fetches, which may be tokens."""
    if criterion.subject not in (SOURCE, rules.DESTINATION, rules.PORT, rules.SERVER_NAME):
        return "..."
    values = [value.removesuffix("/32") if "." in value else value for value in criterion.values[:6]]
    is_cut = criterion.has_unread_values or len(values) < len(criterion.values)
    return " ".join([criterion.subject, *values, *["..."][:is_cut]])


class SectionRules:
    """A section sees no ACL of its defaults."""

    def __init__(self, reader: RuleReader, directives: list[Directive]) -> None:
        self._reader, self._directives = reader, directives
        self._has_delay = any(each.words[:2] == ["tcp-request", "inspect-delay"] for each in directives)
        self._acls: dict[str, list[tuple[Criterion, Line]]] = {}
        self._declared_at: dict[str, int] = {}  # the index of each ACL's first directive
        for number, (words, location, is_conditional) in enumerate(directives):
            if words[0] == "acl" and len(words) > 2:
                criterion = reader.criterion(words[2:], location)
                shown = location._replace(text=f"acl {words[1]} {_shown(criterion)}")
                self._acls.setdefault(words[1], []).append((Criterion(UNREAD) if is_conditional else criterion, shown))
                self._declared_at.setdefault(words[1], number)

    def stages(self, defaults: SectionRules | None, *, is_http_mode: bool) -> list[list[SourceRule]]:
        """In the order of evaluation. HAProxy ignores http-request in mode tcp."""
        stages = []
        for stage in _STAGES[: None if is_http_mode else -1]:
            inherited, own = list(defaults._stage(stage)) if defaults else [], list(self._stage(stage))
            if inherited and not own and stage[-1] in ("connection", "session"):
                # Contrary to its manual, HAProxy 2.6.12 skips these unless the frontend has such a rule too.
                inherited.insert(0, SourceRule(rules.ALLOW, inherited[0].location, Condition.of(Criterion(UNREAD))))
            has_delay = self._has_delay or (defaults and defaults._has_delay)
            stages.append(inherited + own if has_delay else list(map(_without_delay, inherited + own)))
        return list(filter(None, stages))

    def _stage(self, stage: tuple[str, ...]) -> Iterator[SourceRule]:
        for number, (words, _, _) in enumerate(self._directives):
            if tuple(words[: len(stage)]) == stage and (action := _ACTIONS.get("".join(words[len(stage) :][:1]))):
                yield self._rule(action, number, len(stage) + 1)

    def routes(self) -> dict[tuple[str | None, int | None], SourceRule]:
        """Each use_backend, by its file and line."""
        return {
            (each.location.file, each.location.line): self._rule(rules.ALLOW, number, 2)
            for number, each in enumerate(self._directives)
            if each.words[0] == "use_backend"
        }

    def _rule(self, action: str, number: int, head: int) -> SourceRule:
        words, location, is_conditional = self._directives[number]
        rest = iter(words[head:])
        keyword = next((word for word in rest if word in ("if", "unless")), "")
        rule, shown = SourceRule(action, location, Condition(is_negated=keyword == "unless")), [*words[:head], keyword]
        is_negated = False
        for word in rest:
            name = word.lstrip("!")
            is_negated ^= (len(word) - len(name)) % 2 == 1
            if word.lower() in ("or", "||"):
                rule.condition.alternatives.append([])
                shown.append(word)
            elif name:
                if name == "{":
                    criteria = [self._reader.criterion(list(takewhile(lambda each: each != "}", rest)), location)]
                    name = f"{{ {_shown(criteria[0])} }}"
                else:
                    criteria = self._named(name, number, rule)
                rule.condition.alternatives[-1].append(Term(self._reader.within_limit(criteria), is_negated))
                shown.append("!" * is_negated + name)
                is_negated = False
        if is_conditional:
            rule.condition = Condition.of(Criterion(UNREAD))
        rule.location = location._replace(text=" ".join(shown).strip())
        return rule

    def _named(self, name: str, number: int, rule: SourceRule) -> list[Criterion]:
        if self._declared_at.get(name, number) < number:
            rule.acl_locations += [location for _, location in self._acls[name][:3]]
            return [criterion for criterion, _ in self._acls[name]]
        if name in _PREDEFINED:
            return [_PREDEFINED[name]]
        if name.isupper() and name not in self._acls:  # the other predefined ones
            return [Criterion(rules.REQUEST)]
        if "$" not in name:
            reason = "the condition names an ACL that is not declared above it in this section"
            fix = "Put the acl line before its first use, in the same section."
            self._reader.problems.append(Problem.at(rule.location, reason, fix, partial=False))
        return [Criterion(UNREAD)]
