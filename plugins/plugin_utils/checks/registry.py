"""The checks that exist."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from ..model.finding import Finding, NotSeen
from ..model.host import Host

Rule = TypeVar("Rule", bound=Callable[..., Iterable[Finding]])


@dataclass(frozen=True)
class Check:
    id: str
    generation: int  # 3 or 4. A check for each may share an id where they mean the same.
    summary: str
    rule: Callable[[Any], Iterable[Any]]  # gives findings, or for a diagnosis verdicts
    # A check with nothing to judge is left out, not passed. It may raise NotSeen, as the rule may.
    applies: Callable[[Any], object]
    live: bool  # needs the network
    modules: tuple[str, ...]  # those that run it
    releases: str  # for the catalogue
    file: str  # that declares it, as "openshift3.dns"
    is_postflight: bool = False  # judges an installed cluster


CHECKS: dict[tuple[int, bool, str], Check] = {}


def register(check_id: str, generation: int, documented: Callable[..., object], **fields: Any) -> None:
    """The docstring of `documented` says what must hold, and goes into the catalogue."""
    key = generation, fields.get("is_postflight", False), check_id
    if key in CHECKS or not documented.__doc__:
        raise ValueError(f"{check_id} needs an id of its own and a docstring")
    file = documented.__module__.removeprefix(f"{__package__}.")
    CHECKS[key] = Check(check_id, generation, " ".join(documented.__doc__.split()), file=file, **fields)


def on_host(host: Host, rule: Callable[..., Iterable[Finding]], *arguments: Any) -> Iterator[Finding]:
    """Run part of a check. What it cannot see is `unknown` for this host, and the check goes on."""
    try:
        for finding in rule(*arguments):
            yield replace(finding, hosts=finding.hosts or (host.name,))
    except NotSeen as gap:
        yield gap.on(host.name)
