"""Collecting the facts of a host in an installed 3.x cluster."""

from __future__ import annotations

from ..collect.openshift3.lookups import LOOKUP_WINDOW
from ..collect.postflight.openshift3 import HOST_FACTS, HOST_REQUESTS
from ..errors import ProbeFailed
from ..evidence.host import HostEvidence
from .probe import Probe


def cluster_host_facts(probe: Probe) -> HostEvidence:
    host = probe.collect_facts(HOST_FACTS)
    if host.facts is not None:
        try:
            host.connectivity = probe.run(requests=HOST_REQUESTS, seconds=LOOKUP_WINDOW)
        except ProbeFailed as failure:
            host.lost = str(failure)
    return host
