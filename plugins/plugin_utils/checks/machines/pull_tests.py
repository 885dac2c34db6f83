"""The calls to registries that a run made, and running a rule on each."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ...model.derived import once_per_site
from ...model.finding import Finding, NotSeen
from ...model.host import Host
from ...model.openshift3.images import pull_settings, sources_of
from ...model.openshift3.site import Site
from ...model.openshift4.pull_sources import release_sources
from ...model.openshift4.site import Site4
from ...model.pulls import Answer, Source
from ...model.sites import AnySite
from ...readers.source import Line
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
        return set((self.answer.components if self.source.payload else self.answer.manifests).values()) == {200}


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
                if not (result := host.rehearsal.result(source.key)) and not source.payload:
                    raise NotSeen("The call was not made.")
                found.append(Trial(host, source, Answer.of(result)))
        except NotSeen as gap:
            gaps.append(gap.on(host.name))
    return found, gaps


def _settings(site: AnySite, trial: Trial) -> Hashable:
    return pull_settings(trial.host, trial.source) if trial.host and isinstance(site, Site) else trial.source


def pulls_images(site: AnySite) -> bool:
    return isinstance(site, Site4) or bool(pullers(site))


def _over(site: AnySite, rule: TrialRule, groups: Iterable[list[Trial]]) -> Iterator[Finding]:
    found, gaps = trials(site)
    yield from gaps
    serving = {trial.source for trial in found if trial.has_images} if isinstance(site, Site4) else set()
    for group in groups:
        trial = max(group, key=lambda trial: _STEPS.index(trial.answer.step))
        has_other = any(each != trial.source and each.payload == trial.source.payload for each in serving)
        try:
            findings = list(rule(site, trial))
        except NotSeen as gap:
            findings = [gap.finding]
        for finding in findings:
            if finding.status == "fail" and has_other:
                finding = softened(finding, "Another mirror has the release.")
            yield replace(finding, hosts=tuple(each.host.name for each in group if each.host))


def _without_repeats(found: list[Trial], way: Callable[[Source], Hashable]) -> list[Trial]:
    """A payload that lies with its release shows nothing new of the registry."""
    taken = {way(trial.source) for trial in found if not trial.source.payload}
    return [trial for trial in found if not (trial.source.payload and way(trial.source) in taken)]


def _by_settings(site: AnySite, found: list[Trial]) -> Iterable[list[Trial]]:
    """The host that logged in speaks for all that have its settings."""
    groups: dict[Hashable, list[Trial]] = {}
    for trial in found:
        groups.setdefault(_settings(site, trial), []).append(trial)
    return groups.values()


def over_calls(site: AnySite, rule: TrialRule) -> Iterator[Finding]:
    return _over(site, rule, ([each] for each in _without_repeats(trials(site)[0], lambda source: source.registry)))


def over_logins(site: AnySite, rule: TrialRule) -> Iterator[Finding]:
    found = _without_repeats(trials(site)[0], lambda source: (source.registry, source.login))
    return _over(site, rule, _by_settings(site, found))


def over_images(site: AnySite, rule: TrialRule) -> Iterator[Finding]:
    return _over(site, rule, _by_settings(site, trials(site)[0]))
