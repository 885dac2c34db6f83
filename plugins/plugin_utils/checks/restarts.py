"""What a check says of a server that is older than its configuration."""

from __future__ import annotations

from ..model.finding import Finding, MissingEvidence
from ..readers.source import Line
from ..wording import listing


def not_restarted(service: str, changed: list[Line]) -> Finding:
    return MissingEvidence(
        f"{listing(line.file or '' for line in changed)} changed after {service} started, and nothing shows a reload. "
        f"The running {service} may still follow the old configuration.",
        evidence=changed,
        fix=f"Restart it with `systemctl restart {service}`, and run again.",
    ).finding
