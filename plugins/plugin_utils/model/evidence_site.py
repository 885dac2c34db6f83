"""The site in evidence of any kind."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from . import diagnosis
from .openshift4.site import SECTION
from .sites import AnySite, site_of


def telling_part(evidence: Mapping[str, Any]) -> Mapping[str, Any]:
    """Where a section holds the evidence of several phases, that of the diagnosis, or else of the first."""
    sections = (section for name, section in evidence.items() if name != "hosts" and isinstance(section, Mapping))
    phases = [part for each in sections for part in each.values() if isinstance(part, Mapping) and "token" in part]
    return next((phase for phase in phases if diagnosis.SECTION in phase), phases[0] if phases else evidence)


def site_in(evidence: Mapping[str, Any]) -> AnySite | None:
    """None for evidence of logs or of a cluster alone."""
    return site_of(evidence) if SECTION in evidence or evidence.get("inventory") else None
