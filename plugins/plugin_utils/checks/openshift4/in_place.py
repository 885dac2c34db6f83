"""A single node by bootstrap-in-place.

Source: openshift/installer, bootstrap_in_place.go and install-to-disk.sh.template.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...knowledge.site4 import IN_PLACE_FILE, PARTITION, a_role
from ...model.openshift4.boot.kernel_args import (
    IGNITION_URL,
    INSTALL_DISK,
    LIVE_IGNITION_URL,
    file_name,
    is_in_place,
    loads_images,
    role_of_file,
)
from ...model.openshift4.in_place import DISK_KEY, installation_disk
from ...model.openshift4.site import Site4
from ...readers.boot.menu import BootEntry
from ...wording import listing
from ..api import SITE4, Finding, Line, check, fail, fail_or_warn, passed, warn
from .boot.entries import entry_line, over_entries

_CREATE = "`openshift-install create single-node-ignition-config`"
_EMBED = f"Give it to the live system: `coreos-installer iso ignition embed -i {IN_PLACE_FILE}`, or --live-ignition."
_LATE = "The node bootstraps in memory, then fails to write its disk and never reboots."
_LIVE_ARGUMENTS = ("ignition.firstboot", "ignition.platform.id")


def _writes_disk(site: Site4) -> bool:
    """Beside several masters or a bootstrap machine, the setting is a leftover that nothing reads."""
    return bool(installation_disk(site)) and site.topology.is_single_node and not site.is_installed


@check("install_config.in_place_disk", SITE4, applies=_writes_disk)
def disk(site: Site4) -> Iterator[Finding]:
    """bootstrapInPlace.installationDisk is the path of a whole disk."""
    device, location = installation_disk(site), site.config.location(DISK_KEY)
    fix = "Use the disk's path on the node, such as /dev/sda or its link in /dev/disk/by-id."
    if re.search(r"[<>{}$]", device) or device.endswith("/"):
        yield fail(f"installationDisk is {device}, which has not been filled in. {_LATE}", fix, location)
    elif not device.startswith("/dev/"):
        yield fail(f"installationDisk is {device}, which is not a path under /dev. {_LATE}", fix, location)
    elif re.fullmatch(PARTITION, device):
        yield fail(f"installationDisk is {device}, which is not a whole disk. {_LATE}", fix, location)
    else:
        yield passed("The setting installationDisk has the form of a whole disk's path.", location)


def _has_generated(site: Site4) -> bool:
    return _writes_disk(site) and bool(site.directory.ignitions)


@check("ignition.in_place", SITE4, applies=_has_generated)
def generated(site: Site4) -> Iterator[Finding]:
    """With bootstrapInPlace and no bootstrap machine, the Ignition files are those for a single node."""
    files = {file_name(each.file): Line("generated", each.file) for each in site.directory.ignitions}
    if IN_PLACE_FILE in files:
        yield passed(f"The install directory has {IN_PLACE_FILE}.", [files[IN_PLACE_FILE]])
    elif "bootstrap.ign" in files:
        yield fail_or_warn(
            "install-config sets bootstrapInPlace, but the files are from `create ignition-configs`, which ignores "
            "that. They need a separate bootstrap machine, and none is known.",
            f"Run {_CREATE} in a new directory.",
            [*site.config.location(DISK_KEY), files["bootstrap.ign"]],
            fatal=bool(site.options.nodes),
        )


def _live_file(entry: BootEntry) -> str:
    return file_name(entry.live_ignition_file or entry.value(LIVE_IGNITION_URL))


def _disk_file(entry: BootEntry) -> str:
    return file_name(entry.ignition_file or entry.value(IGNITION_URL))


def _boots_in_place(site: Site4) -> bool:
    names = (name for entry in site.possible_entries for name in (_live_file(entry), _disk_file(entry)))
    is_set = site.topology.bootstraps_in_place and not site.directory.is_for_agent
    return bool(site.possible_entries) and (is_set or any(map(is_in_place, names)))


@check("boot.in_place", SITE4, over=over_entries, applies=_boots_in_place)
def boot_entry(site: Site4, entry: BootEntry) -> Iterator[Finding]:
    """A single node's Ignition file goes to the live system, and install-config can produce that file."""
    live, on_disk = _live_file(entry), _disk_file(entry)
    if is_in_place(on_disk):
        yield from _on_disk(site, entry)
    elif is_in_place(live):
        yield from _live(site, entry)
    elif (role := role_of_file(live or on_disk)) in ("bootstrap", "master") and site.topology.bootstraps_in_place:
        yield warn(
            f"A boot entry uses the Ignition file of {a_role(role)} machine, which {_CREATE} does not write. "
            f"Unless it is a copy of {IN_PLACE_FILE}, the node does not install.",
            f"Boot the live system with {IN_PLACE_FILE}.",
            entry_line(entry, live or on_disk),
        )


def _on_disk(site: Site4, entry: BootEntry) -> Iterator[Finding]:
    """That works from a spare disk, as on machines that cannot boot an ISO image."""
    first, final = entry.value(INSTALL_DISK), installation_disk(site)
    first = f"/dev/{first}" if first and not first.startswith(("/", "$")) else first
    are_comparable = all(re.fullmatch(r"/dev/\w+", each) for each in (first, final))
    lines = [*entry_line(entry, f"{_disk_file(entry)} to {first or 'the disk'}")]
    lines += site.config.location(DISK_KEY) if final else []
    if are_comparable and first != final:
        yield passed("The single node bootstraps from another disk than installationDisk.", lines)
        return
    is_same = bool(final) and first == final
    yield fail_or_warn(
        f"A boot entry installs {IN_PLACE_FILE} to a disk, but the file is for the live system. "
        f"{'The' if is_same else 'If that is installationDisk, the'} node then cannot overwrite the disk that it "
        "runs from, and the install never completes.",
        _EMBED if entry.is_scripted else f"Replace the coreos.inst arguments with {LIVE_IGNITION_URL}=URL.",
        lines,
        fatal=is_same,
    )


def _live(site: Site4, entry: BootEntry) -> Iterator[Finding]:
    lines, names = entry_line(entry, _live_file(entry)), {word.partition("=")[0] for word in entry.arguments}
    missing = [name for name in _LIVE_ARGUMENTS if name not in names]
    is_generated = any(is_in_place(each.file) for each in site.directory.ignitions)
    if loads_images(entry) and missing:
        yield fail(
            f"A boot entry lacks {listing(missing)}, so the live system does not apply {IN_PLACE_FILE}.",
            "Add ignition.firstboot ignition.platform.id=metal.",
            lines,
        )
    elif site.known_config and site.nodes.master_count == 1 and not site.setting(DISK_KEY) and not is_generated:
        yield fail_or_warn(
            f"A boot entry uses {IN_PLACE_FILE}, but install-config has no {DISK_KEY}. {_CREATE} refuses it.",
            f"Set {DISK_KEY} to the node's disk.",
            [*lines, *site.config.location("controlPlane.replicas")],
            fatal=site.topology.is_single_node and not site.directory.is_for_agent,
        )
    else:
        yield passed(f"The live system gets {IN_PLACE_FILE}.", lines)
