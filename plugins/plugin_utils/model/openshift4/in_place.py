"""A single node that bootstraps itself from the live system, and then writes its disk."""

from __future__ import annotations

from .inputs import SiteInputs

DISK_KEY = "bootstrapInPlace.installationDisk"


def installation_disk(site: SiteInputs) -> str:
    """The installer pastes the value into a command line, so it may include options. The agent installer ignores it."""
    words = [] if site.directory.is_for_agent else str(site.setting(DISK_KEY) or "").split()
    operands = [word for word in words if not word.startswith("-")]
    return next((word for word in operands if word.startswith("/dev/")), "".join(operands[-1:]))
