"""The steps of a postflight that its role and check_cluster share."""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import Any

from ansible.plugins.action import ActionBase

from ..collect.openshift3.lookups import LOOKUP_WINDOW
from ..collect.openshift4.site import new_site_evidence
from ..collect.postflight.collector import UNDECIDED
from ..collect.postflight.openshift3 import HOST_REQUESTS, HOST_SURVEY
from ..errors import ProbeFailed
from ..evidence.cluster_snapshot import Postflight
from ..evidence.document import PostflightEvidence
from ..evidence.host import HostEvidence
from ..model.finding import Finding
from ..model.openshift3.site import cluster_roles
from ..rendering import printable
from ..wording import listing
from .clusters import refuse_several_clusters
from .inventory import loaded_inventory
from .live import show_now
from .options import check_wait, version_option
from .probe import Probe
from .site_options import check_vantage_paths, has_openshift4_groups, selects_openshift4, site_options_of

_REMINDER_SECONDS = 60
_MOST_AWAITED = 6


def new_postflight(action: ActionBase, options: Mapping[str, Any], task_vars: dict[str, Any]) -> PostflightEvidence:
    """The hosts of a 3.x cluster are listed, not yet visited."""
    check_wait(options["wait"])
    generation = _generation(options, task_vars["groups"])
    version = version_option(options["version"], generation)
    section = Postflight(generation, ":".join(options["kubeconfig"]), options["skip"])
    evidence = PostflightEvidence(version=version, offline=options["offline"], postflight=section)
    if generation != 3:
        given = site_options_of(options, task_vars)
        check_vantage_paths(given)
        evidence.openshift4 = new_site_evidence(given)
    if generation != 4:
        evidence.inventory = loaded_inventory(action._loader, task_vars)
    if generation == 3:
        refuse_several_clusters(evidence.require_inventory(), task_vars)
        evidence.hosts = {host: HostEvidence() for host in cluster_roles(evidence.require_inventory().groups)}
    return evidence


def _generation(options: Mapping[str, Any], groups: Mapping[str, list[str]]) -> int:
    if selects_openshift4(options) or has_openshift4_groups(groups):
        return 4
    return 3 if options["version"] or groups.get("OSEv3") or groups.get("nodes") else UNDECIDED


def visit_host(action: ActionBase, task_vars: dict[str, Any]) -> HostEvidence:
    probe = Probe(action, task_vars)
    visit = probe.survey(HOST_SURVEY)
    if visit.survey is not None:
        try:
            visit.connectivity = probe.run(requests=HOST_REQUESTS, seconds=LOOKUP_WINDOW)
        except ProbeFailed as failure:
            visit.lost = str(failure)
    return visit


class Progress:
    """Shows what is awaited when that changes, and now and then."""

    def __init__(self) -> None:
        self._shown, self._when = list[str](), 0.0

    def __call__(self, awaited: list[Finding], seconds_left: float) -> None:
        lines = [
            f"  {each.id}{f' ({listing(each.hosts)})' if each.hosts else ''}: {each.message.partition('. ')[0]}"
            for each in awaited[:_MOST_AWAITED]
        ]
        lines += [f"  and {len(awaited) - _MOST_AWAITED} more"] if len(awaited) > _MOST_AWAITED else []
        if lines != self._shown or time.monotonic() - self._when >= _REMINDER_SECONDS:
            self._shown, self._when = lines, time.monotonic()
            head = f"Waiting up to {seconds_left:.0f} s more for the cluster to settle:"
            show_now("\n".join([head, *map(printable, lines)]))
