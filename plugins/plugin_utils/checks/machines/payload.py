"""The payload of a 4.x release: the images that its release image lists."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.derived import once_per_site
from ...model.openshift4.pull_sources import is_payload_unreachable
from ...model.openshift4.site import Site4
from ...model.sites import AnySite
from ...wording import listing
from ..api import Finding, Line, MissingEvidence, fail, passed, unknown
from .answers import DENIED
from .pull_tests import PullTest, pull_tests

_NAMES_IN_A_LINE = 20
_LIST_GAPS = {
    "architecture": "it has no image for the control plane's architecture",
    "too_large": "it is in no layer that is within the limit on downloads",
    "no_list": "no layer has release-manifests/image-references",
}


@once_per_site
def _listed(site: AnySite) -> dict[str, int]:
    return next((pull_test.answer.listed for pull_test in pull_tests(site)[0] if pull_test.answer.listed), {})


def listed_images(site: AnySite, repository: str) -> int:
    """0 also if no release image could be read."""
    return _listed(site).get(repository, 0)


def unchecked_payload(site: Site4, release: PullTest) -> Iterator[Finding]:
    """For a release image that exists, and whose payload should have been checked."""
    if is_payload_unreachable(site):
        yield unknown("The release payload was not checked.", caused_by="registry.payload_source")
        return
    if not (tried := {pull_test.source.payload for pull_test in pull_tests(site)[0] if pull_test.source.payload}):
        return
    if _listed(site):
        if others := sorted(_listed(site).keys() - tried):
            yield unknown(f"The release also lists images in {listing(others)}. They were not checked.")
    elif release.answer.list_gap == "incomplete":
        yield fail(
            f"{release.source.images[0].name} has the manifest of the release image, but not all of its parts. "
            "It cannot be pulled.",
            "Mirror the whole release again.",
            release.lines("a layer, or the manifest for this architecture: HTTP 404"),
        )
    else:
        why = _LIST_GAPS.get(release.answer.list_gap)
        reason = f"The release image exists, but its list of payload images could not be read{f': {why}' * bool(why)}."
        yield unknown(reason, "Test whether it can be pulled: oc adm release info IMAGE")


def _absent(mirror: PullTest) -> set[str]:
    """A registry may deny a repository that it does not have. A denial among other answers proves nothing."""
    statuses = mirror.answer.components
    if mirror.source.login and set(statuses.values()) <= set(DENIED):
        return set(statuses)
    return {name for name, status in statuses.items() if status == 404}


def _name_lines(what: str, names: list[str]) -> list[Line]:
    starts = range(0, len(names), _NAMES_IN_A_LINE)
    return [Line(f"{what}: {', '.join(names[start : start + _NAMES_IN_A_LINE])}") for start in starts]


def _tally(mirror: PullTest, count: int) -> list[Line]:
    found = sum(status == 200 for status in mirror.answer.components.values())
    return mirror.lines(f"{mirror.source.images[0].name}: {found} of {count} found")


def payload(mirrors: list[PullTest], count: int) -> Iterator[Finding]:
    """A node tries each mirror for each image. `count` is how many the release lists in the mirrored repository."""
    answers = [(name, status) for mirror in mirrors for name, status in mirror.answer.components.items()]
    asked, found = {name for name, _ in answers}, {name for name, status in answers if status == 200}
    if all(each.is_denied for each in mirrors):
        raise MissingEvidence("The registry denied access.", "registry.login")
    absent = sorted(set.intersection(*map(_absent, mirrors)))
    tallies = [line for mirror in mirrors for line in _tally(mirror, count)]
    if absent:
        is_certain = all(mirror.answer.components[absent[0]] == 404 for mirror in mirrors)
        names, source = listing(each.source.images[0].name for each in mirrors), mirrors[0].source.payload
        lacks, denies = ("do not have", "deny") if mirrors[1:] else ("does not have", "denies")
        yield fail(
            f"{names} {lacks}{'' if is_certain else f', or {denies} access to,'} {len(absent)} of the {count} images "
            f'that the release lists: {listing(absent)}. Pulls fail with "manifest unknown".',
            f"Mirror the whole release again, or correct the mirror of {source} in install-config.",
            [*_name_lines("missing", absent), *tallies],
        )
    if unclear := sorted(asked.difference(found, absent)):
        codes = sorted({status for name, status in answers if name in unclear and status != 404})
        seen = listing((f"HTTP {code}" if code else "no answer in time" for code in codes), "or")
        yield unknown(
            f"It is not known whether {len(unclear)} of the {count} images that the release lists are mirrored "
            f"({seen or 'one mirror could not be asked'}): {listing(unclear)}.",
            "Run again when the registry is less busy, and look at its log.",
            [*_name_lines("no clear answer", unclear), *tallies],
        )
    elif not asked:
        raise MissingEvidence("No image that the release lists got an answer in time.", evidence=tallies)
    elif not absent:
        is_whole = len(found) == count
        claim = (
            "Each image of the release payload exists."
            if is_whole
            else "A sample of the release payload's images exists."
        )
        yield passed(claim, tallies)
