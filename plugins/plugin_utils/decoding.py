"""The one place on the controller where bytes become text. The probe, which runs on the hosts, has its own."""

from __future__ import annotations

from typing import Literal

BOM = "\ufeff"


def decode(data: bytes, errors: Literal["replace", "strict", "surrogateescape"] = "replace") -> str:
    """Always UTF-8. A byte order mark is kept, because many servers reject it and the readers report that."""
    return data.decode("utf-8", errors)


def without_bom(text: str) -> str:
    return text.removeprefix(BOM)
