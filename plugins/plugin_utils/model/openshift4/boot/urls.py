"""The URLs that machines will fetch while they boot."""

from __future__ import annotations

from typing import NamedTuple

from ....knowledge.site4 import IN_PLACE_FILE, MACHINE_CONFIG, ROLES
from ....readers.source import Line
from ...names import url_host
from ..site import Site4
from . import kernel_args


class BootUrl(NamedTuple):
    url: str
    kind: str  # "Ignition file", "kernel", "initramfs", "rootfs" or "disk image"
    location: Line

    @property
    def is_ignition(self) -> bool:
        return self.kind == "Ignition file"


def _expected_files(site: Site4) -> list[str]:
    if site.is_installed:
        return ["worker.ign"]
    local = [kernel_args.file_name(each.file) for each in site.directory.ignitions]
    if IN_PLACE_FILE in local or (site.topology.is_single_node and "bootstrap.ign" not in local):
        return [IN_PLACE_FILE]
    is_absent = {"worker": site.topology.is_compact, "arbiter": not site.nodes.arbiter_count}
    return [f"{role}.ign" for role in ROLES if not is_absent.get(role)]


def boot_urls(site: Site4) -> list[BootUrl]:
    found = []
    for entry in site.boot_entries:
        own = [
            BootUrl(kernel_args.ignition_url(entry), "Ignition file", entry.location),
            BootUrl(entry.kernel, "kernel", entry.location),
            *(BootUrl(url, "rootfs" if "rootfs" in url else "initramfs", entry.location) for url in entry.initrds),
            BootUrl(entry.value(kernel_args.ROOTFS_URL), "rootfs", entry.location),
            BootUrl(entry.value(kernel_args.IMAGE_URL), "disk image", entry.location),
        ]
        found += [each for each in own if not (entry.is_scripted and "$" in each.url)]
    if base := site.options.ignition_url:
        urls = [base] if base.endswith(".ign") else [f"{base.rstrip('/')}/{name}" for name in _expected_files(site)]
        found += [BootUrl(url, "Ignition file", Line(f"the given Ignition URL is {base}")) for url in urls]
    for ignition in site.directory.ignitions:  # a stub that only points at the real bootstrap.ign
        stubs = (url for url in ignition.sources if f":{MACHINE_CONFIG.port}/" not in url and url.endswith(".ign"))
        found += [BootUrl(url, "Ignition file", Line(f"source {url}", ignition.file)) for url in stubs]
    return [each for each in found if url_host(each.url)]
