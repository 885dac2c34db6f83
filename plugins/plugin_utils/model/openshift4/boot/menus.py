"""The menus and modules that PXELINUX and GRUB request from the TFTP server."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from posixpath import dirname, join, split
from typing import Any, NamedTuple

from ....evidence.host import ProbeResults
from ....evidence.site_options import Node
from ....readers.addresses import parse_address
from ....readers.boot.dhcp import Reservation
from ....readers.boot.menu import BootEntry
from ..site import Site4
from . import naming, netboot
from .netboot import TftpFile

SENT, MISSING, DENIED, EMPTY, SILENT = "sent", "missing", "denied", "empty", "dropped"
_MAX_NODES = 64  # the server starts a process for each request
_FIRST_WITH_LIBRARIES = 5  # SYSLINUX version
_ACCESS_DENIED = 2  # a TFTP error code
_MODULE_FOLDERS = ("", "boot/isolinux", "isolinux", "boot/syslinux", "syslinux")  # core/elflink/load_env32.c
_LIBRARIES = {"menu.c32": ("libutil.c32",), "vesamenu.c32": ("libutil.c32", "libcom32.c32")}


class Search(NamedTuple):
    """The paths that a boot loader tries for one file, in order."""

    loader: TftpFile
    what: str  # a MAC address, or a label for the module
    paths: tuple[str, ...]
    node: Node | None = None  # for a menu
    reservation: Reservation | None = None
    is_library: bool = False

    @property
    def key(self) -> str:
        return f"{self.loader.address} {self.loader.paths[0]} {self.what}"


def outcome(answer: Mapping[str, Any]) -> str:
    if answer.get("outcome") == "refused":
        return DENIED if answer.get("code") == _ACCESS_DENIED or "denied" in answer.get("said", "") else MISSING
    return str(answer["outcome"]) if answer.get("outcome") in (SENT, EMPTY) else SILENT


def entries_for(site: Site4, loader: TftpFile) -> list[BootEntry]:
    kind = netboot.menu_kind(loader.paths[0])
    return [entry for entry in site.boot_entries if entry.loader == kind]


def syslinux_release(loader: TftpFile, answers: ProbeResults) -> int:
    """The major version, or 0 if unknown."""
    return int(answers.get(f"{loader.address} {loader.paths[0]}", {}).get("syslinux", 0))


def searches(site: Site4, answers: ProbeResults) -> list[Search]:
    """The searches of each boot loader that the server sent and that has menus among the given files."""
    found: list[Search] = []
    for loader in netboot.tftp_files(site):
        if loader.kind != netboot.LOADER or not entries_for(site, loader):
            continue
        if outcome(answers.get(f"{loader.address} {loader.paths[0]}", {})) != SENT:
            continue
        if not netboot.is_syslinux(loader.paths[0]):
            found += _menus(site, loader)
        elif not any(dhcp.sets_path_prefix for dhcp in site.files.dhcp):
            found += _modules(site, loader, syslinux_release(loader, answers))
            found += () if any(dhcp.sets_config_file for dhcp in site.files.dhcp) else _menus(site, loader)
    return found


def _modules(site: Site4, loader: TftpFile, release: int) -> Iterator[Search]:
    folder = dirname(loader.paths[0])

    def paths(*names: str) -> tuple[str, ...]:
        return tuple(join(folder, inner, name.lstrip("/")) for inner in _MODULE_FOLDERS for name in names)

    named = list(dict.fromkeys(name for entry in entries_for(site, loader) for name in entry.modules))
    named = [name for name in named if ":" not in name]  # a colon names another server
    yield from (Search(loader, f"module {number}", paths(name)) for number, name in enumerate(named))
    if not 0 < release < _FIRST_WITH_LIBRARIES:
        core = ("ldlinux.e64", "ldlinux.e32") if loader.paths[0].lower().endswith(".efi") else ("ldlinux.c32",)
        needed = [core, *dict.fromkeys((each,) for name in named for each in _LIBRARIES.get(name, ()))]
        for number, names in enumerate(needed):
            yield Search(loader, f"library {number}", paths(*names), is_library=True)


def _menus(site: Site4, loader: TftpFile) -> Iterator[Search]:
    nodes = sorted(site.nodes, key=lambda node: node.role == "worker")
    known = [(node, each) for node in nodes[:_MAX_NODES] for each in naming.reservations(site, node) if each.mac]
    folder = dirname(loader.paths[0])
    for node, reservation in known:
        address = parse_address("".join(site.dns.addresses_of(reservation.address)[:1]))
        digits = f"{int(address):08X}" if address and address.version == 4 else ""
        names = ["01-" + reservation.mac.replace(":", "-"), *(digits[:end] for end in range(len(digits), 0, -1))]
        if netboot.is_syslinux(loader.paths[0]):
            paths = [join(folder, "pxelinux.cfg", name) for name in (*names, "default")]
        else:
            names = [*(f"grub.cfg-{name}" for name in names), "grub.cfg"]
            paths = [join(each, name) for each in _grub_folders(site, loader) for name in names]
        yield Search(loader, reservation.mac, tuple(paths), node, reservation)
    if not known and netboot.is_syslinux(loader.paths[0]):
        default = "pxelinux.cfg/default"
        if any((entry.location.file or "").endswith(default) for entry in entries_for(site, loader)):
            yield Search(loader, "any machine", (join(folder, default),))


def _grub_folders(site: Site4, loader: TftpFile) -> list[str]:
    """Each build of GRUB has its own prefix, so the folder of the given menu is tried too."""
    folder, name = split(loader.paths[0])
    in_root = (netboot.IN_TFTP_ROOT.fullmatch(entry.location.file or "") for entry in entries_for(site, loader))
    own = dirname(folder) if name.startswith("core.") else folder
    given = (found["folder"].rstrip("/") for found in in_root if found)
    return list(dict.fromkeys([own, *given, "EFI/redhat", "grub"]))
