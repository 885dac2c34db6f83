"""What a DHCP server hands out, whichever program it is."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from ..addresses import is_address
from ..source import Line, Problem

MASK, ROUTER, NAME_SERVER, FILE, BOOTING = "subnet mask", "gateway", "name server", "boot file", "right to boot"


@dataclass
class Reservation:
    label: str
    mac: str
    address: str  # or a name that the server looks up; empty for an address out of a range
    hostname: str  # as sent to the machine; empty if none is
    place: Line


@dataclass
class BootFile:
    """What a machine that boots from the network is told to load."""

    name: str  # a path on the TFTP server, or a URL
    server: str  # an address or a name; empty for the DHCP server itself
    place: Line


@dataclass
class Option:
    """A part of a lease, and who gets it. With neither MAC addresses nor subnets, every machine does."""

    kind: str
    values: list[str]  # empty takes it away; only addresses are kept as they are, the rest as "*"
    place: Line
    macs: list[str] = field(default_factory=list)
    subnets: list[str] = field(default_factory=list)
    depth: int = 0  # of its scope
    is_conditional: bool = False  # it also depends on a class, a pool, a condition or a tag


@dataclass
class Range:
    """One from which dnsmasq leases. It decides which subnets are served, also for reservations."""

    first: str
    subnet: str  # empty if it goes by the interface
    place: Line


@dataclass
class Devices:
    """An option of dnsmasq that lists interfaces."""

    option: str
    patterns: list[str]
    place: Line


@dataclass
class Dhcp:
    program: str
    file: str
    reservations: list[Reservation] = field(default_factory=list)
    subnets: list[str] = field(default_factory=list)  # empty where the server goes by its interfaces
    ranges: list[list[str]] = field(default_factory=list)  # first and last address of those open to any machine
    nameservers: list[str] = field(default_factory=list)
    search: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    closed_ranges: list[list[str]] = field(default_factory=list)  # those that lease to no stranger, or nothing
    boot_files: list[BootFile] = field(default_factory=list)
    serves_tftp: bool = False  # dnsmasq can
    tftp_root: str = ""
    sets_path_prefix: bool = False  # which moves all that PXELINUX loads
    is_installed: bool = False  # the file is where the program reads it, and so no copy
    options: list[Option] = field(default_factory=list)
    has_read_options: bool = False  # not in evidence of earlier releases
    leasing: list[Range] = field(default_factory=list)
    devices: list[Devices] = field(default_factory=list)
    shares_networks: bool = False  # several subnets on one link
    is_proxy: bool = False  # it adds boot files to another server's leases
    names_the_menu: bool = False  # PXELINUX then does not search for one


def kept_values(values: list[str]) -> list[str]:
    return [each if is_address(each) else "*" for each in values if each]


def parse_mac(text: str) -> str:
    """In one spelling; empty if the text is not a MAC address."""
    parts = re.split(r"[:-]", text.lower())
    is_mac = len(parts) == 6 and all(re.fullmatch(r"[0-9a-f]{1,2}", part) for part in parts)
    return ":".join(part.zfill(2) for part in parts) if is_mac else ""
