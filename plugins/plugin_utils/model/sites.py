"""The site, or the installed cluster, of either generation."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Union

from .openshift3.site import Site
from .openshift4.site import SECTION, Site4
from ..evidence import cluster_snapshot as seen
from .postflight.cluster import Cluster
from .postflight.cluster3 import Cluster3
from .postflight.cluster4 import Cluster4
from .requirements import Wanted

AnySite = Union[Site, Site4]


def site_of(evidence: Mapping[str, Any], wanted: Wanted | None = None) -> AnySite:
    if SECTION not in evidence:
        return Site(evidence, wanted)
    site = Site4(evidence, wanted)
    site.given.names |= {name: list(addresses) for name, addresses in site.wanted.names.items()}
    return site


def cluster_of(evidence: Mapping[str, Any]) -> Cluster:
    """One whose API has not told its generation counts as 4.x."""
    return Cluster3(evidence) if evidence[seen.SECTION]["generation"] == 3 else Cluster4(evidence)
