"""The checks that an agent-based install has no use for. Its image holds the Ignition config and boots by itself."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..model.openshift4.site import Site4

_OF_IGNITION_FILES = (
    *("ignition.file", "ignition.spec", "ignition.pointer", "ignition.same_run", "ignition.served"),
    *("certs.expired", "time.certificates"),
)
_OF_BOOT_ENTRIES = ("boot.ignition", "boot.rootfs", "boot.images", "boot.disk", "boot.ip", "boot.duplicate")


def is_needless(site: Site4, check_id: str) -> bool:
    """Each still runs if the site has the files that it reads."""
    directory, options = site.directory, site.options
    if not directory.is_for_agent or options.ignition_url or options.add_nodes:
        return False
    if check_id in _OF_IGNITION_FILES:
        has_files = directory.ignitions or directory.ignition_problems or site.files.served or site.served_ignitions
        return not has_files
    if check_id == "boot.file":
        return not (options.boot_files or site.files.dhcp)
    if check_id == "boot.download":
        return not site.possible_entries
    return check_id in _OF_BOOT_ENTRIES and not options.boot_files
