"""Reads the DHCP and TFTP options of dnsmasq.

Sample input::

    dhcp-range=192.0.2.100,192.0.2.150,12h
    dhcp-host=52:54:00:00:00:21,master0,192.0.2.21
"""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import dropwhile

from ...knowledge.dnsmasq import DHCP_ADDRESS_OPTIONS, DHCP_OPTION_NUMBERS, PXE_SYSTEMS
from ..addresses import is_address, overlaps, parse_network
from ..source import Line
from ..text import without_secrets
from .dhcp import (
    FILE,
    MASK,
    NAME_SERVER,
    ROUTER,
    TIME_SERVER,
    BootFile,
    Devices,
    Dhcp,
    Option,
    Range,
    Reservation,
    parse_mac,
)

_TAGS = ("tag:", "net:", "set:")
_LEASE_TIME = re.compile(r"infinite|[\d ]*|[\d ]+[smhdwSMHDW]")
_HEX = re.compile(r"(?:\*|[0-9a-fA-F]*)(?:[ :-](?:\*|[0-9a-fA-F]*))*")
_HOST_NAME = re.compile(r"[a-zA-Z0-9][\w-]{0,62}(?:\..*)?")
_OWN_ADDRESS = ("0.0.0.0", "::", "fd00::", "fe80::")  # dnsmasq replaces these with its own address
_KINDS = {"1": MASK, "3": ROUTER, "6": NAME_SERVER, "42": TIME_SERVER}
_RANGE_FORM = "Write dhcp-range=FIRST,LAST[,NETMASK][,LEASE TIME], with both addresses in one subnet."


class InvalidOption(Exception):
    """A value that stops dnsmasq from starting. The arguments are the reason and the fix."""


def is_dhcp_option(option: str) -> bool:
    return option.startswith(("dhcp-", "pxe-", "tftp-", "enable-tftp", "no-dhcp-", "no-dhcpv4-", "shared-network"))


def _is_ipv4(text: str) -> bool:
    return ":" not in text and is_address(text)


def _untagged(parts: list[str]) -> list[str]:
    return list(dropwhile(lambda part: part.startswith(_TAGS), parts))


class DhcpOptions:
    def __init__(self, file: str) -> None:
        self.dhcp = Dhcp("dnsmasq", file, has_read_options=True)
        self._reserved: set[str] = set()
        self._offered_files: list[BootFile] = []
        self._tftp_server = ""
        self._ignores_unknown = self._has_options_file = False

    def read(self, option: str, parts: list[str], location: Line) -> None:
        """Raises InvalidOption."""
        if option == "dhcp-host":
            self._host(parts, location)
        elif option == "dhcp-range":
            self._range(parts, location)
        elif option in ("dhcp-option", "dhcp-option-force"):
            self._option(parts, location)
        elif option == "dhcp-boot":
            name, _, server, *_ = [*_untagged(parts), "", "", ""]
            self.dhcp.boot_files += [BootFile(name, server, location)] if name else []
        elif option == "pxe-service":
            system, label, name, server, *_ = [*_untagged(parts), "", "", "", ""]
            if not label or not (system.lower() in PXE_SYSTEMS or system.isdecimal()):
                fix = 'Write pxe-service=SYSTEM,"LABEL",FILE, with a system such as x86PC or X86-64_EFI.'
                raise InvalidOption("pxe-service is not valid, so dnsmasq stops", fix)
            if name and not name.isdecimal():  # a number means another boot server, or the local disk
                self.dhcp.boot_files.append(BootFile(name if "." in name else f"{name}.0", server, location))
        elif option == "dhcp-ignore":
            self._ignores_unknown |= parts in (["tag:!known"], ["tag:#known"], ["net:#known"], ["#known"], ["!known"])
        elif option in ("enable-tftp", "no-dhcp-interface", "no-dhcpv4-interface"):
            self.dhcp.serves_tftp |= option == "enable-tftp"
            self.dhcp.devices += [Devices(option, parts, location)] if any(parts) else []
        elif option == "shared-network":
            self.dhcp.shares_networks = True
        elif option == "tftp-root":
            self.dhcp.tftp_root = parts[0]
        elif option in ("dhcp-optsfile", "dhcp-optsdir"):
            self._has_options_file = True

    def _host(self, parts: list[str], location: Line) -> None:
        addresses, names, errors = [], [], []
        for part in parts:
            if part.startswith(_TAGS) or part == "ignore" or _LEASE_TIME.fullmatch(part):
                continue
            if part.lower().startswith("id:") and ":" not in part[3:]:
                continue
            if _is_ipv4(part) or (part.startswith("[") and parse_network(part.strip("[]")) is not None):
                addresses.append(part.strip("[]").partition("/")[0])
            elif re.fullmatch(r"[\d.]+\.\d+|\[.*\]", part):
                errors.append(InvalidOption("dhcp-host has an address that is not valid", "Correct the address."))
            elif ":" in part:
                if not _HEX.fullmatch(re.sub(r"(?i)^id:", "", part)):
                    reason = 'dhcp-host has a non-hexadecimal MAC address, so dnsmasq stops ("bad hex constant")'
                    errors.append(InvalidOption(reason, "Write the machine's MAC address."))
            elif _HOST_NAME.fullmatch(part):
                names.append(part.lower().strip("."))
            else:
                reason = 'dhcp-host has an invalid name, so dnsmasq stops ("bad DHCP host name")'
                errors.append(InvalidOption(reason, "Use letters, digits and hyphens, with commas between the fields."))
        if taken := [each for each in addresses if _is_ipv4(each) and each in self._reserved]:
            reason = f'{taken[0]} is reserved twice, so dnsmasq stops ("duplicate dhcp-host IP address")'
            errors.append(InvalidOption(reason, "Give each machine its own address, or put its MACs on one line."))
        self._reserved.update(addresses)
        mac = next(filter(None, map(parse_mac, parts)), "")
        name = next((name for name in names if not parse_mac(name)), "")
        if "ignore" not in parts:
            self.dhcp.reservations.append(Reservation(name or mac, mac, "".join(addresses[:1]), name, location))
        if errors:
            raise errors[0]

    def _range(self, parts: list[str], location: Line) -> None:
        tags = 0
        while parts[1:] and not re.fullmatch(r"[0-9a-fA-F.: ]*", parts[0]):  # a bare word is a tag too
            tags, parts = tags + (not parts[0].startswith(("tag:", "net:"))), parts[1:]
        first, last, *rest = [*parts, ""][: max(len(parts), 2)]
        is_valid = tags < 2 and bool(last) and is_address(first)
        if is_valid and _is_ipv4(first):
            masks = len(rest) - len(list(dropwhile(_is_ipv4, rest)))
            is_valid = (
                (last in ("static", "proxy") or _is_ipv4(last))
                and masks < 3
                and len(rest) <= masks + 1
                and all(each == "deprecated" or _LEASE_TIME.fullmatch(each) for each in rest[masks:])
            )
            if is_valid and masks and _is_ipv4(last) and parse_network(subnet := f"{first}/{rest[0]}") is not None:
                is_valid = overlaps(subnet, last)
        if not is_valid:
            raise InvalidOption("dhcp-range is not valid, so dnsmasq stops", _RANGE_FORM)
        if last == "proxy":
            self.dhcp.is_proxy = True
        elif _is_ipv4(first):
            network = parse_network(f"{first}/{rest[0]}") if rest and _is_ipv4(rest[0]) else None
            self.dhcp.lease_ranges.append(Range(first, "" if network is None else str(network.cidr), location))
        if is_address(last) and "static" not in rest:
            self.dhcp.ranges.append([first, last])
        elif {"static", "proxy"}.intersection(parts):
            self.dhcp.closed_ranges.append([first, last if is_address(last) else first])

    def _option(self, parts: list[str], location: Line) -> None:
        keyed = list(dropwhile(lambda part: not re.fullmatch(r"\d*|option6?:.*", part), parts))
        if any(part.startswith(("vendor:", "encap:", "vi-encap:")) for part in parts):
            return
        key, *values = keyed or ["option:"]
        number = DHCP_OPTION_NUMBERS.get(key.lower().removeprefix("option:"), key)
        if number.startswith("option:"):
            fix = "Write its number, or option:NAME with a name that `dnsmasq --help dhcp` lists."
            raise InvalidOption('dhcp-option names an unknown option, so dnsmasq stops ("bad dhcp-option")', fix)
        values = [value.strip("[]") for value in values]
        if number in DHCP_ADDRESS_OPTIONS and not all(_is_ipv4(value.partition("/")[0]) for value in values):
            fix = "Write IPv4 addresses, with commas between them."
            raise InvalidOption("dhcp-option has a value that is not an IP address, so dnsmasq stops", fix)
        if number in _KINDS:
            self.dhcp.options.append(Option(_KINDS[number], values, location, is_conditional=keyed != parts))
        self.dhcp.sets_config_file |= number == "209"
        self.dhcp.sets_path_prefix |= number == "210"
        if number in ("6", "option6:23", "option6:dns-server"):
            self.dhcp.nameservers += [each for each in values if is_address(each) and each not in _OWN_ADDRESS]
        elif number in ("119", "option6:24", "option6:domain-search"):
            self.dhcp.search += [value.lower().strip(".") for value in values if "." in value]
        elif number == "66" and values:
            self._tftp_server = "" if values[0] in _OWN_ADDRESS else values[0]
        elif number == "67" and values:
            self._offered_files.append(BootFile(values[0], "", location))

    def ranges_using_own_dns(self, *, is_complete: bool) -> list[str]:
        """An address of each range whose clients get dnsmasq as name server. Source: do_options in src/rfc2131.c."""
        servers = [each.values for each in self.dhcp.options if each.kind == NAME_SERVER]
        is_default = is_complete and not servers and not self._has_options_file
        is_offered = is_default or any("0.0.0.0" in values for values in servers)
        return [each.first for each in self.dhcp.lease_ranges if is_offered]

    def finish(self) -> Dhcp:
        dhcp = self.dhcp
        dhcp.boot_files += [replace(each, server=self._tftp_server) for each in self._offered_files]
        for file in (file for file in dhcp.boot_files if "://" in file.name):
            file.name = without_secrets(file.name)
            file.location = file.location._replace(text=f"boot file {file.name}")
        dhcp.options += [Option(FILE, ["*"], each.location._replace(text=FILE)) for each in dhcp.boot_files]
        if self._ignores_unknown:
            dhcp.ranges, dhcp.closed_ranges = [], [*dhcp.closed_ranges, *dhcp.ranges]
        return dhcp
