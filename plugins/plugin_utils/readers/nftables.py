"""Output of `nft -nn list ruleset`. RHEL 7's nft has no JSON output."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import cast

from .packet_filter import Action, Chain, Field, Hook, Match, Rule, Table
from .text import numbered_lines

_FAMILIES = ("ip", "inet")  # bridge and netdev tables filter other hosts' traffic
_WORD = re.compile(r'"[^"]*"|\{[^{}]*\}|\S+')
_NOT_MATCHES = re.compile(
    r'(?<!\S)(?:comment "[^"]*"|counter(?: packets \d+ bytes \d+)?|log(?: (?:prefix "[^"]*"|level \w+|flags \w+))*)'
    r"(?!\S)"
)
_SELECTORS: dict[str, Field] = {
    "tcp dport": "port",
    "udp dport": "port",
    "th dport": "port",
    "ip saddr": "source",
    "ip daddr": "destination",
    "ip protocol": "protocol",
    "meta l4proto": "protocol",
    "meta nfproto": "family",
    "ct state": "state",
    "iifname": "device",
    "oifname": "device",
    "iif": "device",
    "oif": "device",
}
_NEVER = Match("family", ("ipv6",))
_OTHER_TRAFFIC = ("ip6", "icmp", "icmpv6", "igmp", "sctp", "dccp")
_VERDICTS = ("accept", "drop", "reject", "return", "jump", "goto")
# iptables-nft keeps its rules in tables of these names.
_IPTABLES_TABLES = ("filter", "nat", "mangle", "raw", "security")


def read_nftables(text: str) -> list[Table]:
    tables = []
    for header, body in _blocks([line for _, line in numbered_lines(text)]):
        if len(header) < 3 or header[0] != "table" or header[1] not in _FAMILIES:
            continue
        parts = [(words, lines) for words, lines in _blocks(body) if len(words) > 1]
        sets = {f"@{words[1]}": _set_elements(lines) for words, lines in parts if words[0] in ("set", "map")}
        chains = {words[1]: _read_chain(lines, sets) for words, lines in parts if words[0] == "chain"}
        program = "firewalld" if header[2] == "firewalld" else "nftables"
        if header[1] == "ip" and header[2] in _IPTABLES_TABLES and chains.keys() & {"INPUT", "OUTPUT"}:
            program = "iptables"
        tables.append(Table(program, chains))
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
    found = re.search(r"elements = (\{[^}]*\})", " ".join(lines))
    return found[1] if found else "{}"


def _read_chain(lines: list[str], sets: dict[str, str]) -> Chain:
    chain = Chain()
    for line in lines:
        if not line.startswith("type "):
            chain.rules += _read_rules(line, sets)
        elif hook := re.search(r"\bhook (input|output)\b", line):
            chain.hook = cast(Hook, hook[1])
            chain.policy = Rule((), "drop", "", line) if "policy drop" in line else None
    return chain


def _members(value: str) -> list[str]:
    return [member.strip(' "') for member in value.strip("{}").split(",") if member.strip()]


def _read_rules(line: str, sets: dict[str, str]) -> list[Rule]:
    """One rule, or one for each entry of a verdict map."""
    text = re.sub(r" counter packets \d+ bytes \d+", "", line)
    words = _WORD.findall(_NOT_MATCHES.sub("", line))
    matches: list[Match] = []
    while words and words[0] not in _VERDICTS:
        selector = next((key for key in (" ".join(words[:2]), words[0]) if key in _SELECTORS), None)
        if selector is None:
            matches.append(_NEVER if words[0] in _OTHER_TRAFFIC else Match("other"))
            words = words[1:]
            continue
        words = words[len(selector.split()) :]
        if selector in ("tcp dport", "udp dport"):
            matches.append(Match("protocol", (selector[:3],)))
        operator = words.pop(0) if words and words[0] in ("!=", "vmap", "<", ">", "<=", ">=") else ""
        value = words.pop(0) if words else ""
        members = _members(sets.get(value, value))
        if operator == "vmap":
            entries = (member.partition(" : ") for member in members)
            return [
                _rule([*matches, Match(_SELECTORS[selector], (key.strip('"'),))], verdict.split(), text)
                for key, _, verdict in entries
            ]
        if operator not in ("", "!="):
            matches.append(Match("other"))
        elif members or not operator:
            matches.append(Match(_SELECTORS[selector], tuple(members), operator == "!=") if members else _NEVER)
    return [_rule(matches, words, text)]


def _rule(matches: list[Match], verdict: list[str], text: str) -> Rule:
    action = cast(Action, verdict[0]) if verdict and verdict[0] in _VERDICTS else "continue"
    return Rule(tuple(matches), action, verdict[1] if len(verdict) > 1 else "", text)
