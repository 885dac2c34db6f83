"""Running a rule on each of several hosts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any

from ..model.finding import Finding, MissingEvidence
from ..model.host import Host


def each_host(*roles: str) -> Callable[[Any], list[Host]]:
    """For `each`: the hosts with one of the roles, or all. On 4.x they are the nodes that run a temporary system."""
    return lambda site: [host for host in site.subjects if not roles or host.roles.intersection(roles)]


def on_host(host: Host, rule: Callable[..., Iterable[Finding]], *arguments: Any) -> Iterator[Finding]:
    """Run part of a check. Missing evidence is `unknown` for this host, and the check continues."""
    try:
        for finding in rule(*arguments):
            yield replace(finding, hosts=finding.hosts or (host.name,))
    except MissingEvidence as gap:
        yield gap.on(host.name)


def gaps(hosts: Iterable[Host], require: Callable[[Host], object]) -> dict[Host, Finding]:
    """The hosts on which `require` raises MissingEvidence."""
    found = {}
    for host in hosts:
        try:
            require(host)
        except MissingEvidence as gap:
            found[host] = gap.on(host.name)
    return found
