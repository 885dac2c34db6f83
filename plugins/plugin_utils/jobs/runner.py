"""The jobs by name."""

from __future__ import annotations

from functools import partial
from importlib import import_module

from ..evidence.document import Evidence
from ..options import JOBS, Options
from .context import Context


def _start(job: str, options: Options, context: Context) -> Evidence:
    """A job imports only its own code, which is much of the time that an offline run takes."""
    evidence: Evidence = import_module(f"{__package__}.{job}").start(options, context)
    return evidence


START = {job: partial(_start, job) for job in JOBS}
