"""Whether the openshift-install that was found is the one of this site."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from ...evidence.installer_program import InstallerProgram
from ...evidence.site_files import InstallDirectory
from ...wording import STATED_RELEASE


class InstallerChoice(NamedTuple):
    is_of_site: bool = False  # so its version, release image and architecture are the site's
    has_authority: bool = False  # its rules are those that the install will meet
    other_version: str = ""  # that contradicts it
    other_source: str = ""


def _numbers(version: str) -> list[str]:
    found = re.search(r"\d+\.\d+(?:\.\d+)?", version)
    return found[0].split(".") if found else []


def choose_installer(program: InstallerProgram, stated: str, directory: InstallDirectory) -> InstallerChoice:
    """Generated files keep the release that wrote them. A log alone may be from a failed attempt with another."""
    is_consumed = bool(directory.states or directory.ignitions or directory.has_manifests)
    others = [(stated, STATED_RELEASE), (directory.version if is_consumed else "", directory.version_source)]
    own = _numbers(program.version)
    for version, source in others:
        if any(one != other for one, other in zip(own, _numbers(version))):
            return InstallerChoice(False, program.is_named or own[:2] == _numbers(version)[:2], version, source)
    is_of_site = bool(program.path) and (program.is_named or not is_consumed or bool(own and directory.version))
    is_unverified = not own and bool(stated) and not program.is_named  # a build from source
    return InstallerChoice(is_of_site and not is_unverified, bool(program.path) and not is_unverified)


def with_release_of(program: InstallerProgram, directory: InstallDirectory) -> InstallDirectory:
    directory = replace(directory, release_image=directory.release_image or program.release_image)
    return replace(directory, version=program.version, version_source="the installer") if program.version else directory
