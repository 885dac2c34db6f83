"""The DHCP and TFTP services that the site's files expect on the helper (the vantage host)."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename, dirname, join
from typing import NamedTuple
from urllib.parse import urlsplit

from ....readers.addresses import overlaps
from ....readers.boot.dhcp import Dhcp
from ....readers.boot.menu import BootEntry
from ....readers.source import Line
from ...derived import once_per_site
from ...names import url_host
from ..site import Site4

LOADER = "boot loader"
# The file names of the boot loaders that read each kind of menu.
_LOADERS = {
    "PXELINUX": re.compile(r"pxelinux|syslinux", re.IGNORECASE),
    "GRUB": re.compile(r"grub|shim|boot(?:x64|aa64)\.efi|core\.(?:0|efi|elf)$", re.IGNORECASE),
}
IN_TFTP_ROOT = re.compile(r"(?:/var/lib/tftpboot|/tftpboot|/srv/tftp)/(?P<folder>.*?)(?:pxelinux\.cfg/)?[^/]+")


class TftpFile(NamedTuple):
    kind: str  # LOADER, "kernel" or "initramfs"
    address: str
    paths: tuple[str, ...]  # alternatives
    location: Line


def menu_kind(path: str) -> str:
    """The kind of menu that a boot loader reads. Empty for iPXE and others."""
    return next((kind for kind, name in _LOADERS.items() if name.search(basename(path))), "")


def is_syslinux(path: str) -> bool:
    return menu_kind(path) == "PXELINUX"


def network_menus(site: Site4) -> list[BootEntry]:
    """The entries that are only used for network boot. An ISO image has menus too."""
    return [
        entry
        for entry in site.boot_entries
        if entry.loader in _LOADERS
        and (IN_TFTP_ROOT.fullmatch(entry.location.file or "") or "pxelinux" in (entry.location.file or ""))
    ]


def dhcp_addresses(site: Site4, dhcp: Dhcp) -> list[str]:
    """The helper's addresses on the networks that the configuration serves, if the helper runs it.

    A file outside /etc may be a copy from another server, so it must also point the nodes at the helper.
    """
    if not site.helper or not (dhcp.ranges or dhcp.closed_ranges or dhcp.reservations):
        return []
    named = [
        *(dhcp.nameservers or site.dns.nameservers),
        *(a for f in dhcp.boot_files for a in site.dns.addresses_of(f.server)),
    ]
    if not dhcp.is_installed and not any(map(site.helper_has, named)):
        return []
    leased = [first for first, _ in (*dhcp.ranges, *dhcp.closed_ranges)] + [each.address for each in dhcp.reservations]
    own = [each for each in site.helper_interfaces if ":" not in each.address]
    attached = [each for each in own if any(overlaps(each.cidr, first) for first in leased)]
    # Behind a relay, dhcpd has an empty subnet for its own network.
    declared = [each for each in own if any(overlaps(subnet, each.address) for subnet in dhcp.subnets)]
    return list({each.device: each.address for each in reversed(attached or declared)}.values())


@once_per_site
def tftp_files(site: Site4) -> list[TftpFile]:
    """The files that the nodes will request from the helper."""
    if not site.helper:
        return []
    loaders = list({(each.address, each.paths): each for each in _loaders(site)}.values())  # each host may name it
    images = [file for entry in site.boot_entries if not entry.is_scripted for file in _images(site, entry, loaders)]
    return [file for file in (*loaders, *images) if site.helper_has(file.address) and "$" not in file.paths[0]]


def _at_url(site: Site4, kind: str, url: str, location: Line) -> Iterator[TftpFile]:
    if url.lower().startswith("tftp://") and url_host(url) and urlsplit(url).port in (None, 69):
        path = urlsplit(url).path[1:]
        yield from (TftpFile(kind, address, (path,), location) for address in site.dns.addresses_of(url_host(url)))


def _loaders(site: Site4) -> Iterator[TftpFile]:
    for dhcp in site.files.dhcp:
        own = dhcp_addresses(site, dhcp)
        if not own and dhcp.serves_tftp and dhcp.is_installed:  # it may be a proxy DHCP server
            own = facing_addresses(site)
        for file in dhcp.boot_files:
            if "://" in file.name:
                yield from _at_url(site, LOADER, file.name, file.location)
                continue
            addresses = site.dns.addresses_of(file.server) if file.server else own
            yield from (TftpFile(LOADER, address, (file.name,), file.location) for address in addresses)


@once_per_site
def facing_addresses(site: Site4) -> list[str]:
    """The helper's addresses on the nodes' networks, one for each device and family."""
    nodes = [address for node in site.nodes for address in site.nodes.addresses(node)]
    facing = [each for each in site.helper_interfaces if any(overlaps(each.cidr, node) for node in nodes)]
    return list({(each.device, ":" in each.address): each.address for each in reversed(facing)}.values())


def _folders(site: Site4, entry: BootEntry, loaders: list[TftpFile]) -> dict[str, list[str]]:
    """For each server, the folders from which the entry's boot loader may have been loaded."""
    folders: dict[str, list[str]] = {}
    for loader in loaders:
        name = basename(loader.paths[0])
        is_script = name == basename(entry.location.file or "")
        if _LOADERS[entry.loader].search(name) if entry.loader in _LOADERS else is_script:
            folders.setdefault(loader.address, []).append(dirname(loader.paths[0]))
    is_unnamed = not any(dhcp.boot_files for dhcp in site.files.dhcp)
    if is_unnamed and entry.loader in _LOADERS and (found := IN_TFTP_ROOT.fullmatch(entry.location.file or "")):
        return {address: [found["folder"]] for address in facing_addresses(site)}
    return folders


def _images(site: Site4, entry: BootEntry, loaders: list[TftpFile]) -> Iterator[TftpFile]:
    is_moved = entry.loader == "PXELINUX" and any(dhcp.sets_path_prefix for dhcp in site.files.dhcp)
    folders = {} if is_moved or entry.root else _folders(site, entry, loaders)
    for kind, name in (("kernel", entry.kernel), *(("initramfs", name) for name in entry.initrds)):
        if ":" in name or name.startswith("("):  # it names its own server
            yield from _at_url(site, kind, name, entry.location)
            continue
        for address, beside in folders.items():
            paths = [join(folder, name.lstrip("/")) for folder in beside]
            # Builds of GRUB resolve relative paths differently.
            from_root = [name] if name.startswith("/") or entry.loader == "GRUB" else []
            yield TftpFile(kind, address, tuple(dict.fromkeys([*from_root, *paths])), entry.location)
