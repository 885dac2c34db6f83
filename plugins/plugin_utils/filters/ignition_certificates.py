"""The certificates in an Ignition file, and when each expires."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from datetime import datetime, timezone

from ..errors import InputError
from ..readers.installer.ignition import read_ignition
from ..results import is_result, text_in


def _iso(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds, timezone.utc):%Y-%m-%dT%H:%M:%SZ}"


def ignition_certificates(given: object) -> list[dict[str, object]]:
    text = (
        json.dumps(dict(given), default=str) if isinstance(given, Mapping) and not is_result(given) else text_in(given)
    )
    ignition, now = read_ignition(text, "")[0], time.time()
    if problems := [problem for problem in ignition.problems if problem.partial]:
        raise InputError(f"the input is not the content of an Ignition file: {problems[0].reason}")
    return [
        {
            "path": each.path,
            "subject": each.subject,
            "issuer": each.issuer,
            "not_before": _iso(each.not_before),
            "not_after": _iso(each.not_after),
            "hours_left": round((each.not_after - now) / 3600, 2),
            "expired": each.not_after < now,
            "fingerprint": each.fingerprint,
        }
        for each in sorted(ignition.certificates, key=lambda each: each.not_after)
    ]
