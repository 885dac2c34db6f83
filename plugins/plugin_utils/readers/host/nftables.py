"""Reads the output of `nft -nn list ruleset`. RHEL 7's nft has no JSON output.

Sample input::

    table inet filter {
        chain input {
            type filter hook input priority 0; policy drop;
            tcp dport 22 accept
        }
    }
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import cast

from ..text import numbered_lines
from .packet_filter import ELSEWHERE, NEVER, Action, Chain, Field, Hook, Match, Rule, Table

_FAMILIES = ("ip", "ip6", "inet", "netdev", "bridge")
_WORD = re.compile(r'"[^"]*"|\{[^{}]*\}|\S+')
# A first packet is within any limit.
_NOT_MATCHES = re.compile(
    r'(?<!\S)(?:comment "[^"]*"|counter(?: packets \d+ bytes \d+| name "[^"]*")?'
    r'|log(?: (?:prefix "[^"]*"|level \w+|flags \w+|group \d+))*|(?:meta|ct) \w+ set \S+'
    r"|limit rate \d+/\w+(?: burst \d+ packets)?)(?!\S)"
)
_SELECTORS: dict[str, Field] = {
    **{f"{header} dport": "port" for header in ("tcp", "udp", "th")},
    **{f"{header} sport": "source_port" for header in ("tcp", "udp", "th")},
    **{f"{header} saddr": "source" for header in ("ip", "ip6")},
    **{f"{header} daddr": "destination" for header in ("ip", "ip6")},
    **dict.fromkeys(("ip protocol", "ip6 nexthdr", "meta l4proto"), "protocol"),
    **dict.fromkeys(("iif", "iifname"), "device"),
    **dict.fromkeys(("oif", "oifname"), "exit"),
    "meta nfproto": "family",
    "meta pkttype": "packet_type",
    "fib daddr type": "address_type",
    "ct state": "state",
    "ct status": "status",
}
# A match on a header field implies that the packet has that header.
_HEADERS = {
    "ip": Match("family", ("ipv4",)),
    "ip6": Match("family", ("ipv6",)),
    "tcp": Match("protocol", ("tcp",)),
    "udp": Match("protocol", ("udp",)),
    **dict.fromkeys(("icmp", "icmpv6", "igmp", "sctp", "dccp", "esp", "ah"), NEVER),
}
_VERDICTS = ("accept", "drop", "reject", "return", "jump", "goto", "dnat", "redirect", "tproxy", "fwd")
_OPERATORS = ("!=", "vmap", "<", ">", "<=", ">=", "&", "!")
# iptables-nft keeps its rules in tables of these names.
_IPTABLES_TABLES = ("filter", "nat", "mangle", "raw", "security")
_IPTABLES_PROGRAMS = {"ip": "iptables", "ip6": "ip6tables"}


def read_nftables(text: str) -> list[Table]:
    tables = []
    for header, body in _blocks([line for _, line in numbered_lines(text)]):
        is_dormant = any(line.startswith("flags ") and "dormant" in line for line in body[:2])
        if len(header) < 3 or header[0] != "table" or header[1] not in _FAMILIES or is_dormant:
            continue
        family, name = header[1:3]
        parts = [(words, lines) for words, lines in _blocks(body) if len(words) > 1]
        sets = {f"@{words[1]}": _set_elements(lines) for words, lines in parts if words[0] in ("set", "map")}
        chains = {words[1]: _read_chain(words[1], lines, sets) for words, lines in parts if words[0] == "chain"}
        if family == "bridge":  # these hooks come before IP's, and the others see only what passes through
            for chain in chains.values():
                chain.hook = "ingress" if chain.hook in ("prerouting", "input") else None
        program = "firewalld" if name == "firewalld" else "nftables"
        if name in _IPTABLES_TABLES and chains.keys() & {"PREROUTING", "INPUT", "FORWARD", "OUTPUT"}:
            program = _IPTABLES_PROGRAMS.get(family, program)
        tables.append(Table(program, family, name, chains))
    return tables


def _blocks(lines: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Each outermost `header {` ... `}` as the header's words and the lines inside."""
    depth, start = 0, 0
    for position, line in enumerate(lines):
        if depth == 0:
            start = position
        unquoted = re.sub(r'"[^"]*"', "", line)
        depth = max(0, depth + unquoted.count("{") - unquoted.count("}"))
        if depth == 0 and position > start:
            yield lines[start].partition("{")[0].split(), lines[start + 1 : position]


def _set_elements(lines: list[str]) -> str:
    return found[1] if (found := re.search(r"elements = (\{[^}]*\})", " ".join(lines))) else "{}"


def _read_chain(name: str, lines: list[str], sets: dict[str, str]) -> Chain:
    chain = Chain()
    for line in lines:
        if not line.startswith("type "):
            chain.rules += [rule._replace(chain=name) for rule in _read_rules(line, sets)]
        elif hook := re.search(r"\bhook (ingress|prerouting|input|forward|output)\b", line):
            chain.hook = cast(Hook, hook[1])
            if devices := re.search(r"\bdevices? (?:= )?(\{[^}]*\}|\S+)", line):
                chain.devices = tuple(_elements(devices[1]))
            chain.policy = Rule((), "drop", "", line, name) if "policy drop" in line else None
    return chain


def _elements(value: str) -> list[str]:
    """Without the attributes of each element, such as its timeout."""
    elements = re.sub(r" (?:timeout|expires|counter|comment) [^:,]*", " ", value.strip("{}")).split(",")
    return [" ".join(element.replace('"', "").split()) for element in elements if element.strip()]


def _take_selectors(words: list[str], matches: list[Match]) -> list[Field]:
    """Takes one from the words, or several that are concatenated with dots."""
    fields: list[Field] = []
    while words:
        if words[0] in _HEADERS:
            matches.append(_HEADERS[words[0]])
        size = next((size for size in (3, 2, 1) if " ".join(words[:size]) in _SELECTORS), 0)
        fields.append(_SELECTORS[" ".join(words[:size])] if size else "other")
        del words[: size or 1]
        if words[:1] != ["."]:
            break
        del words[0]
    return fields


def _matching(fields: list[Field], element: str) -> list[Match]:
    values = element.split(" . ")
    return [Match(f, (v,)) for f, v in zip(fields, values)] if len(values) == len(fields) else [Match("other")]


def _read_rules(line: str, sets: dict[str, str]) -> list[Rule]:
    """One rule, or one for each entry of a verdict map or of a set of concatenations."""
    text = re.sub(r" counter packets \d+ bytes \d+", "", line)
    words = _WORD.findall(_NOT_MATCHES.sub("", line))
    matches: list[Match] = []
    variants: list[list[Match]] = [[]]
    while words and words[0] not in _VERDICTS:
        fields = _take_selectors(words, matches)
        if fields == ["other"] and words[:1] != ["vmap"]:
            matches.append(Match("other"))
            continue
        operator = words.pop(0) if words and words[0] in _OPERATORS else ""
        value = words.pop(0) if words and words[0] not in _VERDICTS else ""
        elements = _elements(sets.get(value, value))
        if operator == "vmap":
            entries = (element.partition(" : ") for element in elements)
            return [_rule([*matches, *_matching(fields, key)], verdict.split(), text) for key, _, verdict in entries]
        if len(fields) > 1 and not operator and variants == [[]]:
            variants = [_matching(fields, element) for element in elements]
        elif len(fields) > 1 or operator not in ("", "!="):
            matches.append(Match("other"))
        elif elements or not operator:
            matches.append(Match(fields[0], tuple(elements), operator == "!=") if elements else NEVER)
    return [_rule([*matches, *variant], words, text) for variant in variants]


def _rule(matches: list[Match], verdict: list[str], text: str) -> Rule:
    if verdict[:1] in (["dnat"], ["redirect"]):
        target = "".join(verdict[verdict.index("to") + 1 :][:1]) if "to" in verdict else ""
        return Rule(tuple(matches), "translate", target or ":", text)
    if verdict[:1] in (["tproxy"], ["fwd"]):
        return Rule(tuple(matches), "translate", ELSEWHERE, text)
    action = cast(Action, verdict[0]) if verdict and verdict[0] in _VERDICTS else "continue"
    return Rule(tuple(matches), action, verdict[1] if len(verdict) > 1 else "", text)
