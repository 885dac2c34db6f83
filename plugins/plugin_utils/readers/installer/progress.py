"""Reads from the installer's log how far the directory's last install has come. Each run appends to the log.

Sample input::

    time="2026-09-30T09:20:00Z" level=info msg="It is now safe to remove the bootstrap resources"
    time="2026-09-30T09:50:00Z" level=info msg="Install complete!"
"""

from __future__ import annotations

import re

BOOTSTRAPPED, COMPLETE = "bootstrapped", "complete"
# Source: openshift/installer cmd/openshift-install, pkg/agent/waitfor.go and pkg/asset/store/store.go.
_COMPLETE = r"Install complete!|Cluster is installed(?! but)"
_BOOTSTRAPPED = (
    r"It is now safe to remove the bootstrap resources|Destroying the bootstrap resources|cluster bootstrap is complete"
)
# Waiting again, or writing the files again from the state file, starts no new install.
_STARTED_OVER = (
    r'Consuming [\\"]*(?:Install|Agent) Config|Generating [\\"]*(?:Machine Config Server )?Root CA'
    r"|Creating infrastructure resources|Uninstallation complete!"
)
PROGRESS_LINES = f"{_COMPLETE}|{_BOOTSTRAPPED}|{_STARTED_OVER}"


def read_progress(log: str) -> str:
    """COMPLETE, BOOTSTRAPPED or empty."""
    last = re.split(_STARTED_OVER, log)[-1]
    return COMPLETE if re.search(_COMPLETE, last) else BOOTSTRAPPED if re.search(_BOOTSTRAPPED, last) else ""
