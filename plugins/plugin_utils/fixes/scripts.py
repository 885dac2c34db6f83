"""A shell script for each host that needs commands."""

from __future__ import annotations

import hashlib
import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from ..model.derived import grouped
from ..model.finding import MissingEvidence
from ..model.host import Host
from ..rendering import printable
from .network import is_plain_address
from .plan import FixFile

_PURPOSE = "One script per host. Read it, copy it to its host, and run it there as root with sh."


class Step(NamedTuple):
    host: Host
    check: str
    purpose: str
    commands: list[str]  # every value in them is shell-quoted


def host_scripts(steps: Iterable[Step]) -> Iterator[FixFile]:
    for host, own in grouped((step.host, step) for step in steps).items():
        lines = ["#!/bin/sh", f"# For {printable(host.name)}. Run it there as root.", "set -eu", *_guard(host)]
        for step in own:
            lines += ["", f"# {step.check}: {printable(step.purpose)}", *step.commands]
        checks = frozenset(step.check for step in own)
        yield FixFile(f"hosts/{_file_name(host.name)}.sh", "\n".join([*lines, ""]), _PURPOSE, checks, host=host.name)


def _file_name(host: str) -> str:
    plain = re.sub(r"[^a-z0-9._-]|^[.-]", "_", host.lower())[:100]
    return plain if plain == host else f"{plain}-{hashlib.sha256(printable(host).encode()).hexdigest()[:8]}"


def _guard(host: Host) -> Iterator[str]:
    """Stop on the wrong host. It is identified by address, since its name may be what is wrong."""
    with suppress(MissingEvidence):
        facts = host.facts
        # IPv6 addresses may be temporary, so one is used only if there is no IPv4 address.
        for address in filter(is_plain_address, facts.addresses or [e.address for e in facts.global_addresses[-1:]]):
            refusal = shlex.quote(f"This script is for the host that has the address {address}.")
            listed = shlex.quote(f"{'inet6' if ':' in address else 'inet'} {address}")
            yield f"ip -o addr show | grep -qwF {listed} || {{ echo {refusal} >&2; exit 1; }}"
