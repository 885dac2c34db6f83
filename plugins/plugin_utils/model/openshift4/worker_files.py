"""A site's files without what served only to install the bootstrap machine and the control plane."""

from __future__ import annotations

from dataclasses import replace
from pathlib import PurePosixPath

from ...evidence.site_files import SiteFiles
from ...evidence.site_options import SiteOptions
from ...knowledge.site4 import role_in_name
from ...readers.boot.menu import BootEntry
from ...readers.installer.ignition import Ignition
from ..names import short
from .boot import kernel_args


def _is_old_name(file: str) -> bool:
    return role_in_name(kernel_args.file_name(file)) not in ("", "worker")


def _is_old_file(ignition: Ignition) -> bool:
    if kernel_args.role_of_file(ignition.file) == "worker":
        return False
    return _is_old_name(ignition.file) or ignition.is_for_bootstrap or any(map(_is_old_name, ignition.sources))


def _is_for_worker(entry: BootEntry, files: SiteFiles, options: SiteOptions) -> bool:
    """A worker's entry that fetches master.ign is a fault, and must stay."""
    ip, leases = kernel_args.static_ip(entry), files.reservations_with(kernel_args.mac_of(entry))
    names = [entry.label, short(ip.hostname), *(short(each.hostname or each.label) for each in leases)]
    own = {ip.address, *(each.address for each in leases), *names} - {""}
    if listed := [node for node in options.nodes if own & {node.address, short(node.name)}]:
        names = [listed[0].role]
    roles = map(role_in_name, [*names, PurePosixPath(entry.location.file or "").name * (not entry.is_scripted)])
    role, source = next(filter(None, roles), ""), kernel_args.ignition_source(entry)
    return role == "worker" or not (_is_old_name(source) or (role and kernel_args.role_of_file(source) != "worker"))


def worker_files(files: SiteFiles, options: SiteOptions) -> SiteFiles:
    entries = [each for each in files.boot_entries if _is_for_worker(each, files, options)]
    urls = set(map(kernel_args.ignition_url, entries))
    directory = replace(
        files.directory,
        ignitions=[each for each in files.directory.ignitions if not _is_old_file(each)],
        ignition_problems=[
            each
            for each in files.directory.ignition_problems
            if each.file.endswith(".ign") and not _is_old_name(each.file)
        ],
    )
    served = [each for each in files.served if (each.url and each.url in urls) or not _is_old_name(each.file)]
    return replace(files, directory=directory, boot_entries=entries, served=served)
