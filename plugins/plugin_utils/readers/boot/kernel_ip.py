"""Reads the value of the ip= kernel argument, as dracut and NetworkManager do.

Sample input::

    192.0.2.21::192.0.2.1:255.255.255.0:master0:ens3:none
    ens3:dhcp
"""

from __future__ import annotations

import re
from typing import NamedTuple

from ...libraries import netaddr
from ..addresses import is_address, parse_network

_AUTOMATIC = ("dhcp", "on", "any", "dhcp6", "auto", "auto6", "either6", "link6", "ibft", "single-dhcp", "local6")
_STATIC = ("", "none", "off")
FORM = "ip=ADDRESS::GATEWAY:NETMASK:HOSTNAME:INTERFACE:none"


class KernelIp(NamedTuple):
    """All empty for an automatic address."""

    address: str = ""
    gateway: str = ""
    network: str = ""
    hostname: str = ""
    nameservers: tuple[str, ...] = ()


def _is_method(text: str) -> bool:
    return all(part in (*_AUTOMATIC, *_STATIC) for part in text.split(","))


def read_kernel_ip(text: str) -> KernelIp:
    """Raises ValueError with the reason."""
    fields = [field.strip("[]") for field in re.split(r":(?![^\[]*\])", text)]
    if _is_method(text) or (len(fields) > 1 and fields[1] and _is_method(fields[1]) and not is_address(fields[0])):
        return KernelIp()
    address, _, gateway, mask, hostname, _, method, *rest = fields + [""] * max(0, 7 - len(fields))
    if "/" in address:
        raise ValueError("the address has a prefix length, but the netmask is a field of its own")
    if address and not is_address(address):
        raise ValueError("it starts with neither an address nor a method such as dhcp")
    if not _is_method(method):
        raise ValueError(f'the seventh field is "{method}", not none or dhcp, so a colon is missing or extra')
    if not address:
        return KernelIp(hostname=hostname.lower())
    network = parse_network(f"{address}/{mask}") if mask else None
    if network is None or (is_address(mask) and not netaddr.IPAddress(mask).is_netmask()):
        raise ValueError("the fourth field is not a netmask, so a colon may be missing or extra")
    if gateway and not is_address(gateway):
        raise ValueError("the third field is not a gateway address")
    return KernelIp(address, gateway, str(network.cidr), hostname.lower(), tuple(filter(is_address, rest)))
