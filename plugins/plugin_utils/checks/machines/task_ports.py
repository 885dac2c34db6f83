"""The ports and targets that a task lists, on a host of either generation. A range is judged whole, in one finding."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ...model.connectivity import Attempt, connect_key
from ...model.derived import grouped
from ...model.firewall import input_blocks
from ...model.host import Host, listeners_in
from ...model.requirements import Port, PortRange, Target
from ...model.sites import AnySite
from ...readers.addresses import is_loopback
from ...readers.host.listeners import Listener
from ...wording import listing
from ..api import SITE3, SITE4, Finding, Line, check, fail, passed, unknown, warn
from ..hosts import each_host
from ..wording import CONNECT_FAILURES, open_command

_MOST_LINES = 8


def _lines(host: Host, seen: Iterable[object]) -> list[Line]:
    texts = list(dict.fromkeys(map(str, seen)))
    if len(texts) > _MOST_LINES:
        texts[_MOST_LINES - 1 :] = [f"and {len(texts) - _MOST_LINES + 1} more"]
    return list(map(host.saw, texts))


def listener_lines(host: Host, ports: Port | PortRange, listeners: list[Listener]) -> list[Line]:
    return _lines(host, listeners or [f"no listener on {ports}"])


def _some(ports: PortRange, numbers: Iterable[int]) -> str:
    """As `port 80/tcp`, or `ports 81/tcp and 85-90/tcp of 80-90/tcp`."""
    parts = ports.parts(numbers)
    named = parts[0].named if len(parts) == 1 else f"ports {listing(parts)}"
    return named if parts == [ports] else f"{named} of {ports}"


def _some_are(ports: PortRange, numbers: Iterable[int]) -> str:
    named = _some(ports, numbers)
    return f"{named.capitalize()} {'are' if named.startswith('ports') else 'is'}"


def process_of(listener: Listener) -> str:
    return listener.process or "an unknown process"


def stop_fix(listener: Listener) -> str:
    program = listener.process or "it"
    return f"Stop and disable {program} (`systemctl status PID` names the unit), or move it to another port."


def in_use(host: Host, ports: PortRange, listeners: list[Listener]) -> Finding:
    taken = _some_are(ports, (each.port or 0 for each in listeners))
    return fail(
        f"{taken} in use by {listing(map(process_of, listeners))}.", stop_fix(listeners[0]), _lines(host, listeners)
    )


def free_findings(host: Host, ports: PortRange) -> Iterator[Finding]:
    if found := listeners_in(host, ports):
        yield in_use(host, ports, found)
    else:
        yield passed("The ports that the task lists are free.", listener_lines(host, ports, found))


def allowed_findings(host: Host, ports: PortRange, address: str, whose: str = "task's") -> Iterator[Finding]:
    """Whether the host's own rules let any client connect to the address."""
    blocks = input_blocks(host.facts, ports, address)
    blocks = [(numbers, block) for numbers, block in blocks if block.certain] or blocks
    if not blocks:
        yield passed(f"The host's own firewall allows the {whose} ports.", [host.saw(f"no rule blocks {ports.named}")])
        return
    named = _some(ports, (number for numbers, _ in blocks for number in numbers))
    seen = _lines(host, (f"{block.program}: {block.rule.text}" for _, block in blocks))
    if not blocks[0][1].certain:
        yield unknown(f"Whether the host's rules allow {named} depends on the client.", evidence=seen)
        return
    programs = dict.fromkeys(block.program for _, block in blocks)
    commands = "; and ".join(open_command(program, ports) for program in programs)
    fix = f"Open the {'port' if ports.is_single else 'range'}: {commands}"
    yield fail(f"The host's {listing(programs)} rules block {named}.", fix, seen)


@check(
    "ports.not_listening",
    SITE3,
    SITE4,
    each=each_host(),
    live=True,
    applies=lambda site: site.requirements.listening_ports,
    module="check_ports",
)
def not_listening(site: AnySite, host: Host) -> Iterator[Finding]:
    """A process listens on each port that a task lists."""
    for ports in site.requirements.listening_ports:
        seen = listener_lines(host, ports, found := listeners_in(host, ports))
        reachable = {listener.port for listener in found if not is_loopback(listener.address)}
        if silent := set(ports.numbers) - {listener.port for listener in found}:
            fix = "Start the service, and read its journal if it exits."
            yield fail(f"Nothing listens on {_some(ports, silent)}.", fix, seen)
        elif local := set(ports.numbers) - reachable:
            fix = "Bind the service to the host's address if other hosts need it."
            yield warn(f"{_some_are(ports, local)} open on loopback only, so other hosts cannot connect.", fix, seen)
        else:
            yield passed("A process listens on each port that the task lists.", seen)


def _target_finding(host: Host, wanted: Target, outcome: str, attempts: list[tuple[int, Attempt]]) -> Finding:
    """For the ports of a target that had the same outcome."""
    ports = listing(wanted.ports.parts(number for number, _ in attempts))
    name, addresses = f"{wanted.host}:{ports}", listing(each.address or "no address" for _, each in attempts)
    seen = [host.saw(f"to {name} ({addresses}): {outcome}")]
    if outcome == "open":
        return passed("The host can connect to the task's targets.", seen)
    if outcome == "metadata":
        return unknown(f"{name} is a cloud metadata address, which these checks never contact.")
    if not outcome:
        return unknown(f"{name} was not tested within the time limit.")
    if outcome == "unresolved":
        return fail(f"{wanted.host} does not resolve, so {name} cannot be reached.", "Add the DNS record.", seen)
    if outcome == "dropped" and wanted.ports.protocol == "udp":
        return unknown(f"{name} did not answer, which proves nothing for UDP.", evidence=seen)
    start = "Start the service there if it is down; else allow" if outcome == "refused" else "Allow"
    fix = f"{start} {ports} in the firewalls of both hosts and between them."
    return fail(f"Connections to {name} are {CONNECT_FAILURES[outcome]}.", fix, seen)


@check(
    "firewall.target",
    SITE3,
    SITE4,
    each=each_host(),
    live=True,
    applies=lambda site: site.requirements.targets,
    module="check_firewall",
)
def target(site: AnySite, host: Host) -> Iterator[Finding]:
    """The host can connect to the targets that a task lists."""
    for wanted in site.requirements.targets:
        keys = {n: connect_key(wanted.host, str(Port(n, wanted.ports.protocol))) for n in wanted.ports.numbers}
        attempts = {number: host.connectivity.attempt(key) or Attempt("") for number, key in keys.items()}
        for outcome, alike in grouped((each.outcome, (number, each)) for number, each in attempts.items()).items():
            yield _target_finding(host, wanted, outcome, alike)
