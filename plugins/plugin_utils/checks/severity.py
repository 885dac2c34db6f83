"""Turning a failure into a warning where it is not certain."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..knowledge.releases4 import Minors
from ..model.finding import Finding
from ..model.openshift4.site import Site4


def softened(finding: Finding, reason: str) -> Finding:
    return replace(finding, status="warn", message=f"{finding.message} {reason}")


def in_releases(site: Site4, hit: Minors, finding: Finding) -> Iterator[Finding]:
    """If it depends on the release and that is not known exactly, a failure becomes a warning."""
    if hit.covers(site.release.minors):
        yield finding
    elif hit.overlap(site.release.minors):
        yield softened(finding, f"This applies to {hit}. To be sure, state the exact release (shiftready_version).")
