"""Whether the installer's own health checks stop it on a host."""

from __future__ import annotations

from contextlib import suppress

from ...knowledge.sizes import HEALTH_CHECKED
from ...model.finding import MissingEvidence
from ...model.host import Host
from ...model.openshift3.site import Site3


def runs_health_checks(site: Site3, host: Host) -> bool:
    with suppress(MissingEvidence):
        if host.system.is_fedora:
            return False
    return HEALTH_CHECKED.covers_newest(site.release)


def health_check_stops(site: Site3, host: Host, name: str) -> str:
    if runs_health_checks(site, host):
        return f"The installer stops at its health check {name}."
    return "That is below what the manual asks for, and the installer does not check it."
