"""The Ignition files, in the install directory and on the web server."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from urllib.parse import urlsplit

from ...knowledge.adding_nodes import EXTRACT_WORKER, NODE_IMAGE
from ...knowledge.releases4 import IGNITION_SPECS, LIVE_IMAGES
from ...knowledge.site4 import API, API_INT, JOINING_ROLES, MACHINE_CONFIG, a_role
from ...model.finding import COMMAND_FOLLOWS
from ...model.names import url_host
from ...model.openshift4.boot.kernel_args import file_name, role_of_file
from ...model.openshift4.joining import answered_fetches, server_urls, worker_ignitions
from ...model.openshift4.site import Site4
from ...readers.addresses import is_address
from ...readers.installer.ignition import Ignition
from ...readers.source import Problem
from ...wording import listing, moment
from ..api import SITE4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, warn
from ..file_problems import file_faults
from ..severity import in_releases
from .config_rules import require_directory

# Without the installer's log, nothing shows that an install has succeeded.
REGENERATE_FIX = (
    "If a cluster already runs from this directory, keep both; to add nodes to it, say so (shiftready_add_nodes). "
    "Otherwise generate the Ignition files in a new, empty directory, copy them to the web server or into the ISO "
    "image, and reinstall any machine that has booted. `rm *` leaves the hidden state file, and its certificates would "
    "be reused."
)
EXTRACT_FIX = (
    "Use the cluster's own worker.ign, and copy it to the web server or the image. "
    f"To get it{COMMAND_FOLLOWS}{EXTRACT_WORKER}"
)


def replace_fix(site: Site4) -> str:
    return EXTRACT_FIX if site.has_cluster else REGENERATE_FIX


def ignition_faults(site: Site4, problems: Iterable[Problem]) -> Iterator[Finding]:
    """The installer cannot write a running cluster's files again."""
    for each in file_faults(problems):
        yield replace(each, fix=EXTRACT_FIX) if site.has_cluster and "new directory" in each.fix else each


def _no_files(site: Site4) -> MissingEvidence:
    if not site.is_installed:
        return MissingEvidence("There are no Ignition files yet.", status="skipped")
    return MissingEvidence(
        f"There is no worker.ign. An image from `{NODE_IMAGE}` needs none.",
        fix="For any other boot image, put it into the directory (shiftready_install_dir). To get it, run "
        + EXTRACT_WORKER,
        status="skipped",
    )


def ignitions(site: Site4) -> list[Ignition]:
    """The local and served files that could be read. Raises MissingEvidence if there is none."""
    if found := [*(each for each in site.directory.ignitions if each.version), *site.served_ignitions]:
        return found
    if site.options.install_dir or not site.is_installed:
        require_directory(site)
    if site.directory.ignitions or site.directory.ignition_problems:
        raise MissingEvidence("No Ignition file can be read.", "ignition.file")
    raise _no_files(site)


@check("ignition.file", SITE4)
def file(site: Site4) -> Iterator[Finding]:
    """Each local Ignition file is JSON with a spec version, and its files, units and URLs are valid."""
    require_directory(site)
    directory = site.directory
    if not directory.ignitions and not directory.ignition_problems:
        raise _no_files(site)
    problems = [*directory.ignition_problems, *(p for each in directory.ignitions for p in each.problems)]
    yield from ignition_faults(site, problems)
    claim = "Each Ignition file is JSON with a spec version, valid paths and unit names, and decodable content."
    yield passed(claim, [Line(f"ignition.version: {each.version}", each.file) for each in directory.ignitions])


@check("ignition.spec", SITE4, applies=lambda site: not site.is_installed)
def spec(site: Site4) -> Iterator[Finding]:
    """The release's boot image supports the spec version of each file."""
    release = site.release
    fix = "Generate the file with this release's installer. Use the same spec version in your own files."
    fix = EXTRACT_FIX if site.has_cluster else fix
    for each in ignitions(site):
        supported = IGNITION_SPECS.get(each.version[:3])
        location = [Line(f"ignition.version: {each.version}", each.file)]
        message = (
            f"Ignition spec {each.version} does not work with {'OKD ' if release.is_okd else ''}{release.minors}. "
            'Machines stop in the initramfs with "unsupported config version".'
        )
        if supported is None or each.version.endswith("experimental"):
            yield warn(f"No known boot image supports Ignition spec {each.version}.", fix, location)
        elif not supported.overlap(release.minors) or (release.is_okd and each.version.startswith("2")):
            yield fail(message, fix, location)
        elif each.version.startswith("3") and not release.is_okd and not LIVE_IMAGES.overlap(release.minors):
            yield warn(f"{message} Before 4.6, only OKD supports spec 3.", fix, location)
        elif not supported.covers(release.minors):
            too_old = release.minors._replace(last=supported.first - 1)
            yield from in_releases(site, too_old, fail(message, fix, location))
        else:
            yield passed(f"The boot images of {release.minors} support each Ignition file's spec version.", location)


def _pointers(site: Site4) -> list[tuple[Ignition, str]]:
    found = ignitions(site)
    return [
        (each, url) for each in (worker_ignitions(site) if site.is_installed else found) for url in server_urls(each)
    ]


@check("ignition.pointer", SITE4, applies=_pointers)
def pointer(site: Site4) -> Iterator[Finding]:
    """master.ign and worker.ign point at their own pool on this cluster's machine config server."""
    verified = {fetch.url for fetch, answer in answered_fetches(site) if answer.is_trusted}
    for each, url in _pointers(site):
        parts, host, location = urlsplit(url), url_host(url), [Line(f"source: {url}", each.file)]
        role, pool = role_of_file(each.file), file_name(parts.path)
        if not is_address(host) and host not in (site.endpoint(API_INT), site.endpoint(API)):
            message = f"The file points at {host}, so machines cannot get the configuration of {site.domain}."
            yield fail(message, replace_fix(site), location)
        elif is_address(host) and site.topology.needs_node_records and parts.scheme == "https" and url not in verified:
            message = f"The file points at {host}, but the server's certificate is only for {site.endpoint(API_INT)}."
            yield warn(message, "Restore the host name, and fix DNS instead.", location)
        if (parts.scheme, parts.port) not in (("https", MACHINE_CONFIG.port), ("http", MACHINE_CONFIG.port + 1)):
            message = f"The URL is wrong: the machine config server uses https on port {MACHINE_CONFIG.port}."
            yield fail_or_warn(
                message, "Restore the installer's URL.", location, fatal=parts.port in (None, MACHINE_CONFIG.port)
            )
        elif parts.scheme == "https" and not each.root_ca:
            message = 'The file lacks the cluster CA. Machines fail with "certificate signed by unknown authority".'
            yield fail(message, "Keep ignition.security.tls as the installer wrote it.", location)
        if role != pool and {role, pool} <= set(JOINING_ROLES):
            message = f"The file for {a_role(role)} fetches the configuration of {a_role(pool)}."
            yield fail(message, f"Use the installer's {role}.ign.", location)
        whose = "the machine config server's port" if is_address(host) else "this cluster's machine config server"
        yield passed(f"The Ignition files point at {whose}, and master and worker are not swapped.", location)


@check("ignition.same_run", SITE4)
def same_run(site: Site4) -> Iterator[Finding]:
    """All Ignition files and the installer's state file come from the same installer run, and so share a root CA."""
    found = ignitions(site)
    local = [each for each in site.directory.ignitions if each.root_ca]
    owners = [(each.file, each.root_ca) for each in local or found]  # ignition.served compares local with served
    owners += [(state.file, state.root_ca) for state in site.directory.states]
    authorities = [(name, authority) for name, authority in owners if authority]
    if not authorities:
        raise MissingEvidence("No file contains the cluster's root CA.")
    lines = [Line(f"root CA {ca.fingerprint[:12]}, created {moment(ca.not_before)}", name) for name, ca in authorities]
    if len({authority.fingerprint for _, authority in authorities}) > 1:
        yield fail(
            f"{listing(file_name(name) for name, _ in authorities)} come from different runs of the installer. "
            'Machines fail with "x509: certificate signed by unknown authority".',
            replace_fix(site),
            lines,
        )
    elif len(authorities) > 1:
        yield passed(
            "The Ignition files that contain a root CA all have the same one, so they come from one run.", lines
        )


def _used_directory(site: Site4) -> Finding:
    """Only the admin knows whether the next step is another cluster or more nodes."""
    directory = site.directory
    ends = [each.not_after for file in directory.ignitions for each in file.cluster_certificates]
    ends += (each.not_after for state in directory.states for each in state.certificates)
    has_expired = min(ends, default=site.now) < site.now
    has_new_config = any(not config.recovered for config in directory.configs) and not directory.ignitions
    reuse = "For a new cluster, use a new, empty directory, and keep this one for the credentials in auth/."
    add = "To add nodes to the cluster, say so (shiftready_add_nodes)."
    if directory.is_complete:
        message, fix = "The installer's log shows that a cluster was already installed from this directory.", ""
    else:
        message = (
            "The installer's log shows that a cluster was already bootstrapped from this directory. "
            "Its install may still be going on."
        )
        fix = "To finish it, run the installer's `wait-for install-complete`. "
    if not directory.is_emptied:
        message += " A new install would reuse that cluster's certificates, and adding nodes needs other checks."
    return fail_or_warn(
        message,
        f"{fix}{add} {reuse}",
        [Line(f"{'install' if directory.is_complete else 'bootstrap'} completed", site.options.install_dir)],
        fatal=directory.holds_cluster or has_expired or (has_new_config and bool(directory.states)),
    )


@check("ignition.reused_directory", SITE4, applies=lambda site: not site.options.add_nodes)
def reused_directory(site: Site4) -> Iterator[Finding]:
    """The install directory has no state file from an earlier attempt, and its last install has not bootstrapped."""
    require_directory(site)
    directory = site.directory
    if directory.was_installed:
        yield _used_directory(site)
        return
    has_new_config = any(not config.recovered for config in directory.configs)
    for state in directory.states:
        if state.root_ca and has_new_config and not (directory.has_manifests or directory.ignitions):
            yield fail(
                "The directory has a new install-config.yaml, but also a state file from "
                f"{moment(state.root_ca.not_before)}. "
                "The installer will reuse its certificates, which expire 24 hours after that time.",
                REGENERATE_FIX,
                [Line("contains certificates", state.file)],
            )
            return
    found = [each.file for kind in (directory.configs, directory.states, directory.ignitions) for each in kind]
    yield passed(
        "The install directory has no state file from an earlier attempt, and no log shows that it has bootstrapped.",
        [Line(f"contains {listing(map(file_name, found))}", site.options.install_dir)] if found else [],
    )
