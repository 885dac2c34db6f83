"""The hash with which coreos-installer verifies an Ignition file. No kernel argument passes one."""

from __future__ import annotations

from collections.abc import Iterator

from ....model.openshift4.boot.kernel_args import file_name, ignition_source
from ....model.openshift4.site import Site4
from ....readers.boot.menu import BootEntry
from ....readers.installer.ignition import Ignition
from ...api import SITE4, Finding, Line, MissingEvidence, check, fail, passed, warn
from .entries import entry_line, over_entries, place

_STOPS = 'coreos-installer stops with "hash mismatch".'


def _has_hashes(site: Site4) -> bool:
    return any(entry.ignition_hash for entry in site.possible_entries)


def _served(site: Site4, url: str) -> list[Ignition]:
    """What the web server has sent, or is certain to send."""
    fetched = site.network.fetched[url].ignitions if url in site.network.fetched else []
    on_disk = [each for file in site.unfetched_files if file.url == url and file.is_certain for each in file.ignitions]
    return [each for each in (*fetched, *on_disk) if each.hashes]


@check("boot.ignition_hash", SITE4, over=over_entries, applies=_has_hashes)
def ignition_hash(site: Site4, entry: BootEntry) -> Iterator[Finding]:
    """Each --ignition-hash that a script spells out is the hash of its Ignition file."""
    source, given = ignition_source(entry), entry.ignition_hash
    if not given or not source:
        return
    name, kind = file_name(source), given.partition("-")[0]
    local = [each for each in site.directory.ignitions if each.hashes]
    served = _served(site, source)
    file = next(iter(served or [each for each in local if file_name(each.file) == name]), None)
    if file is None:
        reason = (
            f"{place(entry)}: --ignition-hash was not checked, because its file was read neither from the web server "
            "nor from the install directory."
        )
        yield MissingEvidence(
            reason, evidence=[entry.location], status="skipped" if site.offline else "unknown"
        ).finding
        return
    seen = entry_line(entry, f"{given[:23]}...")
    seen += [Line(f"{each[:23]}...", file.file) for each in file.hashes if each.startswith(kind)]
    fix = f"Use the digest that `{kind}sum {name}` prints for the file that the machine gets."
    if given in file.hashes:
        where = "on the web server" if served else "in the install directory"
        yield passed(f"Each --ignition-hash that was compared matches its file {where}.", seen)
    elif other := next((each for each in local if given in each.hashes and file_name(each.file) != name), None):
        yield fail(f"The --ignition-hash for {name} is the hash of {file_name(other.file)}. {_STOPS}", fix, seen)
    elif served:
        yield fail(f"The --ignition-hash for {name} does not match the web server's file. {_STOPS}", fix, seen)
    else:
        message = f"The --ignition-hash for {name} does not match the install directory's file."
        yield warn(f"{message} Unless the machine gets a changed copy, {_STOPS}", fix, seen)
