"""dnsmasq's configuration: the records that it serves and the addresses that it hands out."""

from __future__ import annotations

import re
from dataclasses import replace

from ..knowledge.spelling import did_you_mean
from .addresses import is_address, parse_address
from .dhcp import Dhcp, Reservation, parse_mac
from .dns_data import DnsData, Record
from .hosts_file import read_hosts_file
from .includes import Include, Includes
from .look_alikes import look_alikes
from .source import Line, Problem, byte_order_mark
from .text import split_lines
from .zone_origin import reverse_name

_INCLUDES = ("conf-file", "conf-dir", "addn-hosts", "hostsdir", "dhcp-hostsfile")
_OPTIONS = (
    *("address", "host-record", "cname", "ptr-record", "srv-host", "local", "server", "domain", "expand-hosts"),
    *("dhcp-host", "dhcp-range", "dhcp-option", "addn-hosts"),
)
_NEAR_BUT_REAL = ("dhcp-boot", "dhcp-hostsdir", "dhcp-optsdir", "naptr-record")
_NOT_A_NAME = re.compile(r"(?:set|tag|id|net):.*|infinite|ignore|\d+[smhdw]?|.*[:*].*")


def looks_like_dnsmasq(text: str) -> bool:
    return bool(re.search(rf"(?mi)^[^\w\n]*(?:{'|'.join(_OPTIONS + _INCLUDES)}|interface|listen-address)\s*=", text))


def read_dnsmasq(files: dict[str, str], include: Include) -> tuple[DnsData, Dhcp]:
    """A file may also be in the form of /etc/hosts."""
    reader = _Reader(next(iter(files)), include)
    for file, text in files.items():
        reader.read(file, text, "conf-file" if looks_like_dnsmasq(text) else "addn-hosts", ())
    return reader.finish()


def _name(text: str) -> str:
    return text.strip().lower().strip(".")


class _Reader:
    def __init__(self, file: str, include: Include) -> None:
        self._data, self._dhcp = DnsData("dnsmasq", file), Dhcp("dnsmasq", file)
        self._includes = Includes(include, self._data.problems)
        self._pointers: set[str] = set()
        self._domain, self._expands = "", False
        self._hosts: list[tuple[list[str], str, Line]] = []
        self._seen: set[str] = set()

    def _problem(self, place: Line, reason: str, fix: str, **details: bool) -> None:
        self._data.problems.append(Problem(place.file or "", place.line or 0, reason, fix, **details))

    def read(self, file: str, text: str, kind: str, parents: tuple[str, ...]) -> None:
        if file in self._seen:
            return
        self._seen.add(file)
        if kind in ("addn-hosts", "hostsdir"):
            self._hosts += [(list(e.names), e.address, Line(str(e), file, e.line)) for e in read_hosts_file(text)]
            if text.startswith("\ufeff") and not text.startswith("\ufeff#"):
                reason = "the file starts with a byte order mark, for which dnsmasq skips its first line"
                self._problem(Line("", file, 1), reason, "Save it as UTF-8 without one.", fatal=False, partial=False)
            return
        self._data.problems += byte_order_mark(text, file, "dnsmasq") + look_alikes(text, file, "dnsmasq")
        for number, line in enumerate(split_lines(text), 1):
            if line := re.split(r"(?:^|\s)#", line)[0].strip():
                option, _, value = (f"dhcp-host={line}" if kind == "dhcp-hostsfile" else line).partition("=")
                self._option(option.strip(), value.strip().replace('"', ""), Line(line, file, number), parents)

    def _option(self, option: str, value: str, place: Line, parents: tuple[str, ...]) -> None:
        parts = [part.strip() for part in value.split(",")]
        if option in _INCLUDES:
            found = self._includes.follow(parts[0], place, parents)
            wanted = tuple(part[1:] for part in parts[1:] if part.startswith("*")) or ("",)
            for file, text in (found or {}).items():
                if file.endswith(wanted) and not file.endswith(("~", *parts[1:])):
                    self.read(file, text, option, (*parents, place.file or ""))
            if found == {} and option != "conf-dir":
                self._problem(place, f"{parts[0]} was not found", "Give it in shiftready_dns_files.", fatal=False)
        elif option in ("address", "local", "server"):
            self._domains(option, value, place)
        elif option == "host-record":
            names = [_name(part) for part in parts if part and not is_address(part) and not part.isdecimal()]
            if not names or not any(map(is_address, parts)):
                self._problem(place, "host-record needs a name and a valid address", "Write NAME,ADDRESS.")
            for address in filter(is_address, parts) if names else ():
                self._add_host(names, address, place)
        elif option == "cname":
            *aliases, target = [_name(part) for part in parts if not part.isdecimal()] or [""]
            self._data.records += [Record(alias, "CNAME", target, place) for alias in aliases]
        elif option == "ptr-record" and len(parts) > 1:
            self._data.records.append(Record(_name(parts[0]), "PTR", _name(parts[1]), place))
            self._pointers.add(_name(parts[0]))
        elif option == "srv-host" and len(parts) > 1:
            self._data.records.append(Record(_name(parts[0]), "SRV", f"{[*parts, '1'][2]} {_name(parts[1])}", place))
        elif option == "domain":
            self._domain = self._domain or _name(parts[0])
            self._data.zones += [_name(parts[0])] if parts[-1] == "local" else []
        elif option == "expand-hosts":
            self._expands = True
        elif option.startswith("dhcp-") and option in (*_OPTIONS, "dhcp-option-force"):
            self._dhcp_option(option, parts, place)
        elif not re.fullmatch(r"[a-z0-9][a-z0-9-]*", option) or did_you_mean(option, _OPTIONS + _NEAR_BUT_REAL):
            meant = did_you_mean(option.split()[0] if option else "", _OPTIONS)
            fix = f"Write {meant}=VALUE." if meant else "Write OPTION=VALUE, or start the line with #."
            self._problem(place, "this line is no option of dnsmasq", fix)

    def _domains(self, option: str, value: str, place: Line) -> None:
        *domains, target = value.removeprefix("/").split("/")
        if option == "address" and not (
            value.startswith("/") and domains and (target in ("", "#") or is_address(target))
        ):
            self._problem(place, "address needs a domain and a valid address", "Write address=/DOMAIN/ADDRESS.")
            return
        for domain in ("" if domain == "#" else _name(domain) for domain in domains if domain):
            if option == "address" and (address := parse_address(target)):
                self._data.records.append(Record(domain, "A" if address.version == 4 else "AAAA", target, place, True))
            else:
                (self._data.delegated if target and option != "address" else self._data.zones).append(domain)

    def _add_host(self, names: list[str], address: str, place: Line, *, on_lease: bool = False) -> None:
        kind = "AAAA" if ":" in address else "A"
        self._data.records += [Record(name, kind, address, place, on_lease=on_lease) for name in names]
        pointer = reverse_name(address)
        if pointer not in self._pointers:  # the first name wins
            self._pointers.add(pointer)
            self._data.records.append(Record(pointer, "PTR", names[0], place, on_lease=on_lease))

    def _dhcp_option(self, option: str, parts: list[str], place: Line) -> None:
        addresses = [part.strip("[]") for part in parts if is_address(part.strip("[]"))]
        if option == "dhcp-host":
            if any(re.fullmatch(r"[\d.]+\.\d+", part) and not is_address(part) for part in parts):
                self._problem(place, "dhcp-host has an address that is not valid", "Correct the address.")
            mac = next(filter(None, map(parse_mac, parts)), "")
            names = [part for part in parts if part and not (is_address(part) or parse_mac(part))]
            name = next((_name(part) for part in names if not _NOT_A_NAME.fullmatch(part)), "")
            if "ignore" not in parts:
                self._dhcp.reservations.append(Reservation(name or mac, mac, "".join(addresses[:1]), name, place))
        elif option == "dhcp-range":
            if len(addresses) > 1 and {"static", "proxy"}.isdisjoint(parts):  # with these the second is a netmask
                self._dhcp.ranges.append(addresses[:2])
        elif {"6", "option:dns-server"}.intersection(parts):
            self._dhcp.nameservers += [address for address in addresses if address != "0.0.0.0"]
        elif {"119", "option:domain-search"}.intersection(parts):
            self._dhcp.search += [_name(part) for part in parts if "." in part]

    def _full(self, name: str) -> str:
        return name if "." in name or not self._domain else f"{name}.{self._domain}"

    def finish(self) -> tuple[DnsData, Dhcp]:
        for names, address, place in self._hosts:
            self._add_host([self._full(name) if self._expands else name for name in names], address, place)
        named = {record.name for record in self._data.records}
        for lease in self._dhcp.reservations:
            if lease.hostname and lease.address and self._full(lease.hostname) not in named:
                self._add_host([self._full(lease.hostname)], lease.address, lease.place, on_lease=True)
        self._data.records = [
            replace(record, name=self._full(record.name)) if record.type == "SRV" else record
            for record in self._data.records
        ]
        self._dhcp.search = self._dhcp.search or ([self._domain] if self._domain and self._dhcp.reservations else [])
        return self._data, self._dhcp
