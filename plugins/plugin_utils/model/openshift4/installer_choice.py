"""Whether the openshift-install that was found is the one of this site."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from ...evidence.installer_program import InstallerProgram
from ...evidence.site_files import InstallDirectory
from ...knowledge.systems import ARCHITECTURES_4
from ...readers.installer.images import parse_image
from ...wording import STATED_RELEASE


class InstallerChoice(NamedTuple):
    is_of_site: bool = False  # so its version, release image and architecture are the site's
    has_authority: bool = False  # its rules are those that the install will meet
    other_version: str = ""  # that contradicts it
    other_source: str = ""
    other_image: str = ""  # the stated release image, if it cannot be the installer's


def _numbers(version: str) -> list[str]:
    found = re.search(r"\d+\.\d+(?:\.\d+)?", version)
    return found[0].split(".") if found else []


def _is_other_image(program: InstallerProgram, image: str) -> bool:
    """A mirror changes the name but keeps the digest. A tag shows only the version and the architecture."""
    stated, own = (getattr(parse_image(each), "reference", "") for each in (image, program.release_image))
    if stated == own or (":" in stated and ":" in own):
        return stated != own
    tag = re.fullmatch(rf"(\d\.\d+\.\d+\S*)-({'|'.join(ARCHITECTURES_4.values())}|multi)", stated)
    architecture = ARCHITECTURES_4.get(program.architecture, program.architecture)
    return bool(tag and (program.version not in ("", tag[1]) or architecture not in ("", tag[2])))


def choose_installer(
    program: InstallerProgram, stated: str, image: str, directory: InstallDirectory
) -> InstallerChoice:
    """Generated files keep the release that wrote them. A log alone may be from a failed attempt with another."""
    is_consumed = bool(directory.states or directory.ignitions or directory.has_manifests)
    others = [(stated, STATED_RELEASE), (directory.version if is_consumed else "", directory.version_source)]
    own = _numbers(program.version)
    for version, source in others:
        if any(one != other for one, other in zip(own, _numbers(version))):
            return InstallerChoice(False, program.is_named or own[:2] == _numbers(version)[:2], version, source)
    if _is_other_image(program, image):
        return InstallerChoice(program.is_named, program.is_named, other_image=image)
    is_of_site = bool(program.path) and (program.is_named or not is_consumed or bool(own and directory.version))
    is_unverified = not own and bool(stated) and not program.is_named  # a build from source
    return InstallerChoice(is_of_site and not is_unverified, bool(program.path) and not is_unverified)


def with_release_of(program: InstallerProgram, directory: InstallDirectory) -> InstallDirectory:
    directory = replace(directory, release_image=directory.release_image or program.release_image)
    return replace(directory, version=program.version, version_source="the installer") if program.version else directory
