"""Packet filter rules in one form, whichever program printed them, and what they do to a new connection."""

from __future__ import annotations

from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from .addresses import overlaps, parse_address

Hook = Literal["input", "output"]
Action = Literal["accept", "drop", "reject", "return", "jump", "goto", "continue"]
# "other" stands for a match that is not understood.
Field = Literal["protocol", "port", "source", "destination", "device", "state", "family", "other"]
_DEEPEST_JUMP = 16  # the limit of nftables


class Packet(NamedTuple):
    """The first packet of a connection. A field that is not known is empty."""

    protocol: str
    port: int
    source: str = ""
    destination: str = ""
    device: str = ""


class Match(NamedTuple):
    field: Field
    values: tuple[str, ...] = ()
    negated: bool = False

    def holds(self, packet: Packet) -> bool | None:
        """None if that cannot be told."""
        outcomes = [_matches(self.field, value, packet) for value in self.values] or [None]
        if True in outcomes:
            return not self.negated
        return None if None in outcomes else self.negated


def _matches(kind: Field, value: str, packet: Packet) -> bool | None:
    """With -n, nft prints protocols, states and families as numbers."""
    if kind == "protocol":
        return value in (packet.protocol, "all", {"tcp": "6", "udp": "17"}[packet.protocol])
    if kind == "state":
        return value.lower() in ("new", "0x8")
    if kind == "family":
        return value in ("ipv4", "2")
    if kind == "port":
        ends = value.split("-")
        return int(ends[0]) <= packet.port <= int(ends[-1]) if all(map(str.isdecimal, ends)) else None
    if kind == "device":
        return fnmatchcase(packet.device, value) if packet.device else False if value == "lo" else None
    if kind in ("source", "destination"):
        return _holds_address(value, packet.source if kind == "source" else packet.destination)
    return None


def _holds_address(value: str, text: str) -> bool | None:
    address, ends = parse_address(text), [parse_address(end.partition("/")[0]) for end in value.split("-")]
    if address is None or ends[0] is None or ends[-1] is None:
        return None
    if len(ends) == 1:
        return overlaps(value, text)
    return address.version == ends[0].version and int(ends[0]) <= int(address) <= int(ends[-1])


class Rule(NamedTuple):
    matches: tuple[Match, ...]
    action: Action
    target: str  # the chain of a jump or goto
    text: str


@dataclass
class Chain:
    rules: list[Rule] = field(default_factory=list)
    hook: Hook | None = None
    policy: Rule | None = None  # set where the policy drops


class Block(NamedTuple):
    """A rule that stops a packet."""

    rule: Rule
    program: str  # iptables, nftables or firewalld
    certain: bool  # no match on the way was left undecided
    is_last: bool = False  # the chain's policy or its last rule

    @property
    def names_a_peer(self) -> bool:
        """It was written against certain hosts, rather than closing whatever is not open."""
        return any(match.field == "source" and not match.negated for match in self.rule.matches)


@dataclass
class Table:
    program: str
    chains: dict[str, Chain] = field(default_factory=dict)

    def blocks(self, hook: Hook, packet: Packet) -> list[Block]:
        """The rules that may stop the packet. Every chain on the hook must let it pass."""
        found = []
        for chain in self.chains.values():
            if chain.hook == hook:
                ends = _Walk(self, packet).ends(chain, 0)
                rules = [rule for end in ends if (rule := end or chain.policy) and rule.action != "accept"]
                last = [chain.policy, *chain.rules[-1:]]
                found += [Block(rule, self.program, len(rules) == len(ends), rule in last) for rule in rules]
        return found


class _Walk:
    def __init__(self, table: Table, packet: Packet) -> None:
        self._table, self._packet = table, packet
        self._known: dict[str, list[Rule | None]] = {}

    def ends(self, chain: Chain, depth: int) -> list[Rule | None]:
        """Every rule at which the packet's way may end; None where it may leave the chain undecided."""
        ends: list[Rule | None] = []
        for rule in chain.rules:
            outcomes = [match.holds(self._packet) for match in rule.matches]
            if rule.action == "continue" or False in outcomes:
                continue
            reached = self._follow(rule, depth)
            comes_back = rule.action == "jump" and None in reached
            ends += [end for end in reached if end or not comes_back]
            if None not in outcomes and not comes_back:
                return list(dict.fromkeys(ends))
        return list(dict.fromkeys([*ends, None]))

    def _follow(self, rule: Rule, depth: int) -> list[Rule | None]:
        if rule.action in ("accept", "drop", "reject"):
            return [rule]
        if rule.action == "return" or rule.target not in self._table.chains or depth >= _DEEPEST_JUMP:
            return [None]
        if rule.target not in self._known:
            self._known[rule.target] = self.ends(self._table.chains[rule.target], depth + 1)
        return self._known[rule.target]
