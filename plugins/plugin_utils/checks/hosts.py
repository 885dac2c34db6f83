"""Running a rule on each of several hosts."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import wraps
from typing import Any

from ..model.finding import Finding, NotSeen
from ..model.host import Host
from .registry import on_host


def for_each_host(
    rule: Callable[..., Iterable[Finding]], hosts: Callable[[Any], Iterable[Host]]
) -> Callable[[Any], Iterator[Finding]]:
    """`rule(site, host)` as a rule for the whole site."""

    @wraps(rule)
    def for_each(site: Any) -> Iterator[Finding]:
        for host in hosts(site):
            yield from on_host(host, rule, site, host)

    return for_each


def gaps(hosts: Iterable[Host], require: Callable[[Host], object]) -> dict[Host, Finding]:
    """The hosts on which `require` meets something that was not seen."""
    found = {}
    for host in hosts:
        try:
            require(host)
        except NotSeen as gap:
            found[host] = gap.on(host.name)
    return found
