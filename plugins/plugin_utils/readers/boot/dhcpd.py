"""Reads ISC dhcpd.conf.

Sample input::

    subnet 192.0.2.0 netmask 255.255.255.0 {
        host master0 { hardware ethernet 52:54:00:00:00:21; fixed-address 192.0.2.21; }
    }
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from ..addresses import is_address, parse_network
from ..blocks import Statement, read_blocks, walk
from ..includes import Include, Includes
from ..source import Line, Problem
from .dhcp import BOOTING, FILE, MASK, NAME_SERVER, ROUTER, TIME_SERVER, BootFile, Dhcp, Option, Reservation, parse_mac

_STARTS = ("hardware", "fixed-address", "option", "range", "next-server", "filename")
_NAMES_A_FILE = ("filename", "option bootfile-name")
_INHERITED = ("fixed-address", "hardware ethernet", "option host-name", "use-host-decl-names", "boot-unknown-clients")
_EXPRESSIONS = ("if", "elsif", "else", "match", "set", "log", "switch", "spawn")  # these may contain the word option
_PERMITS = ("allow", "deny", "ignore")
_KEY_FILE = re.compile(r"(?i)(?:^|[/._-])(?:keys?|tsig|secrets?)(?:[/._-]|$)")
_OPTIONS = {"subnet-mask": MASK, "routers": ROUTER, "domain-name-servers": NAME_SERVER, "bootfile-name": FILE}
_OPTIONS["ntp-servers"] = TIME_SERVER
_SETS_AN_OPTION = ("option", "supersede", "default", "append", "prepend")

Settings = dict[str, list[str]]


def looks_like_dhcpd(text: str) -> bool:
    return bool(re.search(r"(?mi)^[^\w\n#]*(?:subnet\s+\S+\s+netmask\b|host\s+\S+\s*\{)", text))


def read_dhcpd(text: str, file: str, include: Include = lambda pattern: {}) -> Dhcp:
    dhcp = Dhcp("dhcpd", file)
    statements = _statements(dhcp, text, file, Includes(include, dhcp.problems), 0)
    for each in walk(statements):
        if _lacks_semicolon(each):
            dhcp.problems.append(each.problem("a semicolon is missing", "Add it."))
        if each.words and not re.fullmatch(r"[\w.-]+", each.name):
            dhcp.problems.append(each.problem("this line is not a dhcpd statement", "Delete it, or start it with #."))
    if not any(each.partial for each in dhcp.problems):
        dhcp.problems += _undeclared_classes(statements)
    _read_scope(dhcp, statements, {})
    dhcp.options, dhcp.has_read_options = list(_options(statements, Option("", [], Line("")))), True
    dhcp.shares_networks = any(each.name == "shared-network" for each in walk(statements))
    # A class or a condition at the top uses the server that a subnet names, if they all name the same.
    servers = _tftp_servers(list(walk(statements))) or [""]
    dhcp.boot_files = list(_boot_files(statements, servers[: len(servers) == 1], []))
    labels = set()
    for host in dhcp.reservations:
        if host.label in labels:
            reason = f"a second host is called {host.label}"
            dhcp.problems.append(Problem.at(host.location, reason, "Rename it.", fatal=False, partial=False))
        labels.add(host.label)
    return dhcp


def _statements(dhcp: Dhcp, text: str, file: str, includes: Includes, depth: int) -> list[Statement]:
    """In lower case except for file names, with includes expanded."""
    statements, problems = read_blocks(text, file, "dhcpd")
    dhcp.problems += problems

    def expanded(own: list[Statement]) -> Iterator[Statement]:
        for each in own:
            path, each.words = "".join(each.words[-1:]), [word.lower() for word in each.words]
            if " ".join(each.words[:-1]) in _NAMES_A_FILE:
                each.words[-1] = path
            if each.name != "include":
                each.body = list(expanded(each.body))
                yield each
            elif not _KEY_FILE.search(path):  # keys are secret, and no check needs them
                found = includes.follow(path, each.location(), depth)
                if found == {}:
                    fix = "Provide it too (shiftready_boot_files)."
                    dhcp.problems.append(each.problem(f"the included {path} was not found", fix, fatal=False))
                for name, inner in (found or {}).items():
                    yield from _statements(dhcp, inner, name, includes, depth + 1)

    return list(expanded(statements))


def _lacks_semicolon(statement: Statement) -> bool:
    is_suspect = statement.last_line > statement.line or statement.name in ("hardware", "fixed-address")
    is_expression = statement.name in _EXPRESSIONS or "=" in statement.words[1:3]
    return is_suspect and not is_expression and not set(statement.words[1:]).isdisjoint(_STARTS)


def _undeclared_classes(statements: list[Statement]) -> Iterator[Problem]:
    """Not fatal, since a file that was not given may declare the class and then include this one."""
    declared = {each.words[-1] for each in walk(statements) if each.name == "class"}
    for each in walk(statements):
        if each.name in _PERMITS and each.words[1:3] == ["members", "of"] and each.words[-1] not in declared:
            reason = "this file does not declare the pool's class, and dhcpd refuses an unknown class"
            yield each.problem(reason, "Declare the class above the pool.", fatal=False, partial=False)


def _settings(statements: list[Statement]) -> Settings:
    found = {}
    for words in (each.words for each in statements if not each.is_block):
        key = 2 if words[0] in ("option", "hardware") else 1
        found[" ".join(words[:key])] = [part for word in words[key:] for part in word.split()]
    return found


def _allows_unknown_clients(scope: list[Statement], is_pool: bool) -> bool | None:
    """None if the scope does not say. In a pool, allowing some clients denies the rest."""
    permits = [(each.name, "-".join(each.words[1:3])) for each in scope if each.name in _PERMITS]
    if any(verb != "allow" and who in ("unknown-clients", "all-clients") for verb, who in permits):
        return False
    allowed = {who for verb, who in permits if verb == "allow"}
    return False if is_pool and allowed == {"known-clients"} else True if "unknown-clients" in allowed else None


def _read_scope(dhcp: Dhcp, statements: list[Statement], outer: Settings, *, is_pool: bool = False) -> None:
    own = _settings(statements)
    inherited = outer | {key: own[key] for key in _INHERITED if key in own}
    if (allows := _allows_unknown_clients(statements, is_pool)) is not None and not (allows and is_pool):
        inherited["boot-unknown-clients"] = [str(allows).lower()]  # outside a pool, the two are one setting
    is_closed = inherited.get("boot-unknown-clients") in (["false"], ["off"])
    dhcp.nameservers += filter(is_address, own.get("option domain-name-servers", []))
    dhcp.search += own.get("option domain-search", own.get("option domain-name", []))
    dhcp.sets_path_prefix |= any(re.search(r"path-?prefix", key) and own[key][:1] != ["code"] for key in own)
    dhcp.sets_config_file |= any(re.search(r"config-?file", key) and own[key][:1] != ["code"] for key in own)
    for statement in statements:
        words = statement.words
        if statement.name == "range" and (ends := [word for word in words if is_address(word)]):
            (dhcp.closed_ranges if is_closed else dhcp.ranges).append([ends[0], ends[-1]])
        elif statement.name == "host" and len(words) == 2:
            _read_host(dhcp, statement, inherited | _settings(statement.body))
        elif statement.name == "host" and statement.is_block:
            dhcp.problems.append(statement.problem("a host needs a name of one word", "Write host NAME { ... }"))
        elif statement.is_block:
            if statement.name == "subnet":
                _read_subnet(dhcp, statement)
            _read_scope(dhcp, statement.body, inherited, is_pool=statement.name == "pool")


def _options(statements: list[Statement], scope: Option) -> Iterator[Option]:
    for each in statements:
        name, second, *rest = [*each.words, "", ""]
        if each.is_block:
            if inner := _narrowed(scope, each):
                yield from _options(each.body, inner)
        elif name in _SETS_AN_OPTION and second in _OPTIONS and rest[0] != "code":
            values = [part for word in rest for part in word.split()]
            text = " ".join([name, second, *filter(is_address, values)])
            yield replace(scope, kind=_OPTIONS[second], values=values, location=each.location(text))
        elif name == "filename":
            yield replace(scope, kind=FILE, values=[second], location=each.location(name))
        elif name in _PERMITS and second == "booting":
            yield replace(scope, kind=BOOTING, values=["*"] if name == "allow" else [], location=each.location())


def _narrowed(scope: Option, block: Statement) -> Option | None:
    """None for a scope without a MAC address or a subnet."""
    if block.name not in ("host", "group", "subnet", "shared-network"):
        return replace(scope, is_conditional=True)
    inside = [each.words for each in walk([block])]
    networks = (parse_network("/".join(words[1::2])) for words in inside if words[:1] == ["subnet"])
    if subnets := [str(each.cidr) for each in networks if each is not None]:
        return replace(scope, macs=[], subnets=subnets, depth=scope.depth + 1)
    macs = [mac for words in inside if words[:1] == ["hardware"] and (mac := parse_mac(words[-1]))]
    return replace(scope, macs=macs, subnets=[], depth=scope.depth + 1) if macs else None


def _boot_files(statements: list[Statement], servers: list[str], named: list[Statement]) -> Iterator[BootFile]:
    """A file's name and its server may be set in different scopes. The lists are what the outer scopes set."""
    own = [each for each in statements if " ".join(each.words[:-1]) in _NAMES_A_FILE]
    own_servers = _tftp_servers(statements)[:1]
    for each in own or (named if own_servers else []):
        if name := each.words[-1]:
            location = each.location(f"boot file {name}")
            yield from (BootFile(name, server, location) for server in own_servers or servers)
    for each in (each for each in statements if each.is_block):
        yield from _boot_files(each.body, own_servers or servers, own or named)


def _tftp_servers(statements: list[Statement]) -> list[str]:
    keys = ("next-server", "option tftp-server-name")
    servers = (each.words[-1] for key in keys for each in statements if " ".join(each.words[:-1]) == key)
    return list(dict.fromkeys(servers))


def _read_subnet(dhcp: Dhcp, statement: Statement) -> None:
    network = parse_network("/".join(statement.words[1::2])) if len(statement.words) == 4 else None
    if network is None or network.ip != network.network:
        reason = "the subnet and its netmask do not make a network"
        dhcp.problems.append(statement.problem(reason, "Write the network's first address."))
    else:
        dhcp.subnets.append(str(network.cidr))


def _read_host(dhcp: Dhcp, statement: Statement, settings: Settings) -> None:
    def first(key: str) -> str:
        return "".join(settings.get(key, [])[:1])

    label, address, mac = statement.words[1], first("fixed-address"), first("hardware ethernet")
    if mac and ("-" in mac or not parse_mac(mac)):
        reason = f"host {label} has no valid MAC address"
        dhcp.problems.append(statement.problem(reason, "Write six pairs of digits with colons."))
    hostname = first("option host-name") or (label if first("use-host-decl-names") in ("on", "true") else "")
    location = statement.location(f"host {label} {address}".strip())
    dhcp.reservations.append(Reservation(label, parse_mac(mac), address, hostname, location))
