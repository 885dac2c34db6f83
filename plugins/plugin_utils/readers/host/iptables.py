"""Reads the output of `iptables-save` and `ip6tables-save`.

Sample input::

    *filter
    :INPUT DROP [0:0]
    -A INPUT -p tcp -m tcp --dport 22 -j ACCEPT
"""

from __future__ import annotations

import re

from ..text import numbered_lines
from .packet_filter import ALWAYS, ELSEWHERE, NEVER, Action, Chain, Field, Hook, Match, Rule, Table

_HOOKS: dict[str, Hook] = {"PREROUTING": "prerouting", "INPUT": "input", "FORWARD": "forward", "OUTPUT": "output"}
_ACTIONS: dict[str, Action] = {"ACCEPT": "accept", "DROP": "drop", "REJECT": "reject", "RETURN": "return"}
_FIELDS: dict[str, Field] = {
    "-p": "protocol",
    "-i": "device",
    "-o": "exit",
    **dict.fromkeys(("-s", "--src-range"), "source"),
    **dict.fromkeys(("-d", "--dst-range"), "destination"),
    **dict.fromkeys(("--dport", "--dports"), "port"),
    **dict.fromkeys(("--sport", "--sports"), "source_port"),
    **dict.fromkeys(("--state", "--ctstate"), "state"),
    "--dst-type": "address_type",
    "--pkt-type": "packet_type",
}
_NOT_MATCHES = ("-m", "--comment", "--limit", "--limit-burst")  # a first packet is within any limit
_UNUSUAL_PACKETS = ("-f", "--rt-type")
_WORD = re.compile(r'"(?:[^"\\]|\\.)*"|\S+')


def read_iptables(text: str, version: int = 4, command: str = "") -> list[Table]:
    tables: list[Table] = []
    program, family = ("ip6tables", "ip6") if version == 6 else ("iptables", "ip")
    for _, line in numbered_lines(text):
        words = _WORD.findall(line)
        if line.startswith("*"):
            tables.append(Table(program, family, line[1:], command=command or program))
        elif tables and line.startswith(":") and len(words) > 1:
            name = words[0][1:]
            policy = Rule((), "drop", "", f"-P {name} DROP", name) if words[1] == "DROP" else None
            tables[-1].chains[name] = Chain(hook=_HOOKS.get(name), policy=policy)
            if name == "INPUT_direct":
                tables[-1].program = "firewalld"
        elif tables and words[0] == "-A" and len(words) > 1:
            tables[-1].chains.setdefault(words[1], Chain()).rules.append(_read_rule(words[1], words[2:], line))
    return tables


def _read_rule(chain: str, words: list[str], text: str) -> Rule:
    matches: list[Match] = []
    for position, word in enumerate(words):
        value, second = [*words[position + 1 : position + 3], "", ""][:2]
        if word == "-j" and value in ("DNAT", "REDIRECT"):
            target = "".join(words[position + 3 : position + 4]) if second.startswith("--to-") else ""
            return Rule(tuple(matches), "translate", target if value == "DNAT" else f":{target}", text, chain)
        if word == "-j" and value in ("TPROXY", "NETMAP"):
            return Rule(tuple(matches), "translate", ELSEWHERE, text, chain)
        if word in ("-j", "-g"):  # what follows belongs to the target
            return Rule(tuple(matches), _ACTIONS.get(value, "jump" if word == "-j" else "goto"), value, text, chain)
        if word.startswith("-") and word not in _NOT_MATCHES:
            match = _read_match(word, value, second)
            matches.append(match._replace(negated=match.negated != (words[position - 1 : position] == ["!"])))
    return Rule(tuple(matches), "continue", "", text, chain)


def _read_match(option: str, value: str, second: str) -> Match:
    if option == "--tcp-flags":  # the first packet has SYN alone
        return ALWAYS if second == ("SYN" if {"SYN", "ALL"}.intersection(value.split(",")) else "NONE") else NEVER
    if option in _UNUSUAL_PACKETS:
        return NEVER
    field = _FIELDS.get(option, "other")
    values = value.replace(":", "-") if field in ("port", "source_port") else value.replace("+", "*")
    return Match(field, tuple(values.split(",")))
