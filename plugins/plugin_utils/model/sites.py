"""The site, or the installed cluster, of either generation."""

from __future__ import annotations

from typing import Union

from ..evidence.document import Evidence, PostflightEvidence
from .openshift3.site import Site3
from .openshift4.site import Site4
from .postflight.cluster import Cluster
from .postflight.cluster3 import Cluster3
from .postflight.cluster4 import Cluster4
from .requirements import Requirements

AnySite = Union[Site3, Site4]


def site_of(evidence: Evidence, requirements: Requirements | None = None) -> AnySite:
    return Site4(evidence, requirements) if evidence.openshift4 else Site3(evidence, requirements)


def site_in(evidence: Evidence) -> AnySite | None:
    """None for evidence of logs or of a cluster alone."""
    return site_of(evidence) if evidence.openshift4 or evidence.inventory else None


def cluster_of(evidence: PostflightEvidence) -> Cluster:
    """One whose API has not told its generation counts as 4.x."""
    return Cluster3(evidence) if evidence.postflight.generation == 3 else Cluster4(evidence)
