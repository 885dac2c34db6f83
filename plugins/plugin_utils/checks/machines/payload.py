"""The payload of a 4.x release: the images that its release image lists."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.derived import once_per_site
from ...model.openshift4 import install_config
from ...model.openshift4.pull_sources import (
    credentials_for,
    is_payload_unreachable,
    mirrors_of,
    payload_repositories,
    product,
)
from ...model.openshift4.site import Site4
from ...model.sites import AnySite
from ...wording import listing
from ..api import SITE4, Finding, MissingEvidence, check, fail, passed, unknown
from .answers import DENIED
from .pull_tests import PullTest, pull_tests


def _has_mirrors(site: Site4) -> bool:
    return bool(site.known_config and install_config.mirrors(site.known_config))


@check(
    "registry.payload_source", SITE4, applies=_has_mirrors, module="check_registry", also_in=("check_install_config",)
)
def payload_source(site: Site4) -> Iterator[Finding]:
    """With mirrors, the release payload's repository has a mirror too, or credentials in the pull secret."""
    config, made_by = site.config, product(site)
    if not made_by:
        return
    name = payload_repositories(site)[0]
    if mirrors := mirrors_of(site, name):
        yield passed(
            f"The repository {name}, which holds the release payload, has a mirror.", config.location(*mirrors)
        )
    elif not made_by.needs_login:
        return
    elif credentials_for(site, name):
        yield passed(
            f"The repository {name} has no mirror, but the pull secret has credentials for it.",
            config.location("pullSecret"),
        )
    elif config.pull_secret.fault or not config.pull_secret.registries:
        raise MissingEvidence(
            f"{name} has no mirror, and the pull secret cannot be read.", "install_config.pull_secret"
        )
    else:
        yield fail(
            f"The release payload is in {name}, which has no mirror, and pullSecret has no credentials for it. "
            "The bootstrap machine cannot pull its images.",
            f"Add the entry with `source: {name}` that oc-mirror or `oc adm release mirror` printed.",
            config.location(*install_config.MIRROR_KEYS, "pullSecret"),
        )


@once_per_site
def _listed(site: AnySite) -> dict[str, int]:
    return next((pull_test.answer.listed for pull_test in pull_tests(site)[0] if pull_test.answer.listed), {})


def listed_images(site: AnySite, repository: str) -> int:
    """0 also if no release image could be read."""
    return _listed(site).get(repository, 0)


def unchecked_payload(site: Site4) -> Iterator[Finding]:
    """For a release image that exists, and whose payload should have been checked."""
    if is_payload_unreachable(site):
        yield unknown("The release payload was not checked.", caused_by="registry.payload_source")
        return
    if not (tried := {pull_test.source.payload for pull_test in pull_tests(site)[0] if pull_test.source.payload}):
        return
    if not _listed(site):
        reason = "The release image exists, but its list of payload images could not be read."
        yield unknown(reason, "Test whether it can be pulled: oc adm release info IMAGE")
    elif others := sorted(_listed(site).keys() - tried):
        yield unknown(f"The release also lists images in {listing(others)}. They were not checked.")


def payload(pull_test: PullTest, count: int) -> Iterator[Finding]:
    """`count` is how many images the release lists in the repository that this source mirrors."""
    source, statuses = pull_test.source, pull_test.answer.components
    name = source.images[0].name
    if pull_test.answer.step == "login" or (not source.login and statuses and set(statuses.values()) <= set(DENIED)):
        raise MissingEvidence("The registry denied access.", "registry.login")
    found = sum(status == 200 for status in statuses.values())
    if absent := sorted(each for each, status in statuses.items() if status in (404, *DENIED)):
        is_certain = all(statuses[each] == 404 for each in absent)
        yield fail(
            f"{name} does not have{'' if is_certain else ', or denies access to,'} {len(absent)} of the "
            f'{count} images that the release lists. Pulls fail with "manifest unknown".',
            f"Mirror the whole release again, or correct the mirror of {source.payload} in install-config.",
            pull_test.lines(f"missing: {listing(absent)}"),
        )
    elif not statuses or found < len(statuses):
        seen = pull_test.lines(f"{name}: {found} of {count} found")
        raise MissingEvidence("Not every image that the release lists got a clear answer in time.", evidence=seen)
    else:
        claim = (
            "Each image of the release payload exists."
            if found == count
            else "A sample of the release payload's images exists."
        )
        yield passed(claim, pull_test.lines(f"{name}: {found} of {count} images checked and found"))
