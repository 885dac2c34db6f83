"""The Ignition files of the web server: as it has sent them, or else as they lie in its folders."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...evidence.site_files import ServedFile
from ...model.openshift4.boot.kernel_args import file_name, role_of_file
from ...model.openshift4.boot.urls import boot_urls
from ...model.openshift4.inputs import not_given
from ...model.openshift4.joining import answered_fetches
from ...model.openshift4.site import Site4
from ...readers.installer.ignition import Ignition
from ...wording import listing, moment
from ..api import SITE4, Finding, Line, MissingEvidence, check, fail, passed, unknown, warn
from .ignition import EXTRACT_FIX, ignition_faults
from .shared import BOOT_STALLS, CHMOD_FIX

_COPY_FIX = "Copy the install directory's .ign files to the web server again."


@check("ignition.served", SITE4, live=True, offline_too=lambda site: site.files.served)
def served(site: Site4) -> Iterator[Finding]:
    """The web server serves valid Ignition files that match those in the install directory."""
    on_disk = site.unfetched_files
    fetched = {url: result.ignitions for url, result in site.network.fetched.items() if result.ignitions}
    if not on_disk:
        site.require_network()
        if not site.network.fetched:
            raise not_given("URL of an Ignition file was", "ignition_url")
        if not fetched:
            raise MissingEvidence("No Ignition file could be fetched.", "boot.download")
    local = [each for each in site.directory.ignitions if each.version]
    for each in (each for ignitions in fetched.values() for each in ignitions):
        yield from ignition_faults(site, each.problems)
        if each.version and local:
            yield from _compared(site, each, local, [Line("as served", each.file)])
    for file in on_disk:
        yield from (each if file.is_certain else _doubted(each) for each in _on_disk(site, file, local))
    yield from _out_of_reach(on_disk, is_generated=bool(local))
    examined = {*fetched, *(each.url for each in on_disk if site.offline)}
    if others := [each.url for each in boot_urls(site) if each.is_ignition and each.url not in examined]:
        yield _not_examined(site, others)
    if not local:
        raise MissingEvidence("There are no local Ignition files to compare with the served ones.", status="skipped")


def _not_examined(site: Site4, urls: list[str]) -> Finding:
    lines = [Line("not fetched", url) for url in urls]
    if site.offline:
        reason = "The run was offline, and the web server's configuration does not show the file behind each URL."
        return MissingEvidence(reason, evidence=lines, status="skipped").finding
    return unknown("An Ignition file could not be fetched.", evidence=lines, caused_by="boot.download")


def _doubted(finding: Finding) -> Finding:
    if finding.status != "fail":
        return finding
    return replace(finding, status="warn", message=f"If the nodes fetch this file: {finding.message}")


def _lines(file: ServedFile) -> list[Line]:
    return [Line(f"served as {file.url}" if file.url else "in a web root", file.file), *file.directives]


def _on_disk(site: Site4, file: ServedFile, local: list[Ignition]) -> Iterator[Finding]:
    if not (file.ignitions or file.is_missing or file.denials):
        fix = "Run the check as root (--become)."
        yield unknown("An Ignition file in the web server's folder could not be read.", fix, _lines(file))
    for each in file.ignitions:
        yield from ignition_faults(site, each.problems)
        if file.cluster not in ("", site.known_domain) and all(each.digest != own.digest for own in local):
            message = f"The web server's {file_name(file.file)} is for the cluster {file.cluster}, not {site.domain}."
            fix = EXTRACT_FIX if site.is_installed else _COPY_FIX
            yield fail(message, f"If two clusters share the server, give each its own URL. {fix}", _lines(file))
        elif each.version and local:
            yield from _compared(site, each, local, _lines(file))


def _out_of_reach(files: list[ServedFile], *, is_generated: bool) -> Iterator[Finding]:
    if denied := [each for each in files if each.denials]:
        names = listing(file_name(each.file) for each in denied)
        has_folder = any(line.file != each.file for each in denied for line in each.denials)
        yield fail(
            f"The web server's user may not read {names}, so the server returns HTTP 403. {BOOT_STALLS}",
            CHMOD_FIX + " Each folder above it needs the mode 755." * has_folder,
            [line for each in denied for line in (*each.denials, *each.directives)],
        )
    if is_generated and (missing := [each for each in files if each.is_missing]):
        yield warn(  # not a failure, since another server may answer on that port
            f"By its configuration, the web server has no file for {listing(each.url for each in missing)}.",
            "Copy each file to that path, or correct the URL.",
            [line for each in missing for line in (Line("no such file", each.file), *each.directives)],
        )


def _beside_local_copy(site: Site4, remote: Ignition, local: list[Ignition], location: list[Line]) -> Iterator[Finding]:
    """Either may be the newer one from the cluster. Where the server has answered, ignition.server_ca says which."""
    own = {each.fingerprint for file in local for each in file.certificates}
    if any(answer.certificates for fetch, answer in answered_fetches(site) if fetch.ignition is remote):
        yield passed("The web server's Ignition files are valid.", location)
    elif own and remote.root_ca and own.isdisjoint(each.fingerprint for each in remote.certificates):
        message = (
            f"The web server's {file_name(remote.file)} and the local one have different CAs. "
            "One is from another install, or from before the cluster rotated that CA."
        )
        yield warn(message, EXTRACT_FIX, location)
    elif own and remote.root_ca:
        yield passed("The web server's Ignition files share a CA with the local ones.", location)


def _compared(site: Site4, remote: Ignition, local: list[Ignition], location: list[Line]) -> Iterator[Finding]:
    name, role = file_name(remote.file), role_of_file(remote.file)
    copies = [each for each in local if each.digest == remote.digest]
    same_name = next((each for each in local if file_name(each.file) == name), None)
    authorities = {each.root_ca.fingerprint for each in local if each.root_ca}
    if copies:
        if role and all(role_of_file(copy.file) not in ("", role) for copy in copies):
            yield fail(f"The web server's {name} is a copy of {file_name(copies[0].file)}.", _COPY_FIX, location)
        else:
            line = Line(f"the same as {copies[0].file}", remote.file)
            yield passed("The web server's Ignition files are the same as those in the install directory.", [line])
    elif site.is_installed:
        yield from _beside_local_copy(site, remote, local, location)
    elif remote.root_ca and authorities and remote.root_ca.fingerprint not in authorities:
        message = (
            f"The web server's {name} comes from another run of the installer ({moment(remote.root_ca.not_before)}). "
            'The install fails with "x509: certificate signed by unknown authority".'
        )
        yield fail(message, _COPY_FIX, location)
    elif same_name:
        message = f"The web server's {name} differs from {same_name.file}."
        yield warn(message, f"{_COPY_FIX} Ignore this if you edited it there.", location)
    elif remote.root_ca and authorities:
        line = Line(f"root CA {remote.root_ca.fingerprint[:12]}", remote.file)
        yield passed("Served Ignition files without a local copy contain the install directory's root CA.", [line])
    else:
        reason = "A served Ignition file has no counterpart in the install directory, and no root CA to compare."
        yield MissingEvidence(reason, evidence=location, status="skipped").finding
