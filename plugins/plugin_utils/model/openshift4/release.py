"""The release to judge by: the one stated, or else those that the files allow."""

from __future__ import annotations

from collections.abc import Iterator

from ...evidence.site_files import InstallDirectory
from ...knowledge import releases4
from ...knowledge.releases4 import Minors, Release4, narrowed, parse_release4
from ...readers.boot.menu import BootEntry
from ...readers.installer.install_config import InstallConfig
from .boot.kernel_args import ROOTFS_URL


def choose_release(
    stated: str | None, directory: InstallDirectory, config: InstallConfig | None, entries: list[BootEntry]
) -> Release4:
    if stated:
        return parse_release4(stated, "shiftready_version")
    if directory.version:
        return parse_release4(directory.version, directory.version_source)
    return narrowed(_hints(directory, config, entries))


def _hints(
    directory: InstallDirectory, config: InstallConfig | None, entries: list[BootEntry]
) -> Iterator[tuple[Minors, str]]:
    for ignition in directory.ignitions:
        yield releases4.IGNITION_SPECS.get(ignition.version[:3], releases4.ANY_4X), "the Ignition spec"
    if any(entry.value(ROOTFS_URL) or "live" in entry.kernel for entry in entries):
        yield releases4.LIVE_IMAGES, "the boot images"
    if config and config.get("imageDigestSources"):
        yield releases4.HAS_DIGEST_SOURCES, "the keys in install-config"
    elif config and config.get("networking.machineNetwork"):
        yield releases4.HAS_MACHINE_NETWORK_KEY, "the keys in install-config"
