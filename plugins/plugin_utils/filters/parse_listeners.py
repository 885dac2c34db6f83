"""Read the listening sockets in the output of ss or netstat."""

from __future__ import annotations

from dataclasses import asdict

from ..readers.host.listeners import read_listeners
from ..results import text_in


def parse_listeners(output: object) -> list[dict[str, object]]:
    return [asdict(listener) for listener in read_listeners(text_in(output))]
