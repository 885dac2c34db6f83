"""Whether the machines can pull their images."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.releases4 import REFUSES_COMMON_NAME
from ...model.openshift3 import settings
from ...model.openshift3.site import Site3
from ...model.openshift4.mirror_rules import boot_rules
from ...model.openshift4.site import Site4
from ...model.pulls import TASK_LOGIN, Source
from ...model.sites import AnySite
from ...wording import listing, moment
from ..api import SITE3, SITE4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, unknown, warn
from ..severity import in_releases, softened
from ..wording import AUTH_FIX, MAY_NAME_MIRROR
from .answers import DENIED, certificate_problem, connection_failure
from .payload import listed_images, payload, unchecked_payload
from .pull_tests import PullTest, alternatives, over_images, over_logins, over_registries, pull_tests, pulls_images

_NAME_THE_RELEASE = (
    "Put openshift-install on the PATH, or name the release image that `openshift-install version` prints "
    "(shiftready_release_image)"
)
_NO_PULL = "No image can be pulled from it."


def _as_seen_from(pull_test: PullTest, finding: Finding) -> Finding:
    """Internet access often differs between a bastion and the nodes."""
    if pull_test.host is None and pull_test.source.is_public:
        return softened(finding, "This was seen from the vantage host; the nodes may have different internet access.")
    return finding


def _missing_for_nodes(site: AnySite, pull_test: PullTest) -> list[Line]:
    """The answers of the nodes' name servers, if none has the name."""
    if not isinstance(site, Site4) or pull_test.host or pull_test.source.proxy or not site.dns.node_nameservers:
        return []
    answers = [view.addresses(pull_test.source.host) for view in site.dns.server_sources if view.is_serving]
    return [line for answer in answers for line in answer.lines] if all(a.is_missing for a in answers) else []


def _egress_advice(site: AnySite, source: Source) -> str:
    if site.requirements.sources:
        return ""
    if isinstance(site, Site3):
        return " Without direct internet access, set openshift_https_proxy, or set oreg_url to a mirror."
    if boot_rules(site):
        return (
            f" Without direct internet access, add the source {source.images[0].name} to the mirrors: none matches it."
        )
    return " Without direct internet access, set a proxy or a mirror in install-config."


@check(
    "registry.unreachable", SITE3, SITE4, over=over_registries, applies=pulls_images, live=True, module="check_registry"
)
def unreachable(site: AnySite, pull_test: PullTest) -> Iterator[Finding]:
    """The registry or mirror answers, directly or through the proxy."""
    source, answer = pull_test.source, pull_test.answer
    advice = _egress_advice(site, source) if source.is_public else ""
    fix = f"Let the machines resolve and reach {answer.host or source.host}.{advice}"
    if lines := _missing_for_nodes(site, pull_test):
        message = f"The nodes' name servers cannot resolve {source.host}. {_NO_PULL}"
        yield fail_or_warn(message, fix, [*lines, *source.location], fatal=not source.is_public)
    elif found := connection_failure(answer):
        message = f"The registry {source.registry} cannot be reached: {found[0]}. {_NO_PULL}"
        yield _as_seen_from(pull_test, fail(message, fix, pull_test.lines(), caused_by=found[1]))
    elif answer.is_throttled:
        yield warn(
            f"{source.registry} answered 429 to all five attempts that a node makes. "
            "Pulls fail and are retried while it is rate limiting.",
            "Wait, raise the registry's rate limit, or log in with an account that has a higher one.",
            pull_test.lines(),
        )
    elif answer.step == "greeting" and answer.outcome == "open" and answer.status == 429:
        raise MissingEvidence(
            f"{source.registry} is rate limiting, and asks for a longer wait than this check allows.",
            evidence=pull_test.lines(),
            fix="Run again later.",
        )
    elif answer.step == "greeting" and answer.outcome == "open" and answer.status not in (200, 401):
        message = f"{source.registry} answers {answer.status} at /v2/, so it is not a working registry. {_NO_PULL}"
        yield _as_seen_from(
            pull_test, fail(message, "Check the name and the port, and the registry's log.", pull_test.lines())
        )
    elif answer.step == "greeting" and answer.outcome != "open":
        yield passed("Each registry accepts connections.", pull_test.lines())
    else:
        yield passed("Each registry answers.", pull_test.lines(f"{source.registry} answers at /v2/"))


def _require_contact(pull_test: PullTest) -> None:
    if connection_failure(pull_test.answer) and pull_test.answer.step == "greeting":
        raise MissingEvidence("The registry could not be reached.", "registry.unreachable")


def _trust_fix(site: AnySite, source: Source) -> str:
    if isinstance(site, Site4):
        return "Put the CA's certificate into additionalTrustBundle."
    return f"Copy the CA's certificate to /etc/docker/certs.d/{source.registry}/ca.crt on each host."


@check(
    "registry.certificate", SITE3, SITE4, over=over_registries, applies=pulls_images, live=True, module="check_registry"
)
def certificate(site: AnySite, pull_test: PullTest) -> Iterator[Finding]:
    """The machines trust the registry's certificate, and it is valid for the date and the name."""
    _require_contact(pull_test)
    source, answer = pull_test.source, pull_test.answer
    if source.insecure:
        raise MissingEvidence(
            f"{source.registry} is set as insecure, so its certificate is not checked.", status="skipped"
        )
    if answer.outcome == "no_tls":
        other = ", or list it in openshift_docker_insecure_registries" if isinstance(site, Site3) else ""
        message = f'{source.registry} does not use TLS. Pulls fail with "server gave HTTP response to HTTPS client".'
        yield fail(message, f"Give the registry a certificate{other}.", pull_test.lines())
    elif answer.outcome == "untrusted":
        reason, fix = certificate_problem(answer, site.now)
        message = f'The certificate of {answer.host} {reason}. Pulls fail with an "x509" error.'
        yield _as_seen_from(pull_test, fail(message, fix or _trust_fix(site, source), pull_test.lines()))
    elif answer.vouched_by == "anchors":
        message = (
            f"The certificate of {source.registry} is trusted only through a CA added to the testing host. "
            'The installed nodes will lack that CA, and fail with "x509: certificate signed by unknown authority".'
        )
        yield _as_seen_from(
            pull_test, fail(message, _trust_fix(site, source), pull_test.lines("trusted by a local CA"))
        )
    elif isinstance(site, Site4) and any(not shown.names for shown in answer.own_certificates):
        message = (
            f"The certificate of {source.registry} has no subject alternative names. "
            'Pulls fail with "x509: certificate relies on legacy Common Name field".'
        )
        fix = f"Issue it again with subjectAltName=DNS:{source.host}."
        yield from in_releases(site, REFUSES_COMMON_NAME, fail(message, fix, pull_test.lines("no subjectAltName")))
    if isinstance(site, Site4) and answer.vouched_by == "system" and not source.is_public:
        raise MissingEvidence(
            f"{source.registry} is trusted through the testing host's system CAs. It is not known whether that CA is "
            "public, and so trusted by the installed nodes too.",
            fix="If it is a private CA, put it into additionalTrustBundle.",
        )
    if answer.vouched_by and answer.own_certificates:
        shown = answer.own_certificates[0]
        seen = pull_test.lines(f'{source.registry}: signed by "{shown.issuer}", valid to {moment(shown.not_after)}')
        yield passed("Each registry's certificate is trusted, has not expired and matches its name.", seen)
    elif answer.outcome not in ("no_tls", "untrusted"):
        raise MissingEvidence(f"The certificate of {source.registry} was not seen.")


def _require_response(site: AnySite, pull_test: PullTest) -> None:
    answer = pull_test.answer
    if answer.outcome == "no_token_service":
        raise MissingEvidence("The registry asks for a token, but names no token service.")
    if answer.outcome in ("untrusted", "no_tls"):
        raise MissingEvidence("Credentials are not sent to a server that is not trusted.", "registry.certificate")
    if connection_failure(answer):
        raise MissingEvidence("The registry could not be reached.", "registry.unreachable")
    if answer.step == "greeting":
        raise MissingEvidence("The login was not tested.", "registry.unreachable")
    if answer.outcome == "plain_token_service":
        raise MissingEvidence("The registry's token service does not use TLS, so no credentials were sent to it.")
    if isinstance(site, Site4) and site.config.recovered and not site.config.pull_secret.registries:
        raise MissingEvidence("The pull secret is blank in the remaining copy of install-config.", status="skipped")


def _login_location(site: AnySite, source: Source) -> str:
    if isinstance(site, Site4):
        return f"the entry for {source.registry} in pullSecret"
    if source.login == TASK_LOGIN or (site.requirements.sources and not source.login):
        return "the task's username and password"
    if source.login.startswith("<"):
        return "the host's /root/.docker/config.json"
    return settings.EXTRA_AUTH if source.login.startswith(settings.EXTRA_AUTH) else listing(settings.OREG_AUTH)


def _unmatched_keys(site: AnySite, source: Source) -> str:
    """The fix, where the pull secret has a key that was meant for the registry."""
    keys = site.config.pull_secret.registries if isinstance(site, Site4) else []
    if near := [key for key in keys if key.rpartition("@")[2].lower().partition("/")[0] == source.registry]:
        return (
            f"In pullSecret, {listing(near)} does not match {source.images[0].name}. Write the key as the image name "
            f"begins, with no slash or /v2/ at the end: {source.registry}"
        )
    return ""


@check("registry.login", SITE3, SITE4, over=over_logins, applies=pulls_images, live=True, module="check_registry")
def login(site: AnySite, pull_test: PullTest) -> Iterator[Finding]:
    """The registry accepts the credentials, or needs none."""
    source, answer = pull_test.source, pull_test.answer
    if source.payload and not listed_images(site, source.payload):
        return  # there was nothing to log in for
    _require_response(site, pull_test)
    location, statuses = _login_location(site, source), {*answer.manifests.values(), *answer.components.values()}
    is_refused = pull_test.is_login_refused
    if is_refused and source.login:
        message = f'{source.registry} rejects the credentials in {location}. Pulls fail with "unauthorized".'
        if isinstance(site, Site4) and source.login in site.config.pull_secret.with_line_end:
            fix = f"Its password ends in a newline. {AUTH_FIX}"
            yield fail(message, fix, pull_test.lines(), caused_by="install_config.pull_secret")
        else:
            yield fail(message, f"Correct {location}; try it with: podman login {source.registry}", pull_test.lines())
    elif not source.login and (is_refused or (statuses and statuses <= set(DENIED))):
        message = f'{source.registry} requires credentials, and none are given. Pulls fail with "unauthorized".'
        fix = _unmatched_keys(site, source) or f"Set {location}, and check the images' names."
        yield fail_or_warn(message, fix, pull_test.lines(), fatal=is_refused or not source.doubt)
    elif answer.step == "login":
        raise MissingEvidence(f"The login at {source.registry} got no clear answer.", evidence=pull_test.lines())
    elif source.login:
        yield passed("No registry rejects its credentials.", pull_test.lines(f"{source.registry} accepted {location}"))
    elif answered := {200, 404}.intersection([*statuses, *answer.tags.values()]):
        seen = pull_test.lines(f"{source.registry}, without credentials: HTTP {min(answered)}")
        yield passed("No registry asks for credentials that were not given.", seen)
    else:
        raise MissingEvidence(f"It is not known whether {source.registry} requires credentials.", "registry.image")


def _no_reference(site: AnySite, pull_test: PullTest) -> Iterator[Finding]:
    step = _NAME_THE_RELEASE if isinstance(site, Site4) else "Set openshift_image_tag"
    if (tags := pull_test.answer.release_tags) and isinstance(site, Site4):
        checked = "The images of none were checked." if tags[1:] else "It was checked in its place."
        message = f"The installer's release is not known. {pull_test.source.images[0].name} has {listing(tags)}."
        yield unknown(f"{message} {checked}", f"{step}.", pull_test.lines(f"tags: {', '.join(tags)}"))
        yield from () if tags[1:] else unchecked_payload(site, pull_test)
        return
    if set(pull_test.answer.tags.values()) != {404}:
        raise MissingEvidence("The tag or digest of the images is not known yet.", fix=f"{step}.")
    yield warn(
        f"{pull_test.source.images[0].name} does not exist or has no tag, so the release is probably missing. "
        'Pulls then fail with "manifest unknown".',
        f"Mirror the release, or correct the repository's name. {step}, to check for the exact image.",
        pull_test.lines(f"{pull_test.source.images[0].name}: no tags"),
    )


def _lacks_payload_too(site: AnySite, mirrors: list[PullTest]) -> bool:
    """Whether the answers about the release image show that no mirror of the payload exists."""
    absent = {each.source.images[0].name for each in mirrors if each.answer.is_unlisted}
    absent |= {f"{each.source.registry}/{name}" for each in mirrors for name in each.answer.also_unlisted}
    own = {each.source.images[0].name for each in pull_tests(site)[0] if each.source.payload}
    return bool(own) and own <= absent


def _wrong_repository(pull_test: PullTest, *, lacks_payload: bool) -> Finding:
    """The release is not there, whatever its digest. But the installer's name for it is not known."""
    name = pull_test.source.images[0].name
    if pull_test.answer.is_misplaced:
        message = f"{name} does not have the release image, but the mirror of the payload does."
        fix, seen = "Correct the mirror's path. The two mirrors may be swapped.", "HTTP 404 for that image's digest"
    else:
        message = f"The repository {name} does not exist{', and the payload has no mirror that does' * lacks_payload}."
        fix, seen = "Correct the mirror's path, or mirror the release there.", "no tags, and not in /v2/_catalog"
    message, lines = f'{message} Pulls fail with "manifest unknown".', pull_test.lines(f"{name}: {seen}")
    if lacks_payload:
        return fail(message, fix, lines)
    return warn(f"{message} {MAY_NAME_MIRROR}", f"{fix} {_NAME_THE_RELEASE}, to be sure.", lines)


@check("registry.image", SITE3, SITE4, over=over_images, applies=pulls_images, live=True, module="check_registry")
def image(site: AnySite, pull_test: PullTest) -> Iterator[Finding]:
    """The registry has the manifest of each image that the install starts with; a 4.x mirror has the whole release."""
    source, answer = pull_test.source, pull_test.answer
    mirrors = alternatives(site, source)
    if source.payload:
        if (count := listed_images(site, source.payload)) and source == mirrors[0].source:
            if not any(each.answer.components for each in mirrors):
                _require_response(site, pull_test)
            yield from payload(mirrors, count)
        return
    others = [each for each in mirrors if each.source != source]
    if not pull_test.has_images and any(each.has_images for each in others):
        return  # a node tries each mirror
    _require_response(site, pull_test)
    if mirrors and all(each.answer.is_unlisted or each.answer.is_misplaced for each in mirrors):
        yield _wrong_repository(pull_test, lacks_payload=_lacks_payload_too(site, mirrors))
        return
    if not any(each.reference for each in source.images):
        yield from _no_reference(site, pull_test)
        return
    statuses = {each: answer.manifests.get(f"{each.repository} {each.reference}", 0) for each in source.images}
    if len(answer.release_tags) == 1:  # the same version, with another suffix than was guessed
        statuses = {source.images[0]._replace(reference=answer.release_tags[0]): 200}
    if pull_test.is_denied:
        raise MissingEvidence("The registry denied access.", "registry.login")
    if absent := {each: status for each, status in statuses.items() if status in (404, *DENIED)}:
        if any(each.answer.status >= 429 or each.answer.late for each in others):
            message = f"{source.registry} does not have {listing(absent)}, and another mirror gave no clear answer."
            raise MissingEvidence(message, evidence=pull_test.lines())
        is_certain = set(absent.values()) == {404}
        yield fail_or_warn(
            f"{source.registry} does not have{'' if is_certain else ', or denies access to,'} "
            f'{listing(absent)}. Pulls fail with "manifest unknown". {source.doubt}'.rstrip(),
            "Mirror the images of exactly this release under these names, or correct the name and the tag.",
            [line for each, status in absent.items() for line in pull_test.lines(f"{each}: HTTP {status}")],
            fatal=not source.doubt,
        )
    elif set(statuses.values()) != {200}:
        raise MissingEvidence(f"{source.registry} gave no clear answer about an image.", evidence=pull_test.lines())
    else:
        what = "the release image" if isinstance(site, Site4) else "each image that was checked"
        seen = [line for each in statuses for line in pull_test.lines(f"{each}: HTTP 200")]
        yield passed(f"The registry has the manifest of {what}.", seen)
        if isinstance(site, Site4):
            yield from unchecked_payload(site, pull_test)
