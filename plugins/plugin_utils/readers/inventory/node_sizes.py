"""Reads the sizes of one node in a node list, under the keys that playbooks commonly use.

Sample input::

    cpus: 4
    memory: 16384
    disk_size: 120GB
"""

from __future__ import annotations

from collections.abc import Mapping
from math import inf

from ...knowledge.sizes import GB, GIB, MIB
from ..host.machine import read_size

# Memory is binary however its unit is spelt; a disk is decimal unless the unit says otherwise.
_MEMORY_UNITS = {letter + rest: size for letter, size in (("m", MIB), ("g", GIB)) for rest in ("", "b", "i", "ib")}
_DISK_UNITS = {"mb": 10**6, "g": GB, "gb": GB, "t": 1000 * GB, "tb": 1000 * GB}
_DISK_UNITS |= {"mib": MIB, "gi": GIB, "gib": GIB, "ti": 1024 * GIB, "tib": 1024 * GIB}
_KINDS = {
    "cpus": (("cpus", "cpu", "vcpus", "vcpu"), {}, 1),
    "memory": (("memory", "ram"), _MEMORY_UNITS, GIB),
    "disk": (("disk", "disk_size"), _DISK_UNITS, GB),
}
_OTHER_UNIT = {"memory": 2**22, "disk": 20000}  # a bare number this large is in some smaller unit
_SMALLEST_MIB = 1024  # a bare amount of memory from here on is in MiB, as hypervisors take it


def declared_sizes(node: Mapping[str, object]) -> dict[str, float]:
    """CPUs, and bytes. 0 for a value that is not understood."""
    given = {str(key).lower(): str(value) for key, value in node.items() if value not in (None, "")}
    sizes = {}
    for kind, (stems, units, bare) in _KINDS.items():
        spellings = dict.fromkeys(stems, bare) | {f"{s}_{unit}": size for s in stems for unit, size in units.items()}
        for key in (key for key in spellings if key in given):
            if key == "disk" and declared_disk(node) == given[key]:
                continue
            number = read_size(given[key], {"": 1}) or 0
            is_mib = key in _KINDS["memory"][0] and number >= _SMALLEST_MIB
            sizes[kind] = read_size(given[key], {**units, "": MIB if is_mib else spellings[key]}) or 0
            if key in stems and number >= _OTHER_UNIT.get(kind, inf):
                sizes[kind] = 0
    return sizes


def declared_disk(node: Mapping[str, object]) -> str:
    """`disk` may be a device, as it is for ocp4-helpernode."""
    named = str(node.get("disk") or "")
    return str(node.get("install_disk") or (named if named[:1] == "/" or named[:1].isalpha() else ""))
