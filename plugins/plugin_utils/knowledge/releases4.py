"""OpenShift 4 releases, by their minor number. Source: the installer's history and the release notes."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..errors import InputError

NEWEST = 22


class Minors(NamedTuple):
    """The releases from 4.first to 4.last."""

    first: int = 1
    last: int = NEWEST

    def overlap(self, other: Minors) -> Minors | None:
        shared = Minors(max(self.first, other.first), min(self.last, other.last))
        return shared if shared.first <= shared.last else None

    def covers(self, other: Minors) -> bool:
        return self.overlap(other) == other

    def __str__(self) -> str:
        return f"4.{self.first}" if self.first == self.last else f"4.{self.first} to 4.{self.last}"


ANY_4X = Minors()
NEEDS_ETCD_RECORDS = Minors(last=3)
HAS_MACHINE_NETWORK_KEY = Minors(4)
REFUSES_DOCKER_BRIDGE = Minors(last=5)  # installer#3980; on libvirt also later
INSTALLER_IMAGES = Minors(last=5)  # a kernel that writes coreos.inst.image_url to the disk
LIVE_IMAGES = Minors(6)
REFUSES_INTERNAL_OFF_CLOUD = Minors(10)
REFUSES_COMMON_NAME = Minors(10)  # a certificate without alternative names
DEFAULTS_TO_OVN = Minors(12)
HAS_AGENT_INSTALLER = Minors(12)
HAS_NODES_CONFIG = Minors(16)  # for the installer's node-joiner, which `oc adm node-image` runs from 4.17
HAS_DIGEST_SOURCES = Minors(14)  # installer#6235; a 4.13 cluster has the resource, but its installer lacks the key
DECODES_EVERY_AUTH = Minors(14)  # even the placeholder in OKD's pull secret
# The agent-based installer takes only the first mirror of each source for oc, and needs one (setMirrorConfig). That
# changed in December 2024, before 4.18 was released. Later updates of older releases may have the change.
AGENT_TAKES_FIRST_MIRROR = Minors(last=17)
REFUSES_SDN = Minors(15)
ALLOWS_TWO_MASTERS = Minors(19)

# For each Ignition spec, the releases whose boot image reads it. Before 4.6 only OKD reads spec 3.
IGNITION_SPECS = {
    "2.0": INSTALLER_IMAGES,
    "2.1": INSTALLER_IMAGES,
    "2.2": INSTALLER_IMAGES,
    "2.3": INSTALLER_IMAGES,
    "3.0": Minors(4),
    "3.1": Minors(5),
    "3.2": Minors(7),
    "3.3": Minors(9),
    "3.4": Minors(13),
    "3.5": Minors(18),
}


class Release4(NamedTuple):
    minors: Minors
    source: str
    newer: str = ""  # the given version, if it is newer than NEWEST
    is_okd: bool = False


def is_4x(text: str) -> bool:
    return bool(re.match(r"(?i)\s*(?:o(?:kd|cp)[- ]?)?v?[4-9]\.\d", text))


def parse_release4(text: str, source: str) -> Release4:
    """Read `4.16`, `v4.1.0-2019` or `4.15.0-0.okd-2024`. 5.x belongs to the same family."""
    found = re.fullmatch(r"(?i)(?:o(?:kd|cp)[- ]?)?v?([4-9])\.(\d{1,3})(?:[-.+].*)?", text.strip())
    if not found or (found[1], int(found[2])) == ("4", 0):
        raise InputError(f'"{text}" is not a version of OpenShift 4; write one like "4.16"')
    is_newer = (int(found[1]), int(found[2])) > (4, NEWEST)
    minor = NEWEST if is_newer else int(found[2])
    return Release4(Minors(minor, minor), source, f"{found[1]}.{found[2]}" if is_newer else "", "okd" in text.lower())


def narrowed(hints: Iterable[tuple[Minors, str]]) -> Release4:
    """The releases that fit the hints. A hint that contradicts an earlier one is ignored."""
    minors, sources = ANY_4X, []
    for hinted, source in hints:
        if (shared := minors.overlap(hinted)) and shared != minors:
            minors = shared
            sources.append(source)
    return Release4(minors, " and ".join(sources) or "the supported range, since no input names a release")
