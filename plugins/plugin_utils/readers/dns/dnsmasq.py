"""Reads dnsmasq's configuration: its records and its access rules.

Sample input::

    listen-address=192.0.2.5
    address=/apps.ocp4.example.com/192.0.2.6
    host-record=api.ocp4.example.com,192.0.2.6
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from ...decoding import BOM
from ...knowledge.dnsmasq import OPTIONS, WITH_VALUE, WITHOUT_VALUE
from ...knowledge.spelling import did_you_mean
from ..addresses import is_address, parse_address
from ..boot.dhcp import Dhcp
from ..boot.dnsmasq_dhcp import DhcpOptions, InvalidOption, is_dhcp_option
from ..file_kinds import A_BACKUP, why_unrelated
from ..host.hosts_file import read_hosts_file
from ..includes import Include, Includes
from ..look_alikes import REMOVE_BOM, character_problems
from ..source import Line, Problem
from ..text import split_lines
from .access import Clause, Element, NameServerConfig, Setting
from .records import DnsData, Record, is_under
from .zone_origin import reverse_name

_INCLUDES = ("conf-file", "conf-dir", "addn-hosts", "hostsdir", "dhcp-hostsfile", "dhcp-hostsdir")
_ACCESS = (
    *("port", "interface", "except-interface", "listen-address", "auth-server"),
    *("local-service", "bind-interfaces", "bind-dynamic"),
)
_TYPICAL = (
    *("address", "host-record", "cname", "ptr-record", "srv-host", "local", "server", "domain", r"dhcp-[\w-]+"),
    *("interface", "except-interface", "listen-address", "tftp-root", "pxe-service", *_INCLUDES),
)
_NUMBERS = ("port", "cache-size", "dns-forward-max", "edns-packet-max", "local-ttl", "neg-ttl", "max-ttl")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*)"')
_BEFORE_COMMENT = re.compile(rf'(?:{_QUOTED.pattern}|[^"#]|(?<=[^\s"])#)*')
_QUOTED_COMMA = "\0"


class Dnsmasq(NamedTuple):
    records: DnsData
    dhcp: Dhcp
    access: NameServerConfig
    read_once: list[str]  # the files that it reads only when it starts


def looks_like_dnsmasq(text: str) -> bool:
    return bool(re.search(rf"(?mi)^[^\w\n]*(?:{'|'.join(_TYPICAL)})[^\S\n]*=", text))


def reads_etc_hosts(texts: Iterable[str]) -> bool:
    return not any(re.search(r"(?m)^[^\S\n]*no-hosts", text) for text in texts)


def read_dnsmasq(
    files: dict[str, str], include: Include, arguments: Iterable[Line] = (), *, is_copy: bool = True
) -> Dnsmasq:
    """A file may also have the format of /etc/hosts. `arguments` are options from the command line, without dashes.

    A folder in which nothing is found is empty, unless the files are a copy.
    """
    reader = _Reader(next(iter(files)), include, is_copy)
    for argument in arguments:
        reader.line(argument, 0)
    for file, text in files.items():
        is_hosts = read_hosts_file(text) and not looks_like_dnsmasq(text)
        reader.read(file, text, "addn-hosts" if is_hosts else "conf-file", 0)
    return reader.finish()


def _name(text: str) -> str:
    return text.strip().lower().strip(".")


class _Reader:
    def __init__(self, file: str, include: Include, is_copy: bool) -> None:
        self._is_copy = is_copy
        self._data, self._dhcp = DnsData("dnsmasq", file), DhcpOptions(file)
        self._access = Clause("", Line("", file))
        self._includes = Includes(include, self._data.problems)
        self._ptr_names: set[str] = set()
        self._domain, self._expands = "", False
        self._hosts: list[tuple[list[str], str, Line]] = []
        self._seen: set[str] = set()
        self._aliases: set[str] = set()
        self._auth_zones: dict[str, Line] = {}
        self._read_once: list[str] = []

    def _problem(self, location: Line, reason: str, fix: str, **details: bool) -> None:
        self._data.problems.append(Problem.at(location, reason, fix, **details))

    def read(self, file: str, text: str, kind: str, depth: int) -> None:
        if file in self._seen:
            return
        self._seen.add(file)
        self._read_once += [file] if kind.startswith("conf-") else []
        if kind in ("addn-hosts", "hostsdir"):
            self._hosts += [(list(e.names), e.address, Line(str(e), file, e.line)) for e in read_hosts_file(text)]
            if text.startswith(BOM) and not text.startswith(f"{BOM}#"):
                reason = "the file starts with a byte order mark, so dnsmasq skips its first line"
                self._problem(Line("", file, 1), reason, REMOVE_BOM, fatal=False, partial=False)
            return
        self._data.problems += character_problems(text, file, "dnsmasq")
        for number, line in enumerate(split_lines(text), 1):
            kept = before[0] if (before := _BEFORE_COMMENT.match(line)) else ""
            if line[len(kept) :].startswith('"'):
                self._problem(Line("", file, number), "a quote is never closed", "Close the quote.")
            elif kept.strip():
                self.line(Line(kept.strip(), file, number), depth, is_host=kind.startswith("dhcp-hosts"))

    def line(self, location: Line, depth: int, *, is_host: bool = False) -> None:
        option, sign, value = (f"dhcp-host={location.text}" if is_host else location.text).partition("=")
        option, value = option.strip(), _QUOTED.sub(lambda found: found[1].replace(",", _QUOTED_COMMA), value.strip())
        parts = [part.strip().replace(_QUOTED_COMMA, ",") for part in value.split(",")]
        is_dhcp = is_dhcp_option(option) and option not in _INCLUDES
        try:
            if option not in OPTIONS:
                self._unknown(option, location)
            elif option in (WITHOUT_VALUE if sign else WITH_VALUE):
                fix = "Write the option alone." if sign else "Write OPTION=VALUE."
                raise InvalidOption(f"{option} takes {'no' if sign else 'a'} value, so dnsmasq stops", fix)
            elif is_dhcp:
                self._dhcp.read(option, parts, location)
            else:
                self._option(option, parts, location, depth)
        except InvalidOption as error:
            reason, fix = error.args
            reason = reason.replace("dnsmasq stops", "dnsmasq skips the line") if is_host else reason
            problem = Problem.at(location, reason, fix, fatal=not is_host)
            (self._dhcp.dhcp if is_dhcp else self._data).problems.append(problem)

    def _unknown(self, option: str, location: Line) -> None:
        word = option.lstrip("-").partition(" ")[0]
        meant = word if word in OPTIONS else did_you_mean(word, OPTIONS)
        if meant or not re.fullmatch(r"[a-z0-9][a-z0-9-]*", option):
            form = meant + "=VALUE" * (meant in WITH_VALUE) if meant else "OPTION=VALUE, or start the line with #"
            raise InvalidOption("this line is not a dnsmasq option", f"Write {form}.")
        reason = "dnsmasq refuses this option, unless a very new release added it"
        self._problem(location, reason, "Run dnsmasq --test.", fatal=False, partial=False)

    def _include(self, option: str, parts: list[str], location: Line, depth: int) -> None:
        found = self._includes.follow(parts[0], location, depth)
        wanted = tuple(part[1:] for part in parts[1:] if part.startswith("*")) or ("",)
        for file, text in (found or {}).items():
            is_skipped = option.endswith("dir") and re.search(r"(?:^|/)(?:\.[^/]*|#[^/]*#)$", file)
            if file.endswith(wanted) and not file.endswith(("~", *filter(None, parts[1:]))) and not is_skipped:
                self.read(file, text, option, depth + 1)
                if option == "conf-dir" and not self._is_copy and why_unrelated(file, "") == A_BACKUP:
                    reason = "dnsmasq loads this backup together with the current files"
                    self._problem(Line("", file), reason, "Move it out of the folder.", fatal=False, partial=False)
        if found == {} and not option.endswith("dir"):
            self._problem(location, f"{parts[0]} was not found", "Provide it too (shiftready_dns_files).", fatal=False)
        if not found and (option == "conf-file" or (option == "conf-dir" and self._is_copy)):
            self._access.unread.append(location)

    def _option(self, option: str, parts: list[str], location: Line, depth: int) -> None:
        value = ",".join(parts)
        number = value if option in _NUMBERS else "".join(parts[2:5]) if option == "srv-host" else ""
        if number and not number.isdecimal():
            raise InvalidOption(f"{option} has text where dnsmasq expects a number", "Write a number.")
        if option in _INCLUDES:
            self._include(option, parts, location, depth)
        elif option in _ACCESS:
            if option == "listen-address" and not all(map(is_address, parts)):
                raise InvalidOption("listen-address takes IP addresses", "Write addresses, with commas between them.")
            self._access.settings.append(Setting(option, [Element(part) for part in parts if part], location))
        elif option in ("address", "local", "server"):
            self._domains(option, value, location)
        elif option == "host-record":
            names = [_name(part) for part in parts if part and not is_address(part) and not part.isdecimal()]
            if not names or not any(map(is_address, parts)):
                self._problem(location, "host-record needs a name and a valid address", "Write NAME,ADDRESS.")
            for address in filter(is_address, parts) if names else ():
                self._add_host(names, address, location)
        elif option == "cname":
            *aliases, target = [_name(part) for part in parts if not part.isdecimal()] or [""]
            if not aliases or self._aliases.intersection(aliases):
                raise InvalidOption("cname needs a new alias and its target", "Write ALIAS,TARGET, once per alias.")
            self._aliases.update(aliases)
            self._data.records += [Record(name, "CNAME", target, location, name.startswith("*.")) for name in aliases]
        elif option == "auth-zone":
            self._auth_zones[_name(parts[0])] = location
        elif option in ("interface-name", "dynamic-host", "synth-domain"):  # the files do not contain their addresses
            self._data.delegated.append(_name(parts[0]))
        elif option == "ptr-record" and len(parts) > 1:
            self._data.records.append(Record(_name(parts[0]), "PTR", _name(parts[1]), location))
            self._ptr_names.add(_name(parts[0]))
        elif option == "srv-host" and len(parts) > 1:
            self._data.records.append(Record(_name(parts[0]), "SRV", f"{[*parts, '1'][2]} {_name(parts[1])}", location))
        elif option == "domain":
            self._domain = self._domain or _name(parts[0])
            self._data.zones += [_name(parts[0])] if parts[-1] == "local" else []
        elif option == "expand-hosts":
            self._expands = True

    def _domains(self, option: str, value: str, location: Line) -> None:
        *domains, target = value.removeprefix("/").split("/")
        has_domain = value.startswith("/") and domains
        if option == "address" and not (has_domain and (target in ("", "#") or is_address(target))):
            self._problem(location, "address needs a domain and a valid address", "Write address=/DOMAIN/ADDRESS.")
            return
        server = re.split(r"[#@]", target)[0]
        if option == "local" and not domains and not is_address(server):
            raise InvalidOption("local needs a domain between slashes", "Write local=/DOMAIN/.")
        if option != "address" and re.search(r"[ ,]|^[\d.:]+$", server) and not is_address(server):
            fix = "Write one valid address on each line, with # before a port."
            raise InvalidOption(f"{option} has an address that is not valid", fix)
        for domain in ("" if domain == "#" else _name(domain) for domain in domains if domain):
            if option == "address" and (address := parse_address(target)):
                kind = "A" if address.version == 4 else "AAAA"
                self._data.records.append(Record(domain, kind, target, location, subtree=True))
            else:
                (self._data.delegated if target and option != "address" else self._data.zones).append(domain)

    def _add_host(self, names: list[str], address: str, location: Line, *, on_lease: bool = False) -> None:
        kind = "AAAA" if ":" in address else "A"
        self._data.records += [Record(name, kind, address, location, on_lease=on_lease) for name in names]
        pointer = reverse_name(address)
        if pointer not in self._ptr_names:  # the first name wins
            self._ptr_names.add(pointer)
            self._data.records.append(Record(pointer, "PTR", names[0], location, on_lease=on_lease))

    def _qualified(self, name: str) -> str:
        return name if "." in name or not self._domain else f"{name}.{self._domain}"

    def finish(self) -> Dnsmasq:
        dhcp = self._dhcp.finish()
        for names, address, location in self._hosts:
            self._add_host([self._qualified(name) if self._expands else name for name in names], address, location)
        named = {record.name for record in self._data.records}
        for lease in dhcp.reservations:
            if lease.hostname and lease.address and self._qualified(lease.hostname) not in named:
                self._add_host([self._qualified(lease.hostname)], lease.address, lease.location, on_lease=True)
        self._data.records = [
            replace(record, name=self._qualified(record.name)) if record.type == "SRV" else record
            for record in self._data.records
            # A wildcard alias works only in a zone for which dnsmasq is authoritative.
            if record.type != "CNAME" or not record.subtree or any(is_under(record.name, z) for z in self._auth_zones)
        ]
        dhcp.search = dhcp.search or ([self._domain] if self._domain and dhcp.reservations else [])
        served = (record.name for record in self._data.records if record.type != "PTR")
        domains = [*self._data.zones, *(name.partition(".")[2] for name in served if name.startswith("api."))]
        access = NameServerConfig("dnsmasq", self._data.file, self._access, domains=list(filter(None, domains)))
        if self._access.value("port") in ("", "53"):
            access.offered_to = self._dhcp.ranges_using_own_dns(is_complete=not self._access.unread)
        is_complete = not self._access.unread and "dnsmasq.d/" not in self._data.file
        if self._auth_zones and is_complete and not self._access.get("auth-server"):
            reason = 'auth-zone has no auth-server, so dnsmasq stops ("--auth-server required")'
            fix = "Add auth-server=NAME, with the server's own name, or write local=/DOMAIN/ instead."
            self._problem(next(iter(self._auth_zones.values())), reason, fix, partial=False)
        return Dnsmasq(self._data, dhcp, access, self._read_once)
