"""Determining which installer an inventory is meant for."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ...errors import InputError
from ...evidence.inventory import Setting
from ...knowledge.releases import Release

VERSION_VARIABLES = ("openshift_release", "openshift_image_tag", "openshift_pkg_version")


class ReleaseChoice(NamedTuple):
    release: Release
    source: str
    guessed: bool = False


def series_of(setting: Setting | None) -> Release | None:
    """The minor release that a version variable names, from the text as typed: 3.10, not the number 3.1."""
    if setting is None or setting.state != "set":
        return None
    try:
        return Release.parse(setting.typed or str(setting.value)).series
    except InputError:
        return None


def choose_release(stated: str | None, installed: str | None, settings: Iterable[Setting]) -> ReleaseChoice:
    if stated:
        return ReleaseChoice(Release.parse(stated), "shiftready_version")
    if installed:
        return ReleaseChoice(Release.parse(installed), "the installer's own files")
    by_name: dict[str, Setting] = {}
    for setting in settings:
        by_name.setdefault(setting.name, setting)
    for name in VERSION_VARIABLES:
        # The patch level here is OpenShift's, and the installer's may differ.
        if series := series_of(by_name.get(name)):
            return ReleaseChoice(series, name)
    if "openshift_node_group_name" in by_name:
        return ReleaseChoice(Release.between("3.10", "3.11"), "the use of node groups", guessed=True)
    if "openshift_node_labels" in by_name:
        return ReleaseChoice(Release.between("3.0", "3.9"), "the use of openshift_node_labels", guessed=True)
    return ReleaseChoice(
        Release.between("3.0", "3.11"), "the supported range, since no input names a release", guessed=True
    )
