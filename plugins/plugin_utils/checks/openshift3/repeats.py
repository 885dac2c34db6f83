"""A fault whose words name its host or line where it stands alone, and are general where it is repeated."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields, replace
from typing import Any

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
    """Adds the general words, and as evidence to go with them the details that they leave out."""
    return _Repeatable(**vars(finding), general=(message, fix or finding.fix), details=details)


def joined(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Gives repeated faults their general words, by which the runner then merges them."""
    findings = list(findings)
    wordings: dict[object, set[tuple[str, str]]] = {}
    for each in findings:
        if isinstance(each, _Repeatable):
            wordings.setdefault(each.kind, set()).add((each.message, each.fix))
    for each in findings:
        if not isinstance(each, _Repeatable):
            yield each
            continue
        plain = Finding(**{field.name: getattr(each, field.name) for field in fields(Finding)})
        if len(wordings[each.kind]) > 1:
            message, fix = each.general
            plain = replace(plain, message=message, fix=fix, evidence=each.evidence + each.details)
        yield plain


def joining(hosts: Callable[[Site3], list[Host]] | None = None) -> Callable[[Site3, Any], Iterator[Finding]]:
    """For `over`: runs a rule on each of the hosts, or else once, and joins what it finds."""

    def over(site: Site3, rule: Callable[..., Iterable[Finding]]) -> Iterator[Finding]:
        if hosts is None:
            return joined(rule(site))
        return joined(finding for host in hosts(site) for finding in on_host(host, rule, site, host))

    return over
