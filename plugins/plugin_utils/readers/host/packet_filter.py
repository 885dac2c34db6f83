"""Firewall rules of iptables and nftables in one form, and what they do to a new connection."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Literal, NamedTuple

from ..addresses import overlaps, parse_address

Hook = Literal["ingress", "prerouting", "input", "forward", "output"]
Action = Literal["accept", "drop", "reject", "translate", "return", "jump", "goto", "continue"]
# "other" is a match that is not understood.
Field = Literal[
    "protocol",
    "port",
    "source_port",
    "source",
    "destination",
    "device",
    "exit",
    "state",
    "status",
    "family",
    "address_type",
    "packet_type",
    "other",
]
BROADCAST = "255.255.255.255"
ELSEWHERE = "elsewhere"  # a new destination that is not known
_DEEPEST_JUMP = 16  # the limit of nftables
_ZONE_CHAIN = re.compile(r"(?:filter_)?IN_(?!policy_)([\w+-]+)")
_ZONE_CHOOSER = re.compile(r"(?:filter_)?INPUT_(?:ZONES(?:_SOURCE)?|POLICIES)")


class Packet(NamedTuple):
    """The first packet of a connection. A field that is not known is empty."""

    protocol: str
    port: int
    source: str = ""
    destination: str = ""
    device: str = ""  # on which it arrives
    exit: str = ""  # the device by which it leaves
    source_port: int = 49152  # any that a client may get
    is_translated: bool = False
    family: int = 0  # for where neither address is known

    @property
    def version(self) -> int:
        return self.family or (6 if ":" in self.source + self.destination else 4)


class Match(NamedTuple):
    field: Field
    values: tuple[str, ...] = ()
    negated: bool = False

    def evaluate(self, packet: Packet) -> bool | None:
        """None if that is not known."""
        outcomes = [_matches(self.field, value, packet) for value in self.values] or [None]
        if True in outcomes:
            return not self.negated
        return None if None in outcomes else self.negated


ALWAYS = Match("family", ("ipv4", "ipv6"))
NEVER = ALWAYS._replace(negated=True)


def _spellings(kind: Field, packet: Packet) -> tuple[str, ...] | None:
    """The values that match. With -n, nft prints them as numbers."""
    is_broadcast = packet.destination == BROADCAST
    if kind == "protocol":
        return packet.protocol, "all", {"tcp": "6", "udp": "17"}[packet.protocol]
    if kind == "state":
        return ("new", "0x8", "dnat") if packet.is_translated else ("new", "0x8")
    if kind == "status":
        return ("dnat", "0x20") if packet.is_translated else ()
    if kind == "family":
        return ("ipv6", "10") if packet.version == 6 else ("ipv4", "2")
    if kind == "packet_type":
        return ("broadcast", "1") if is_broadcast else ("unicast", "host", "0")
    if kind == "address_type" and packet.device:
        return ("broadcast", "3") if is_broadcast else ("unicast", "1") if packet.exit else ("local", "2")
    return None


@lru_cache(maxsize=8192)
def _port_ends(value: str) -> tuple[int, ...]:
    """Empty for a name or a set, which is not understood."""
    ends = value.split("-")
    return tuple(map(int, ends)) if all(end.isascii() and end.isdecimal() and len(end) < 6 for end in ends) else ()


def _matches(kind: Field, value: str, packet: Packet) -> bool | None:
    if kind in ("port", "source_port"):
        ends = _port_ends(value)
        return ends[0] <= getattr(packet, kind) <= ends[-1] if ends else None
    if kind in ("device", "exit"):
        device = getattr(packet, kind)
        return fnmatchcase(device, value) if device else False if value == "lo" else None
    if kind in ("source", "destination"):
        return _contains_address(value, getattr(packet, kind))
    spellings = _spellings(kind, packet)
    return None if spellings is None else value.lower() in spellings


def _contains_address(value: str, text: str) -> bool | None:
    address, ends = parse_address(text), [parse_address(end.partition("/")[0]) for end in value.split("-")]
    if ends[0] is None or ends[-1] is None:
        return None
    if address is None:  # an unknown peer is unicast, and not this host
        return False if ends[0].is_loopback or ends[0].is_multicast else None
    if len(ends) == 1:
        return overlaps(value, text)
    return address.version == ends[0].version and int(ends[0]) <= int(address) <= int(ends[-1])


class Rule(NamedTuple):
    matches: tuple[Match, ...]
    action: Action
    target: str  # the chain of a jump or goto, or the new destination
    text: str
    chain: str = ""


@dataclass
class Chain:
    rules: list[Rule] = field(default_factory=list)
    hook: Hook | None = None
    policy: Rule | None = None  # set where the policy drops
    devices: tuple[str, ...] = ()  # of the hook ingress; none for the ports of any bridge


class Block(NamedTuple):
    """A rule that stops a packet, or sends it elsewhere."""

    rule: Rule
    table: Table
    start: str  # the chain on the hook
    certain: bool  # no match on the way was left undecided
    is_last: bool = False  # the chain's policy or its last rule
    zone: str = ""  # of firewalld, if the packet can only be in one

    @property
    def program(self) -> str:
        return self.table.program

    @property
    def matches_source(self) -> bool:
        """It blocks specific sources, and is not a default deny."""
        return any(match.field == "source" and not match.negated for match in self.rule.matches)


@dataclass(eq=False)
class Table:
    program: str  # iptables, ip6tables, nftables or firewalld
    family: str  # ip, ip6, inet, netdev or bridge
    name: str
    chains: dict[str, Chain] = field(default_factory=dict)
    command: str = ""  # the variant of iptables that edits it

    def blocks(self, hook: Hook, packet: Packet) -> list[Block]:
        """The rules that may stop the packet. Every chain on the hook must let it pass."""
        return self._ending_in(("drop", "reject"), hook, packet)

    def translations(self, packet: Packet, hook: Hook = "prerouting") -> list[Block]:
        """The rules that may give the packet another destination."""
        return self._ending_in(("translate",), hook, packet)

    def port_edges(self) -> set[int]:
        """The ports that some rule treats differently from the port before."""
        matches = (match for chain in self.chains.values() for rule in chain.rules for match in rule.matches)
        ranges = (_port_ends(value) for match in matches if match.field == "port" for value in match.values)
        return {edge for ends in ranges if ends for edge in (ends[0], ends[-1] + 1)}

    def _ending_in(self, actions: tuple[Action, ...], hook: Hook, packet: Packet) -> list[Block]:
        found = []
        for name, chain in self.chains.items():
            if chain.hook == hook and self.family != ("ip" if packet.version == 6 else "ip6"):
                walk = _Walk(self, packet)
                ends = walk.ends(chain, 0)
                rules = [rule for end in ends if (rule := end or chain.policy) and rule.action in actions]
                last = [chain.policy, *chain.rules[-1:]]
                found += [Block(rule, self, name, len(rules) == len(ends), rule in last, walk.zone) for rule in rules]
        return found


class _Walk:
    def __init__(self, table: Table, packet: Packet) -> None:
        self._table, self._packet = table, packet
        self._known: dict[str, list[Rule | None]] = {}
        self.zone = ""

    def ends(self, chain: Chain, depth: int) -> list[Rule | None]:
        """Every rule that may be the packet's last; None where it may leave the chain undecided."""
        ends: list[Rule | None] = []
        for rule in chain.rules:
            if rule.action == "continue":
                continue
            outcomes = [match.evaluate(self._packet) for match in rule.matches]
            if False in outcomes:
                continue
            if None not in outcomes:
                self.zone = self.zone or self._zone_entered(rule)
            reached = self._follow(rule, depth)
            comes_back = rule.action == "jump" and None in reached
            ends += [end for end in reached if end or not comes_back]
            if None not in outcomes and not comes_back:
                return list(dict.fromkeys(ends))
        return list(dict.fromkeys([*ends, None]))

    def _zone_entered(self, rule: Rule) -> str:
        found = _ZONE_CHOOSER.fullmatch(rule.chain) and _ZONE_CHAIN.fullmatch(rule.target)
        return found[1] if found and found[1] != "allow-host-ipv6" else ""  # a policy, named like a zone in iptables

    def _follow(self, rule: Rule, depth: int) -> list[Rule | None]:
        if rule.action in ("accept", "drop", "reject", "translate"):
            return [rule]
        if rule.action == "return" or rule.target not in self._table.chains or depth >= _DEEPEST_JUMP:
            return [None]
        if rule.target not in self._known:
            self._known[rule.target] = self.ends(self._table.chains[rule.target], depth + 1)
        return self._known[rule.target]
