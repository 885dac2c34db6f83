"""Polling a cluster until it is stable or the time is up. Only here do checks decide what is collected."""

from __future__ import annotations

import time
from collections.abc import Callable

from ..checks.postflight.settling import awaited
from ..collect.postflight.collector import ClusterCollector
from ..model.finding import Finding
from ..model.sites import cluster_of

PAUSE_SECONDS = 5


class ClusterWatcher(ClusterCollector):
    def watch(self, seconds: float, on_wait: Callable[[list[Finding], float], None]) -> None:
        """Adds to the evidence. `on_wait` gets the findings that it waits for, and the seconds left."""
        started = time.monotonic()
        self.collect()
        while (left := seconds - (time.monotonic() - started)) > 0:
            if not (findings := awaited(cluster_of(self._evidence), self._section.skip)):
                break
            on_wait(findings, left)
            time.sleep(min(PAUSE_SECONDS, left))
            self.collect()
            self._section.waited = max(1, round(time.monotonic() - started))
