"""The Ignition file and the boot image of a worker that is added to a running cluster."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.adding_nodes import LIST_BOOT_IMAGES
from ...knowledge.releases4 import IGNITION_SPECS, Minors
from ...model.finding import COMMAND_FOLLOWS
from ...model.openshift4.boot.kernel_args import file_name
from ...model.openshift4.joining import (
    BootImage,
    images_for,
    worker_ignitions,
)
from ...model.openshift4.site import Site4
from ...readers.installer.ignition import POINTER_CA, Ignition
from ...wording import moment
from ..api import SITE4, Finding, Line, check, fail, passed, unknown, warn
from ..file_problems import file_faults
from .ignition import EXTRACT_FIX, ignitions

IMAGE_FIX = f"Boot the images of the cluster's present release. To list them{COMMAND_FOLLOWS}{LIST_BOOT_IMAGES}"
UNSUPPORTED = 'The machine stops in the initramfs with "unsupported config version".'


def adds_nodes(site: Site4) -> bool:
    return site.options.add_nodes


def worker_files(site: Site4) -> list[Ignition]:
    ignitions(site)  # says why there is none
    return worker_ignitions(site)


@check("ignition.worker", SITE4, applies=adds_nodes)
def worker(site: Site4) -> Iterator[Finding]:
    """When nodes are added, there is a worker.ign that is not a copy of bootstrap.ign, and its CA has not expired."""
    if site.options.install_dir:
        site.require_files()
        yield from file_faults(each for each in site.directory.config_problems if each.fatal and not each.line)
    for each in worker_files(site):
        authorities = [ca for ca in each.certificates if ca.path == POINTER_CA]
        lines = [Line(f'CA "{ca.subject}", valid to {moment(ca.not_after)}', each.file) for ca in authorities]
        if each.is_for_bootstrap:
            message = (
                f"{file_name(each.file)} is the bootstrap machine's file, so its machine does not become a worker."
            )
            yield fail(message, EXTRACT_FIX, [Line("contains the installer's certificates", each.file)])
        elif authorities and all(ca.not_after < site.now for ca in authorities):
            message = f"Every CA in {file_name(each.file)} has expired, so a new worker trusts no server."
            yield fail(message, EXTRACT_FIX, lines)
        else:
            yield passed("The workers' Ignition files have a CA that has not expired.", lines)


def _reads(spec: str, images: Minors) -> bool | None:
    """None if only some of them do, or if the spec is newer than these checks."""
    readers = IGNITION_SPECS.get(spec[:3])
    if readers and spec.startswith("3"):
        readers = readers.overlap(Minors(6))  # earlier ones are OKD's, whose names show no release
    return None if not readers else True if readers.covers(images) else None if readers.overlap(images) else False


def _from(image: BootImage) -> str:
    return f"from {image.minors}" if image.is_named else "a live image, so from 4.6 or later"


@check("boot.spec", SITE4, applies=adds_nodes)
def spec(site: Site4) -> Iterator[Finding]:
    """When nodes are added, the boot image reads the spec version of worker.ign, however old either is."""
    for each in worker_files(site):
        line, images = Line(f"ignition.version: {each.version}", each.file), images_for(site, each)
        for image in images:
            reads, lines = _reads(each.version, image.minors), [line, image.location]
            if reads is False:
                yield fail(
                    f"{file_name(each.file)} has Ignition spec {each.version}, but the boot image is {_from(image)} "
                    f"and cannot read it. {UNSUPPORTED}",
                    EXTRACT_FIX if each.version.startswith("2") else IMAGE_FIX,
                    lines,
                )
            elif reads:
                yield passed("The boot images read the spec version of the workers' Ignition files.", lines)
            else:
                yield _by_release(site, each, lines)
        if not images:
            yield _by_release(site, each, [line])


def _by_release(site: Site4, ignition: Ignition, lines: list[Line]) -> Finding:
    """For a boot image whose name shows no release. It may be the install's, or of the cluster's present release."""
    version, minors = ignition.version, site.release.minors
    if not (readers := IGNITION_SPECS.get(version[:3])):
        return unknown(f"These checks do not know which boot images read Ignition spec {version}.", IMAGE_FIX, lines)
    known = [minors] * bool(site.stated_version) + [site.installed_release.minors] * bool(site.directory.version)
    head = f"{file_name(ignition.file)} has Ignition spec {version}, which needs a boot image of {readers}."
    fix = EXTRACT_FIX if version.startswith("2") else IMAGE_FIX
    if not known:
        fix = "State the cluster's release (shiftready_version), or provide the boot files (shiftready_boot_files)."
        return unknown(f"{head} The boot image's release is not known.", fix, lines)
    if unable := [each for each in known if not readers.overlap(each)]:
        return warn(
            f"{head} The image's release is not known, and one of {unable[0]} cannot read the file.", fix, lines
        )
    return passed(
        f"A boot image of {known[-1]} reads the spec version of the workers' Ignition files. "
        "The images' names show no release.",
        lines,
    )
