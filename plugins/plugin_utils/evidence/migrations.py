"""From each released evidence schema to the next. A migration uses none of today's types or tables."""

from __future__ import annotations

from typing import Any

Document = dict[str, Any]


def _from_1(old: Document) -> Document:
    """Schema 1 states no kind, and has an empty mapping where there is no inventory."""
    kind = next((section for section in ("install", "postflight", "diagnosis") if section in old), "preflight")
    new = {**old, "schema": 2, "kind": kind, "inventory": old["inventory"] or None}
    if kind == "install":
        phases = old["install"].keys() & {"preflight", "postflight", "diagnosis"}
        new["install"] = old["install"] | {phase: _from_1(old["install"][phase]) for phase in phases}
    return new


MIGRATIONS = {1: _from_1}
