"""The calls to registries that a run made, and declaring a check that judges each."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from functools import wraps
from typing import NamedTuple

from ...model.derived import once_per_site
from ...model.finding import Finding, NotSeen
from ...model.host import Host
from ...model.openshift3.images import pull_settings, sources_of
from ...model.openshift3.site import Site
from ...model.openshift4.content import release_sources
from ...model.openshift4.site import Site4
from ...model.pulls import Answer, Source
from ...model.sites import AnySite
from ...readers.source import Line
from ..api import check
from ..scopes import SITE3, SITE4
from ..severity import softened

_STEPS = ("", "greeting", "login", "manifest", "done")


class Trial(NamedTuple):
    host: Host | None  # None where the vantage stood in for the nodes
    source: Source
    answer: Answer

    def lines(self, text: str = "") -> list[Line]:
        return [Line(text or str(self.answer), host=self.host.name if self.host else None), *self.source.place]

    @property
    def has_images(self) -> bool:
        return set(self.answer.manifests.values()) == {200}


TrialRule = Callable[[AnySite, Trial], Iterable[Finding]]


def pullers(site: AnySite) -> list[Host]:
    return [
        host for host in site.subjects if site.wanted.sources or host.roles & {"master", "node", "worker", "bootstrap"}
    ]


@once_per_site
def trials(site: AnySite) -> tuple[list[Trial], list[Finding]]:
    """And a finding for each host whose trial is not known."""
    found, gaps = [], []
    if isinstance(site, Site4) and not site.booted:
        sources = release_sources(site)
        site.require_network()
        return [Trial(None, each, Answer.of(site.network.trials.get(each.key, {}))) for each in sources], []
    shared = release_sources(site) if isinstance(site, Site4) else []
    for host in pullers(site):
        try:
            for source in sources_of(site, host) if isinstance(site, Site) else shared:
                found.append(Trial(host, source, Answer.of(host.rehearsal.result(source.key))))
        except NotSeen as gap:
            gaps.append(gap.on(host.name))
    return found, gaps


def _settings(site: AnySite, trial: Trial) -> Hashable:
    return pull_settings(trial.host, trial.source) if trial.host and isinstance(site, Site) else trial.source


def registry_check(check_id: str, *, once: bool = False) -> Callable[[TrialRule], TrialRule]:
    """With `once`, the host that logged in speaks for all that have its settings."""

    def declare(rule: TrialRule) -> TrialRule:
        @wraps(rule)
        def for_each(site: AnySite) -> Iterator[Finding]:
            found, gaps = trials(site)
            yield from gaps
            groups: dict[Hashable, list[Trial]] = {}
            for number, trial in enumerate(found):
                groups.setdefault(_settings(site, trial) if once else number, []).append(trial)
            serving = {trial.source for trial in found if trial.has_images} if isinstance(site, Site4) else set()
            for group in groups.values():
                trial = max(group, key=lambda trial: _STEPS.index(trial.answer.step))
                try:
                    findings = list(rule(site, trial))
                except NotSeen as gap:
                    findings = [gap.finding]
                for finding in findings:
                    if finding.status == "fail" and serving - {trial.source}:
                        finding = softened(finding, "Another mirror has the release.")
                    yield replace(finding, hosts=tuple(each.host.name for each in group if each.host))

        check(
            check_id,
            SITE3,
            SITE4,
            applies=lambda site: isinstance(site, Site4) or pullers(site),
            live=True,
            module="check_registry",
        )(for_each)
        return rule

    return declare
