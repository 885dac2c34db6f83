"""Reads os-release and the output of `df`, `lsblk` and `ip link`.

Sample input::

    Filesystem Type 1-blocks    Used       Available   Capacity Mounted on
    /dev/sda2  xfs  42949672960 4294967296 38654705664 10%      /
"""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

from ..text import numbered_lines

_DF_ROW = re.compile(r"(\S.*?)(?<=\S)\s+(\S+)\s+(\d{1,20})\s+\d+\s+(\d{1,20})\s+(?:\d+%|-)\s+(/.*)")


class Mount(NamedTuple):
    source: str
    type: str
    size: int
    free: int
    path: str

    @property
    def is_device(self) -> bool:
        return self.source.startswith("/")

    def holds(self, path: str) -> bool:
        return f"{path}/".startswith(f"{self.path.rstrip('/')}/")


class BlockDevice(NamedTuple):
    name: str
    type: str
    size: int
    read_only: bool
    label: str
    parent: str


def read_assignments(text: str) -> dict[str, str]:
    """A file of shell variables, such as os-release."""
    found = (re.match(r"""(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s#]*))""", line) for _, line in numbered_lines(text))
    return {each[1]: each[2] or each[3] or each[4] or "" for each in found if each}


def read_mounts(text: str) -> list[Mount]:
    """Output of `df -PT -B1`."""
    rows = (_DF_ROW.fullmatch(line) for _, line in numbered_lines(text))
    return [Mount(row[1], row[2], int(row[3]), int(row[4]), row[5]) for row in rows if row]


def read_block_devices(text: str) -> list[BlockDevice]:
    """Output of `lsblk -bP`."""
    rows = (dict(re.findall(r'\b(\w+)="([^"]*)"', line)) for _, line in numbered_lines(text))
    return [
        BlockDevice(row["KNAME"], row["TYPE"], int(row["SIZE"]), row["RO"] == "1", row["LABEL"], row["PKNAME"])
        for row in (defaultdict(str, each) for each in rows)
        if row.keys() >= {"KNAME", "TYPE"} and re.fullmatch(r"\d{1,20}", row["SIZE"])
    ]


def read_mtus(text: str) -> dict[str, int]:
    """Output of `ip link`."""
    found = (re.match(r"\d+:\s+([^\s:@]+)(?![^\s:@]).*? mtu (\d{1,9})", line) for _, line in numbered_lines(text))
    return {each[1]: int(each[2]) for each in found if each}


def version_numbers(text: str) -> list[int]:
    """For comparing versions such as 3.10.0-957.el7. What follows the first letter does not count."""
    return [int(number) for number in re.findall(r"[0-9]{1,9}", re.split(r"[A-Za-z]", text)[0])]


def read_size(text: str, units: dict[str, int]) -> float | None:
    """A number and a unit, which `units` gives in lower case."""
    found = re.fullmatch(r"([0-9]{1,15}(?:\.[0-9]+)?)\s*([a-z]*)", text.strip().lower())
    return float(found[1]) * units[found[2]] if found and found[2] in units else None
