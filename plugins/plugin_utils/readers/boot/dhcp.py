"""The settings of a DHCP server in one form, for dhcpd and dnsmasq."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Annotated

from ...codec import Key
from ..addresses import is_address
from ..source import Line, Problem

MASK, ROUTER, NAME_SERVER, FILE, BOOTING = "subnet mask", "gateway", "name server", "boot file", "right to boot"
TIME_SERVER = "time server"


@dataclass
class Reservation:
    label: Annotated[str, Key("label")]
    mac: Annotated[str, Key("mac")]
    address: Annotated[str, Key("address")]  # or a name that the server looks up; empty for a dynamic address
    hostname: Annotated[str, Key("hostname")]  # as sent to the machine; empty if none is
    location: Annotated[Line, Key("place")]


@dataclass
class BootFile:
    """What a machine that boots from the network is told to load."""

    name: Annotated[str, Key("name")]  # a path on the TFTP server, or a URL
    server: Annotated[str, Key("server")]  # an address or a name; empty for the DHCP server itself
    location: Annotated[Line, Key("place")]


@dataclass
class Option:
    """A DHCP option, and which machines get it. With neither MAC addresses nor subnets, every machine does."""

    kind: Annotated[str, Key("kind")]
    values: Annotated[list[str], Key("values")]  # empty unsets the option
    location: Annotated[Line, Key("place")]
    macs: Annotated[list[str], Key("macs")] = field(default_factory=list)
    subnets: Annotated[list[str], Key("subnets")] = field(default_factory=list)
    depth: Annotated[int, Key("depth")] = 0  # of its scope
    is_conditional: Annotated[bool, Key("is_conditional")] = False  # on a class, a pool, an expression or a tag

    def __post_init__(self) -> None:
        self.values = [each if self._is_a_host(each) else "*" for each in self.values if each]  # others may be secrets

    def _is_a_host(self, value: str) -> bool:
        return is_address(value) or (self.kind == TIME_SERVER and bool(re.fullmatch(r"[\w-]+(?:\.[\w-]+)*\.?", value)))


@dataclass
class Range:
    """A dhcp-range of dnsmasq. It decides which subnets are served, also for reservations."""

    first: Annotated[str, Key("first")]
    subnet: Annotated[str, Key("subnet")]  # empty if the interface decides
    location: Annotated[Line, Key("place")]


@dataclass
class Devices:
    """An option of dnsmasq that lists interfaces."""

    option: Annotated[str, Key("option")]
    patterns: Annotated[list[str], Key("patterns")]
    location: Annotated[Line, Key("place")]


@dataclass
class Dhcp:
    program: Annotated[str, Key("program")]
    file: Annotated[str, Key("file")]
    reservations: Annotated[list[Reservation], Key("reservations")] = field(default_factory=list)
    subnets: Annotated[list[str], Key("subnets")] = field(default_factory=list)  # empty if the interfaces decide
    # First and last address of each range that is open to unknown clients.
    ranges: Annotated[list[list[str]], Key("ranges")] = field(default_factory=list)
    nameservers: Annotated[list[str], Key("nameservers")] = field(default_factory=list)
    search: Annotated[list[str], Key("search")] = field(default_factory=list)
    problems: Annotated[list[Problem], Key("problems")] = field(default_factory=list)
    # Those for known clients only, or without dynamic leases.
    closed_ranges: Annotated[list[list[str]], Key("closed_ranges")] = field(default_factory=list)
    boot_files: Annotated[list[BootFile], Key("boot_files")] = field(default_factory=list)
    serves_tftp: Annotated[bool, Key("serves_tftp")] = False  # only dnsmasq can
    tftp_root: Annotated[str, Key("tftp_root")] = ""
    sets_path_prefix: Annotated[bool, Key("sets_path_prefix")] = False  # for all files that PXELINUX loads
    is_installed: Annotated[bool, Key("is_installed")] = False  # the file is the live one, not a copy
    options: Annotated[list[Option], Key("options")] = field(default_factory=list)
    has_read_options: Annotated[bool, Key("has_read_options")] = False  # not in evidence of earlier releases
    lease_ranges: Annotated[list[Range], Key("leasing")] = field(default_factory=list)
    devices: Annotated[list[Devices], Key("devices")] = field(default_factory=list)
    shares_networks: Annotated[bool, Key("shares_networks")] = False  # several subnets on one link
    is_proxy: Annotated[bool, Key("is_proxy")] = False  # it adds boot files to another server's leases
    sets_config_file: Annotated[bool, Key("names_the_menu")] = False  # PXELINUX then does not search for one


def parse_mac(text: str) -> str:
    """In lower case with colons; empty if the text is not a MAC address."""
    parts = re.split(r"[:-]", text.lower())
    is_mac = len(parts) == 6 and all(re.fullmatch(r"[0-9a-f]{1,2}", part) for part in parts)
    return ":".join(part.zfill(2) for part in parts) if is_mac else ""
