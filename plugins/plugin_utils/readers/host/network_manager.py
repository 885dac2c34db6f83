"""Reads the output of `nmcli device show`, with or without --terse.

Sample input::

    GENERAL.DEVICE:eth0
    GENERAL.STATE:100 (connected)
    IP4.DNS[1]:192.0.2.53
"""

from __future__ import annotations

from dataclasses import dataclass, field

from ..addresses import is_address
from ..text import numbered_lines


@dataclass
class Device:
    managed: bool = True
    nameservers: list[str] = field(default_factory=list)


def read_devices(text: str) -> dict[str, Device]:
    devices: dict[str, Device] = {}
    device = Device()
    for _, line in numbered_lines(text):
        key, _, value = (part.strip() for part in line.partition(":"))
        if key == "GENERAL.DEVICE":
            device = devices[value] = Device()
        elif key == "GENERAL.STATE":
            device.managed = value.split()[:1] != ["10"]  # the word after the number is translated
        elif key.startswith("IP4.DNS") and is_address(value):
            device.nameservers.append(value)
    return devices
