"""Findings with a specific message if they occur once, and a general one if they are repeated."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, replace
from typing import Any

from ...model.derived import grouped
from ...model.finding import Finding
from ...model.host import Host
from ...model.openshift3.site import Site3
from ...readers.source import Line
from ..hosts import on_host


@dataclass(frozen=True)
class _Repeatable(Finding):
    general: tuple[str, str] = ("", "")
    details: tuple[Line, ...] = ()

    @property
    def kind(self) -> object:
        return self.general, self.status, self.caused_by


def if_repeated(finding: Finding, message: str, fix: str = "", *details: Line) -> Finding:
    """Adds the general message and fix. The details that these leave out then join the evidence."""
    return _Repeatable(**vars(finding), general=(message, fix or finding.fix), details=details)


def _generalized(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Gives repeated findings their general message, by which the runner then merges them."""
    findings = list(findings)
    wordings = grouped((each.kind, (each.message, each.fix)) for each in findings if isinstance(each, _Repeatable))
    repeated = {kind for kind, texts in wordings.items() if len(set(texts)) > 1}
    for each in findings:
        if not isinstance(each, _Repeatable):
            yield each
            continue
        plain = Finding(**{field.name: getattr(each, field.name) for field in fields(Finding)})
        if each.kind in repeated:
            message, fix = each.general
            plain = replace(plain, message=message, fix=fix, evidence=each.evidence + each.details)
        yield plain


def joining(hosts: Callable[[Site3], list[Host]] | None = None) -> Callable[[Site3, Any], Iterator[Finding]]:
    """For `over`: runs a rule on each of the hosts, or else once, and joins what it finds."""

    def over(site: Site3, rule: Callable[..., Iterable[Finding]]) -> Iterator[Finding]:
        if hosts is None:
            return _generalized(rule(site))
        return _generalized(finding for host in hosts(site) for finding in on_host(host, rule, site, host))

    return over
