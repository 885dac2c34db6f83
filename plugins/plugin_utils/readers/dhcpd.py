"""ISC dhcpd.conf."""

from __future__ import annotations

import re

from .addresses import is_address, parse_network
from .blocks import Statement, read_blocks, walk
from .dhcp import Dhcp, Reservation, parse_mac
from .look_alikes import look_alikes
from .source import Line, Problem, byte_order_mark

_STARTS = ("hardware", "fixed-address", "option", "range", "next-server", "filename")
_OF_A_HOST = ("fixed-address", "hardware ethernet", "option host-name", "use-host-decl-names")
_EXPRESSIONS = ("if", "elsif", "else", "match", "set", "log", "switch", "spawn")  # these may hold the word option


def looks_like_dhcpd(text: str) -> bool:
    return bool(re.search(r"(?mi)^[^\w\n]*(?:subnet\s+\S+\s+netmask\b|host\s+\S+\s*\{)", text))


def read_dhcpd(text: str, file: str) -> Dhcp:
    statements, problems = read_blocks(text.removeprefix("\ufeff").lower(), file, "dhcpd")
    dhcp = Dhcp("dhcpd", file, problems=problems)
    problems += byte_order_mark(text, file, "dhcpd") + look_alikes(text, file, "dhcpd")
    problems += [
        Problem(file, each.line, "a semicolon is missing", "Add it.") for each in walk(statements) if _runs_on(each)
    ]
    _read_scope(dhcp, statements, {})
    labels = set()
    for host in dhcp.reservations:
        if host.label in labels:
            reason = f"a second host is called {host.label}"
            problems.append(Problem(file, host.place.line or 0, reason, "Rename it.", fatal=False, partial=False))
        labels.add(host.label)
    return dhcp


def _runs_on(statement: Statement) -> bool:
    is_suspect = statement.last_line > statement.line or statement.name in ("hardware", "fixed-address")
    is_expression = statement.name in _EXPRESSIONS or statement.words[1:2] == ["="]
    return is_suspect and not is_expression and not set(statement.words[1:]).isdisjoint(_STARTS)


def _settings(statements: list[Statement]) -> dict[str, list[str]]:
    found = {}
    for words in (each.words for each in statements if not each.is_block):
        key = 2 if words[0] in ("option", "hardware") else 1
        found[" ".join(words[:key])] = [part for word in words[key:] for part in word.split()]
    return found


def _read_scope(dhcp: Dhcp, statements: list[Statement], outer: dict[str, list[str]]) -> None:
    own = _settings(statements)
    inherited = outer | {key: own[key] for key in _OF_A_HOST if key in own}
    dhcp.nameservers += filter(is_address, own.get("option domain-name-servers", []))
    dhcp.search += own.get("option domain-search", own.get("option domain-name", []))
    for statement in statements:
        words = statement.words
        if statement.name == "include":
            reason = "included files are not read"
            dhcp.problems.append(Problem(dhcp.file, statement.line, reason, "Give them too.", fatal=False))
        elif statement.name == "range" and (ends := [word for word in words if is_address(word)]):
            dhcp.ranges.append([ends[0], ends[-1]])
        elif statement.name == "host" and len(words) == 2:
            _read_host(dhcp, statement, inherited | _settings(statement.body))
        elif statement.name == "host" and statement.is_block:
            reason = "a host needs a name of one word"
            dhcp.problems.append(Problem(dhcp.file, statement.line, reason, "Write host NAME { ... }"))
        else:
            if statement.name == "subnet":
                _read_subnet(dhcp, statement)
            _read_scope(dhcp, statement.body, inherited)


def _read_subnet(dhcp: Dhcp, statement: Statement) -> None:
    network = parse_network("/".join(statement.words[1::2])) if len(statement.words) == 4 else None
    if network is None or network.ip != network.network:
        reason = "the subnet and its netmask do not make a network"
        dhcp.problems.append(Problem(dhcp.file, statement.line, reason, "Write the network's first address."))
    else:
        dhcp.subnets.append(str(network.cidr))


def _read_host(dhcp: Dhcp, statement: Statement, settings: dict[str, list[str]]) -> None:
    def first(key: str) -> str:
        return "".join(settings.get(key, [])[:1])

    label, address, mac = statement.words[1], first("fixed-address"), first("hardware ethernet")
    if mac and ("-" in mac or not parse_mac(mac)):
        reason = f"host {label} has no valid MAC address"
        dhcp.problems.append(Problem(dhcp.file, statement.line, reason, "Write six pairs of digits with colons."))
    hostname = first("option host-name") or (label if first("use-host-decl-names") in ("on", "true") else "")
    place = Line(f"host {label} {address}".strip(), dhcp.file, statement.line)
    dhcp.reservations.append(Reservation(label, parse_mac(mac), address, hostname, place))
