"""A shell script for each host that needs commands."""

from __future__ import annotations

import hashlib
import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ..model.finding import MissingEvidence
from ..model.host import Host
from ..rendering import printable
from .network import is_plain_address
from .plan import FixFile

_PURPOSE = "Commands for one host each. Read the script, copy it to its host, and run it there as root with sh."


class Step(NamedTuple):
    host: Host
    check: str
    purpose: str
    commands: list[str]  # in which every value is quoted


def host_scripts(steps: Iterable[Step]) -> Iterator[FixFile]:
    by_host: dict[Host, list[Step]] = {}
    for step in steps:
        by_host.setdefault(step.host, []).append(step)
    for host, own in by_host.items():
        lines = ["#!/bin/sh", f"# For {printable(host.name)}. Run it there as root.", "set -eu", *_guard(host)]
        for step in own:
            lines += ["", f"# {step.check}: {printable(step.purpose)}", *step.commands]
        checks = frozenset(step.check for step in own)
        yield FixFile(f"hosts/{_file_name(host.name)}.sh", "\n".join([*lines, ""]), _PURPOSE, checks, host=host.name)


def _file_name(host: str) -> str:
    plain = re.sub(r"[^a-z0-9._-]|^[.-]", "_", host.lower())[:100]
    return plain if plain == host else f"{plain}-{hashlib.sha256(printable(host).encode()).hexdigest()[:8]}"


def _guard(host: Host) -> Iterator[str]:
    """By address, since the name may be the very thing that is wrong."""
    with suppress(MissingEvidence):
        survey = host.survey
        # Temporary IPv6 addresses come and go, so those count only where there is no other.
        for address in filter(is_plain_address, survey.addresses or [e.address for e in survey.global_addresses[-1:]]):
            refusal = shlex.quote(f"This script is for the host that has the address {address}.")
            listed = shlex.quote(f"{'inet6' if ':' in address else 'inet'} {address}")
            yield f"ip -o addr show | grep -qwF {listed} || {{ echo {refusal} >&2; exit 1; }}"
