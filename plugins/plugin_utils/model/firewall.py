"""What a host's own firewall does to incoming connections, and the commands that allow them."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..knowledge.networks import LOCAL_BRIDGES
from ..readers.addresses import is_address, is_loopback, port_number
from ..readers.host.packet_filter import Block, Hook, Packet
from .facts import HostFacts
from .requirements import Port, PortRange

_NEW_DESTINATION = re.compile(r"\[(?P<six>[^\]]+)\](?::(?P<port6>\d+))?|(?P<four>[\d.]*)(?::(?P<port>\d*))?")
# In a zone these come before whatever --add-port allows.
_AHEAD_OF_PORTS = ("_deny", "_pre", "_direct")
_TESTS_THE_WAY_BACK = re.compile(r"-m rpfilter|\bfib saddr\b")


class Closed(NamedTuple):
    port: Port
    packet: Packet
    block: Block

    @property
    def is_diverted(self) -> bool:
        return self.block.rule.action == "translate"

    @property
    def is_deliberate(self) -> bool:
        """The rule was written against these clients, so only its author can decide to remove it."""
        block = self.block
        if block.table.chains[block.start].hook == "forward" or self.is_diverted:
            return True
        if block.program == "firewalld":
            return block.rule.chain.endswith(_AHEAD_OF_PORTS)
        return block.matches_source


def arriving(facts: HostFacts, port: Port, sources: Sequence[str], address: str) -> list[Packet]:
    """A packet for each kind of client that the rules tell apart. Through NAT the address is not the host's."""
    version = 6 if ":" in address + "".join(sources[:1]) else 4
    destination = address if facts.holds(address) else ""
    tables = facts.filter_tables(version)
    rules = (rule for table in tables for chain in table.chains.values() for rule in chain.rules)
    about_sources = list({match: None for rule in rules for match in rule.matches if match.field == "source"})
    kinds: dict[object, Packet] = {}
    for source in sources or [""]:
        device = (source and facts.device_towards(source)) or facts.device_of(destination)
        packet = Packet(port.protocol, port.number, source, destination, device, family=version)
        kinds.setdefault((device, *(match.evaluate(packet) for match in about_sources)), packet)
    return list(kinds.values())


def closed(facts: HostFacts, packets: Iterable[Packet]) -> list[Closed]:
    """The rules that may stop any of the packets, the certain ones first."""
    found = [Closed(Port(each.port, each.protocol), each, block) for each in packets for block in _blocks(facts, each)]
    return sorted(found, key=lambda each: not each.block.certain)


def input_blocks(facts: HostFacts, ports: PortRange, address: str) -> list[tuple[range, Block]]:
    """The ports that a rule for input may close to a client, each stretch with its most certain rule.

    The rules treat all ports between two edges alike, so one packet stands for them.
    """
    packet = Packet(ports.protocol, ports.first, "", address, facts.device_of(address))
    edges = {edge for table in facts.filter_tables(packet.version) for edge in table.port_edges()}
    starts = sorted({ports.first, *(edge for edge in edges if edge in ports.numbers)})
    return [
        (range(start, end), blocks[0])
        for start, end in zip(starts, [*starts[1:], ports.last + 1])
        if (blocks := facts.blocks("input", packet._replace(port=start)))
    ]


def translations(facts: HostFacts, packet: Packet, hook: Hook = "prerouting") -> list[Block]:
    return [block for table in facts.filter_tables(packet.version) for block in table.translations(packet, hook)]


def _before_routing(facts: HostFacts, packet: Packet) -> Iterator[Block]:
    for block in facts.blocks("ingress", packet):
        devices = block.table.chains[block.start].devices
        if packet.device in devices:
            yield block
        elif not packet.device or not set(devices) <= {each.device for each in facts.global_addresses}:
            yield block._replace(certain=False)  # a device with no address may be a port of the bridge or bond
        elif not devices and block.certain:
            yield block._replace(certain=False)  # whether the packet crosses a bridge is not known
    for block in facts.blocks("prerouting", packet):
        # Container engines guard their own addresses here, and firewalld tests for forged sources.
        if block.certain or (packet.destination and not _TESTS_THE_WAY_BACK.search(block.rule.text)):
            yield block


def _blocks(facts: HostFacts, packet: Packet) -> list[Block]:
    early = list(_before_routing(facts, packet))
    moves = translations(facts, packet)
    ways = [_after_translation(facts, packet, move) for move in moves]
    if not any(move.certain for move in moves):
        ways.append(facts.blocks("input", packet))
    is_certain = all(any(block.certain for block in way) for way in ways)
    return early + [block._replace(certain=block.certain and is_certain) for way in ways for block in way]


def _after_translation(facts: HostFacts, packet: Packet, move: Block) -> list[Block]:
    """As for the published port of a container, which never meets the rules for input."""
    found = _NEW_DESTINATION.fullmatch(move.rule.target)
    address = found and (found["six"] or found["four"] or packet.destination)
    if not found or not is_address(address or "") or is_loopback(address or ""):
        return [move._replace(certain=False)]
    port = port_number(found["port6"] or found["port"] or "") or packet.port
    moved = packet._replace(destination=str(address), port=port, is_translated=True)
    if facts.holds(moved.destination):
        blocks = facts.blocks("input", moved)
        stopped = [block._replace(certain=block.certain and port == packet.port) for block in blocks]
        return _diversion(facts, packet, moved, move) + stopped
    moved = moved._replace(exit=facts.device_towards(moved.destination))
    return _diversion(facts, packet, moved, move) + facts.blocks("forward", moved)


def _programs_hearing(facts: HostFacts, packet: Packet) -> set[str]:
    on_port = (s for s in facts.sockets if (s.listener.port, s.listener.protocol) == (packet.port, packet.protocol))
    return {each.listener.process for each in on_port if each.accepts(packet.destination, packet.device)}


def _diversion(facts: HostFacts, packet: Packet, moved: Packet, move: Block) -> list[Block]:
    """The rule, if it sends clients to a closed port, or away from the program that local connections reach."""
    if (moved.destination, moved.port) == (packet.destination, packet.port) or moved.exit.startswith(LOCAL_BRIDGES):
        return []
    meant = _programs_hearing(facts, packet)
    if facts.holds(moved.destination):
        if not (reached := _programs_hearing(facts, moved)):
            return [move._replace(certain=True)]
        if meant & reached:
            return []
    own = translations(facts, packet._replace(source=packet.destination, device="lo"), "output")
    is_own_way = any(each.rule.target == move.rule.target for each in own)
    return [move._replace(certain=False)] if meant and not is_own_way else []


def opening_commands(found: Iterable[Closed]) -> list[str]:
    """For the ports that are certainly closed, and not on purpose. Only those of firewalld outlast a reboot."""
    by_chain: dict[object, tuple[Block, dict[Port, None]]] = {}
    for each in found:
        if (block := each.block).certain and not each.is_deliberate:
            chain = block.zone if block.program == "firewalld" else (block.table, block.start)
            by_chain.setdefault(chain, (block, {}))[1][each.port] = None
    return [command for block, ports in by_chain.values() for command in _commands(block, sorted(ports))]


def _commands(block: Block, ports: list[Port]) -> Iterator[str]:
    table = block.table
    if block.program == "firewalld":
        options = [f"--zone={block.zone}"] * bool(block.zone) + [f"--add-port={port}" for port in ports]
        yield from (shlex.join(["firewall-cmd", *when, *options]) for when in ([], ["--permanent"]))
        return
    for protocol in sorted({port.protocol for port in ports}):
        numbers = [str(port.number) for port in ports if port.protocol == protocol]
        if block.program == "nftables":
            rule = f"{protocol} dport {{ {', '.join(numbers)} }} accept"
            yield shlex.join(["nft", "insert", "rule", table.family, table.name, block.start, rule])
            continue
        chosen = ["-t", table.name] if table.name != "filter" else []
        for start in range(0, len(numbers), 15):  # as many as multiport takes
            match = ["-p", protocol, "-m", "multiport", "--dports", ",".join(numbers[start : start + 15])]
            yield shlex.join([table.command or block.program, *chosen, "-I", block.start, *match, "-j", "ACCEPT"])
