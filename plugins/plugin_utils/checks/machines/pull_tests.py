"""The requests to registries that a run made, and running a rule on each."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ...knowledge.releases4 import AGENT_TAKES_FIRST_MIRROR
from ...knowledge.site4 import ROLES
from ...model.derived import grouped, once_per_site
from ...model.finding import Finding, MissingEvidence
from ...model.host import Host
from ...model.openshift3.images import pull_settings, sources_of
from ...model.openshift3.site import Site3
from ...model.openshift4.pull_sources import release_sources
from ...model.openshift4.site import Site4
from ...model.pulls import Answer, Source
from ...model.sites import AnySite
from ...readers.source import Line
from ..severity import softened
from ..wording import MAY_NAME_MIRROR
from .answers import DENIED, connection_failure

_STEPS = ("", "greeting", "login", "manifest", "done")


class PullTest(NamedTuple):
    host: Host | None  # None if the vantage host tested in place of the nodes
    source: Source
    answer: Answer

    def lines(self, text: str = "") -> list[Line]:
        return [Line(text or str(self.answer), host=self.host.name if self.host else None), *self.source.location]

    @property
    def has_images(self) -> bool:
        return self._statuses == {200} or (bool(self.answer.manifests) and len(self.answer.release_tags) == 1)

    @property
    def is_denied(self) -> bool:
        """The login failed, or there is none and one is needed."""
        needs_login = not self.source.login and bool(self._statuses) and self._statuses <= set(DENIED)
        return self.answer.step == "login" or needs_login

    @property
    def is_login_refused(self) -> bool:
        return self.answer.step == "login" and self.answer.status in DENIED

    @property
    def is_unusable(self) -> bool:
        """Whether the test proved that a machine cannot get all it needs from this source."""
        answer = self.answer
        with suppress(MissingEvidence):
            if answer.outcome in ("untrusted", "no_tls") or connection_failure(answer):
                return True
        return self.is_login_refused or answer.is_unlisted or (404 in self._statuses and not self.source.doubt)

    @property
    def _statuses(self) -> set[int]:
        return set((self.answer.components if self.source.payload else self.answer.manifests).values())


PullTestRule = Callable[[AnySite, PullTest], Iterable[Finding]]


def pulling_hosts(site: AnySite) -> list[Host]:
    return [host for host in site.subjects if site.requirements.sources or host.roles & {"node", *ROLES}]


@once_per_site
def pull_tests(site: AnySite) -> tuple[list[PullTest], list[Finding]]:
    """And a finding for each host whose test has no result."""
    found, gaps = [], []
    if isinstance(site, Site4) and not site.booted:
        sources = release_sources(site)
        site.require_network()
        return [PullTest(None, each, Answer.of(site.network.pull_tests.get(each.key, {}))) for each in sources], []
    shared = release_sources(site) if isinstance(site, Site4) else []
    for host in pulling_hosts(site):
        try:
            for source in sources_of(site, host) if isinstance(site, Site3) else shared:
                if not (result := host.connectivity.result(source.key)) and not source.payload:
                    raise MissingEvidence("The request was not sent.")
                found.append(PullTest(host, source, Answer.of(result)))
        except MissingEvidence as gap:
            gaps.append(gap.on(host.name))
    return found, gaps


def known_tests(site: Site4) -> list[PullTest]:
    """Empty offline."""
    try:
        return pull_tests(site)[0]
    except MissingEvidence:
        return []


def _settings(site: AnySite, pull_test: PullTest) -> Hashable:
    host, source, _ = pull_test
    return pull_settings(host, source) if host and isinstance(site, Site3) else source


def pulls_images(site: AnySite) -> bool:
    return isinstance(site, Site4) or bool(pulling_hosts(site))


def _furthest(group: list[PullTest]) -> PullTest:
    return max(group, key=lambda pull_test: _STEPS.index(pull_test.answer.step))


def alternatives(site: AnySite, source: Source) -> list[PullTest]:
    """On 4.x, the test of each mirror of the same repository, with the source's own, in the order of a pull."""
    same = (each for each in pull_tests(site)[0] if isinstance(site, Site4) and each.source.payload == source.payload)
    return list(map(_furthest, grouped((each.source, each) for each in same).values()))


def _is_served_by_others(site: AnySite, source: Source) -> bool:
    others = [each for each in alternatives(site, source) if each.source != source]
    answers = [answer for each in others for answer in each.answer.components.items()]
    found = {name for name, status in answers if status == 200}
    return any(each.has_images for each in others) or (bool(found) and found == {name for name, _ in answers})


def _agent_caveat(site: AnySite, source: Source) -> str:
    if not isinstance(site, Site4) or not site.directory.is_for_agent or site.directory.built_rendezvous:
        return ""
    is_first = (
        bool(AGENT_TAKES_FIRST_MIRROR.overlap(site.release.minors)) and alternatives(site, source)[0].source == source
    )
    return " Before 4.18, `agent create image` may try only the first mirror, so list one that works first." * is_first


def _may_be_unused(site: AnySite, source: Source) -> bool:
    """Whether its registry is a mirror only of a release image whose name is a guess. The payload has other mirrors."""
    tests = pull_tests(site)[0]
    of_payload = {each.source.registry for each in tests if each.source.payload and each.source.location}
    return bool(source.doubt and source.location and of_payload) and source.registry not in of_payload


def _over(site: AnySite, rule: PullTestRule, groups: Iterable[list[PullTest]]) -> Iterator[Finding]:
    yield from pull_tests(site)[1]
    for group in groups:
        pull_test = _furthest(group)
        try:
            findings = list(rule(site, pull_test))
        except MissingEvidence as gap:
            findings = [gap.finding]
        for finding in findings:
            if finding.status == "fail" and _is_served_by_others(site, pull_test.source):
                finding = softened(finding, f"Another mirror has the release.{_agent_caveat(site, pull_test.source)}")
            elif finding.status == "fail" and not pull_test.has_images and _may_be_unused(site, pull_test.source):
                finding = softened(finding, MAY_NAME_MIRROR)
            yield replace(finding, hosts=tuple(each.host.name for each in group if each.host))


def _without_repeats(found: list[PullTest], way: Callable[[Source], Hashable]) -> list[PullTest]:
    """A payload in the same registry as its release image needs no finding of its own."""
    taken = {way(pull_test.source) for pull_test in found if not pull_test.source.payload}
    return [pull_test for pull_test in found if not (pull_test.source.payload and way(pull_test.source) in taken)]


def _by_settings(site: AnySite, found: list[PullTest]) -> Iterable[list[PullTest]]:
    """One host's result counts for all hosts with the same settings."""
    return grouped((_settings(site, each), each) for each in found).values()


def over_registries(site: AnySite, rule: PullTestRule) -> Iterator[Finding]:
    return _over(site, rule, ([each] for each in _without_repeats(pull_tests(site)[0], lambda source: source.registry)))


def over_logins(site: AnySite, rule: PullTestRule) -> Iterator[Finding]:
    found = _without_repeats(pull_tests(site)[0], lambda source: (source.registry, source.login))
    return _over(site, rule, _by_settings(site, found))


def over_images(site: AnySite, rule: PullTestRule) -> Iterator[Finding]:
    return _over(site, rule, _by_settings(site, pull_tests(site)[0]))
