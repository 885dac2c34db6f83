"""Reads /etc/hosts.

Sample input::

    127.0.0.1   localhost
    192.0.2.21  master0.example.com master0
"""

from __future__ import annotations

from typing import NamedTuple

from ..addresses import is_address
from ..text import numbered_lines


class HostsEntry(NamedTuple):
    line: int
    address: str
    names: tuple[str, ...]

    def __str__(self) -> str:
        return " ".join((self.address, *self.names))


def read_hosts_file(text: str) -> list[HostsEntry]:
    rows = ((number, line.partition("#")[0].lower().split()) for number, line in numbered_lines(text))
    return [HostsEntry(number, row[0], tuple(row[1:])) for number, row in rows if len(row) > 1 and is_address(row[0])]
