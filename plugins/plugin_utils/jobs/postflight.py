"""Postflight: reads the API of an installed cluster. For 3.x the caller adds the evidence of the hosts."""

from __future__ import annotations

import time

from ..collect.openshift4.site import new_site_evidence
from ..collect.postflight.collector import UNDECIDED
from ..errors import InputError
from ..evidence.cluster_snapshot import Postflight
from ..evidence.document import PostflightEvidence
from ..evidence.host import HostEvidence
from ..model.finding import Finding
from ..model.openshift3.site import cluster_roles
from ..options import Options
from ..rendering import printable
from ..wording import listing
from .clusters import refuse_several_clusters
from .context import Context, Inventory, Show, run_options_of
from .site_options import (
    has_openshift3_groups,
    has_openshift4_groups,
    selects_openshift4,
    site_options_of,
    version_option,
)

_REMINDER_SECONDS = 60
_MOST_SHOWN = 6


def start(options: Options, context: Context) -> PostflightEvidence:
    """The caller then runs a ClusterWatcher on the evidence, unless the run is offline."""
    evidence = new_evidence(options, context.inventory)
    evidence.run_options, section = run_options_of(options, context.host_skips), evidence.postflight
    if not evidence.offline:
        evidence.hosts |= context.inventory.pending_hosts(evidence.hosts)
    if section.generation != 3 and options.vantage:
        paths = filter(None, section.kubeconfig.split(":"))
        if options.vantage != "localhost" and not all(path.startswith("/") for path in paths):
            raise InputError(f"the kubeconfig is read on {options.vantage}, so its path must be absolute")
        section.vantage = options.vantage
    return evidence


def new_evidence(options: Options, inventory: Inventory) -> PostflightEvidence:
    check_wait(options)
    generation = 3 if options.version or has_openshift3_groups(inventory.groups) else UNDECIDED
    generation = 4 if selects_openshift4(options) or has_openshift4_groups(inventory.groups) else generation
    section = Postflight(generation, ":".join(options.kubeconfig), options.skip)
    version = version_option(options.version, generation)
    evidence = PostflightEvidence(version=version, offline=options.offline, postflight=section)
    if generation != 3:
        evidence.openshift4 = new_site_evidence(site_options_of(options, inventory))
    if generation != 4:
        evidence.inventory = inventory.read()
    if generation == 3:
        refuse_several_clusters(evidence.require_inventory(), inventory.sources)
        evidence.hosts = {host: HostEvidence() for host in cluster_roles(evidence.require_inventory().groups)}
    return evidence


def check_wait(options: Options) -> None:
    if (options.wait or 0) < 0:
        raise InputError("the time to wait must be a number of seconds, 0 or more")


class WaitProgress:
    """Shows what postflight waits for whenever that changes, and at least once a minute."""

    def __init__(self, show: Show) -> None:
        self._show, self._shown, self._when = show, list[str](), 0.0

    def __call__(self, awaited: list[Finding], seconds_left: float) -> None:
        lines = [
            f"  {each.id}{f' ({listing(each.hosts)})' if each.hosts else ''}: {each.message.partition('. ')[0]}"
            for each in awaited[:_MOST_SHOWN]
        ]
        lines += [f"  and {len(awaited) - _MOST_SHOWN} more"] if len(awaited) > _MOST_SHOWN else []
        if lines != self._shown or time.monotonic() - self._when >= _REMINDER_SECONDS:
            self._shown, self._when = lines, time.monotonic()
            head = f"Waiting up to {seconds_left:.0f} s more for the cluster to become stable:"
            self._show("\n".join([head, *map(printable, lines)]))
