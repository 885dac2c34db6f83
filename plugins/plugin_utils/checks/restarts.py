"""The finding for a service that started before its configuration last changed."""

from __future__ import annotations

from ..model.finding import Finding, unknown
from ..readers.source import Line
from ..wording import listing


def not_restarted(service: str, changed: list[Line]) -> Finding:
    return unknown(
        f"{listing(line.file or '' for line in changed)} changed after {service} started, with no sign of a "
        f"reload. The running {service} may still use the old configuration.",
        evidence=changed,
        fix=f"Restart it with `systemctl restart {service}`, and run again.",
    )
