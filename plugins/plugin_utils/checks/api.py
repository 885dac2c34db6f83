"""What a check is written with.

A rule yields `fail` or `warn` for what is wrong and `passed` for what it examined and found right. It raises
MissingEvidence where it could not check. A rule that yields nothing is left out of the report.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeVar

from ..model.finding import Finding, MissingEvidence, fail, fail_or_warn, passed, unknown, warn
from ..model.host import Host
from ..readers.source import Line
from .hosts import on_host
from .scopes import CLUSTER3, CLUSTER4, LOGS, SITE3, SITE4, Releases, Scope

__all__ = ["CLUSTER3", "CLUSTER4", "LOGS", "SITE3", "SITE4", "Line", "check"]
__all__ += ["Finding", "MissingEvidence", "fail", "fail_or_warn", "passed", "unknown", "warn"]

Rule = TypeVar("Rule", bound=Callable[..., Iterable[Any]])


@dataclass(frozen=True)
class Check:
    id: str  # a check for each generation may share an id where they mean the same
    scope: Scope
    rule: Callable[..., Iterable[Any]]  # yields findings; for logs, ranked findings
    each: Callable[[Any], Iterable[Any]] | None
    over: Callable[[Any, Any], Iterable[Finding]] | None
    applies: Callable[[Any], object]
    live: bool
    offline_too: Callable[[Any], object]
    releases: Releases
    needs_whole_inventory: bool
    modules: tuple[str, ...]  # those that run it

    @property
    def generation(self) -> int:
        return self.scope.generation

    @property
    def is_postflight(self) -> bool:
        return self.scope.is_postflight

    @property
    def summary(self) -> str:
        """What must hold, for the catalogue. No report quotes it."""
        return " ".join((self.rule.__doc__ or "").split())

    @property
    def file(self) -> str:
        """As "openshift3.dns"."""
        return self.rule.__module__.removeprefix(f"{__package__}.")

    def is_relevant(self, site: Any) -> bool:
        """May raise MissingEvidence."""
        if not self.scope.concerns(site, self.releases) or self.scope.omits(site, self.id):
            return False
        if self.scope is SITE3 and self.needs_whole_inventory and not site.inventory.complete:
            raise MissingEvidence("Ansible cannot read the inventory.", "inventory.syntax")
        if self.is_postflight and site.offline:
            return True
        return (self.each is None or any(True for _ in self.each(site))) and bool(self.applies(site))

    def run(self, site: Any) -> Iterator[Finding]:
        """May raise MissingEvidence."""
        for finding in self._findings(site):
            yield from self.scope.weigh(site, self.releases, self.scope.worded(site, self.id, finding))

    def _findings(self, site: Any) -> Iterator[Finding]:
        if self.over:
            yield from self.over(site, self.rule)
        elif not self.each:
            yield from self.rule(site)
        else:
            for subject in self.each(site):
                if isinstance(subject, Host):
                    yield from on_host(subject, self.rule, site, subject)
                    continue
                try:
                    yield from self.rule(site, subject)
                except MissingEvidence as gap:
                    yield gap.finding


CHECKS: dict[tuple[Scope, str], Check] = {}


def check(
    check_id: str,
    *scopes: Scope,
    each: Callable[[Any], Iterable[Any]] | None = None,
    over: Callable[[Any, Any], Iterable[Finding]] | None = None,
    applies: Callable[[Any], object] = lambda site: True,
    live: bool = False,
    offline_too: Callable[[Any], object] = lambda site: False,
    releases: Releases = None,
    needs_whole_inventory: bool = True,
    module: str = "",
    also_in: tuple[str, ...] = (),
) -> Callable[[Rule], Rule]:
    """Declare `rule(site)`. Its docstring says what must hold.

    each: gives the subjects of `rule(site, subject)`, such as hosts. Missing evidence affects only its subject.
    over: `over(site, rule)` calls the rule itself, where the findings of several subjects depend on each other.
    applies: false leaves the check out, also where it would be skipped.
    live: it needs the network, so an offline run skips it, unless `offline_too` finds evidence for it there.
    module, also_in: the modules that run it, if not the usual one for its topic.
    """

    def declare(rule: Rule) -> Rule:
        for scope in scopes:
            modules = (module or scope.module_for(check_id.partition(".")[0], live=live), *also_in)
            if (scope, check_id) in CHECKS or not rule.__doc__ or not modules[0]:
                raise ValueError(f"{check_id} needs an id of its own, a docstring and a module")
            when = applies, live or scope.is_postflight, offline_too, releases, needs_whole_inventory
            CHECKS[scope, check_id] = Check(check_id, scope, rule, each, over, *when, modules)
        return rule

    return declare
