"""Problems at which the installer's own health checks stop it."""

from __future__ import annotations

from contextlib import suppress

from ...knowledge.sizes import HEALTH_CHECKED
from ...model.finding import Finding, MissingEvidence, fail, fail_or_warn
from ...model.host import Host
from ...model.openshift3.site import Site3
from ...readers.source import Line


def runs_health_checks(site: Site3, host: Host) -> bool:
    with suppress(MissingEvidence):
        if host.system.is_fedora:
            return False
    return HEALTH_CHECKED.covers_newest(site.release)


def health_check_failure(
    site: Site3, host: Host, name: str, seen: str, fix: str, evidence: list[Line], *, required: bool = False
) -> Finding:
    """A warning if the installer does not run the health check `name`, unless the task has `required` the limit."""
    if runs_health_checks(site, host):
        return fail(f"{seen} The installer stops at its health check {name}.", fix, evidence)
    message = f"{seen} That is below the documented minimum, but the installer does not check it."
    return fail_or_warn(message, fix, evidence, fatal=required)


def number_of(host: Host, variable: str, given: object) -> float:
    """A limit that the inventory sets for a health check."""
    try:
        return float(str(given))
    except ValueError:
        raise MissingEvidence(f"{variable} is not a number.", evidence=host.location(variable)) from None
