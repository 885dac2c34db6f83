"""Problems that only the installer's sanity checks refuse. An inventory can turn those checks off."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ...knowledge.variables import SKIP_SANITY_CHECKS, SKIPS_SANITY_CHECKS
from ...model.finding import Finding, fail_or_warn, warn
from ...model.host import Host
from ...model.openshift3.site import Site3
from ...readers.source import Line
from ..hosts import each_host

# The hosts whose variables the sanity checks read: all but those that only serve GlusterFS.
configured_hosts = each_host("master", "node", "etcd", "lb", "nfs")


def sanity_skipped(site: Site3, on: Host | None = None) -> list[Line]:
    """The line that turns the sanity checks off, if any. They run on the first master, or a few `on` each node."""
    for host in [on] if on else site.with_role("master")[:1]:
        # The installer omits the bool filter, so the string "false" counts as true.
        if SKIPS_SANITY_CHECKS.overlaps(site.release) and host.value(SKIP_SANITY_CHECKS):
            return host.location(SKIP_SANITY_CHECKS)
    return []


def sanity_failure(
    site: Site3,
    seen: str,
    stop: str,
    otherwise: str,
    fix: str,
    evidence: Iterable[Line],
    on: Host | None = None,
    **details: Any,
) -> Finding:
    """A failure that ends in `stop`, or with the sanity checks off a warning that ends in `otherwise`."""
    if skipped := sanity_skipped(site, on):
        return warn(f"{seen} {if_sanity_skipped(otherwise)}", fix, [*evidence, *skipped], **details)
    return fail_or_warn(f"{seen} {stop}", fix, evidence, **details)


def if_sanity_skipped(effect: str) -> str:
    return f"With {SKIP_SANITY_CHECKS} set the installer continues, but {effect}"
