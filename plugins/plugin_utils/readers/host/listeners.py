"""Reads the listening sockets in the output of `ss` and `netstat`.

Sample input::

    Netid State  Recv-Q Send-Q Local Address:Port Peer Address:Port
    tcp   LISTEN 0      128    192.0.2.21:2379    0.0.0.0:*  users:(("etcd",pid=812,fd=5))
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass

from ..addresses import parse_address
from ..text import numbered_lines

_ENDPOINT = re.compile(r"(?P<address>[^\s()]*):(?P<port>[\w*-]+)")
_SS_PROCESS = re.compile(r'\(\("(?P<name>[^"]*)",(?:pid=)?(?P<pid>[0-9]{1,9})')
_NETSTAT_PROCESS = re.compile(r"\s(?P<pid>[0-9]{1,9})/(?P<name>[^\s:]+)")
_PROTOCOLS = {"tcp": "tcp", "tcp6": "tcp", "udp": "udp", "udp6": "udp", "listen": "tcp", "unconn": "udp"}
# Without -n both programs print the names of /etc/services, which differ between systems. These are RHEL's.
_PORT_NAMES = {
    "ssh": 22,
    "smtp": 25,
    "domain": 53,
    "bootps": 67,
    "bootpc": 68,
    "tftp": 69,
    "http": 80,
    "sunrpc": 111,
    "ntp": 123,
    "bgp": 179,
    "https": 443,
    "jetcmeserver": 1936,
    "nfs": 2049,
    "etcd-client": 2379,
    "etcd-server": 2380,
    "newoak": 4001,
    "vxlan": 4789,
    "sun-sr-https": 6443,
    "senomix02": 8053,
    "webcache": 8080,
    "http-alt": 8080,
    "pcsync-https": 8443,
    "pcsync-http": 8444,
    "cslistener": 9000,
    "websm": 9090,
    "jetdirect": 9100,
}


@dataclass(frozen=True)
class Listener:
    protocol: str
    address: str  # "*" for every address
    port: int | None  # None where the output gives a service name that is not known here
    process: str = ""
    pid: int | None = None

    def __str__(self) -> str:
        owner = f" {self.process} (pid {self.pid})" if self.process else ""
        address = f"[{self.address}]" if ":" in self.address else self.address
        return f"{self.protocol} {address}:{self.port}{owner}"


@dataclass(frozen=True)
class Socket:
    """A listener, with the IP versions and the device that it is bound to."""

    listener: Listener
    versions: tuple[int, ...]  # of IP; both where the output does not show it
    device: str  # empty for all
    endpoint: str  # as printed

    def __str__(self) -> str:
        return f"{self.listener.protocol} {self.endpoint} {self.listener.process}".strip()

    def accepts(self, address: str, device: str) -> bool:
        is_everywhere = self.listener.address == "*" and (6 if ":" in address else 4) in self.versions
        is_there = is_everywhere or parse_address(self.listener.address) == parse_address(address)
        return is_there and self.device in ("", device)


def read_listeners(text: str) -> list[Listener]:
    return list(dict.fromkeys(each.listener for each in read_sockets(text)))


def read_sockets(text: str) -> list[Socket]:
    """Rows that are not listening sockets are skipped: titles, prompts, established connections."""
    # Only a newer ss, which writes 0.0.0.0, keeps [::] for sockets that accept only IPv6.
    versions = {"0.0.0.0": (4,), "[::]": (6,) if "0.0.0.0:" in text else (4, 6)}
    return [socket for _, line in numbered_lines(text) if (socket := _read_row(line, versions))]


def read_raw_devices(text: str, process: str) -> list[str]:
    """Output of `ss --packet --processes`."""
    rows = (line for _, line in numbered_lines(text) if f'(("{process}",' in line)
    return [found[1] for row in rows if (found := re.search(r"\s\S+:([^\s*]+)\s", row))]


def _read_row(row: str, versions: Mapping[str, tuple[int, ...]]) -> Socket | None:
    words = row.lower().split()
    protocol = _PROTOCOLS.get(words[0])
    endpoints = [found for word in words[1:] if (found := _ENDPOINT.fullmatch(word))]
    if not protocol or len(endpoints) < 2 or endpoints[1]["port"] != "*":
        return None
    if protocol == "tcp" and "listen" not in words:
        return None
    address, port = endpoints[0].groups()
    address = address.partition("%")[0].strip("[]").removeprefix("::ffff:")
    owner = _SS_PROCESS.search(row) or _NETSTAT_PROCESS.search(row)
    listener = Listener(
        protocol=protocol,
        address="*" if address in ("", "*", "::", "0.0.0.0") else address,
        port=int(port) if re.fullmatch(r"[0-9]{1,5}", port) else _PORT_NAMES.get(port),
        process=owner["name"] if owner else "",
        pid=int(owner["pid"]) if owner else None,
    )
    printed = next(word for word in row.split() if word.lower() == endpoints[0][0])
    bound, _, device = printed.rpartition(":")[0].partition("%")
    return Socket(listener, versions.get(bound, (4, 6)), device.strip("]"), printed)
