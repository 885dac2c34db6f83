"""The pull secret, SSH key and trust bundle in install-config.yaml."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.install_rules import BAD_KEY_AMONG_SSH_KEYS
from ...knowledge.releases4 import DECODES_EVERY_AUTH
from ...model.openshift4.mirror_rules import boot_rules
from ...model.openshift4.pull_sources import credentials_for, is_openshift, payload_repositories
from ...model.openshift4.site import Site4
from ...readers.installer.credentials import SSH_KEY_FIX
from ...readers.installer.images import registry_of
from ...wording import listing, moment
from ..api import SITE4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, warn
from ..wording import AUTH_FIX, REJECTED
from .config_rules import location_of, rejected, require_typed
from .mirror_syntax import repository_fault

_RELEASE_REGISTRY = "quay.io"
_COPY_AGAIN = "Copy the pull secret again, as one line in single quotes."


def _has_credentials(site: Site4, repository: str) -> bool:
    """A mirror may be a namespace, with credentials for the repositories in it."""
    inside = (key for key in site.config.pull_secret.registries if key.startswith(f"{repository}/"))
    return bool(credentials_for(site, repository)) or any(not key.endswith("/") for key in inside)


@check("install_config.pull_secret", SITE4)
def pull_secret(site: Site4) -> Iterator[Finding]:
    """The pull secret is valid, and has an entry for quay.io or for each mirror. The credentials are not tested."""
    config = site.config
    secret, location = config.pull_secret, location_of(config, "pullSecret")
    require_typed(config, "pullSecret")
    if config.recovered and not secret.registries:
        raise MissingEvidence("The installer removed the pull secret from the only remaining copy.", status="skipped")
    if secret.fault:
        fix = f"Give each entry an auth. {AUTH_FIX}" if secret.registries else _COPY_AGAIN
        yield rejected(f"pullSecret cannot be used: {secret.fault}.", fix, location)
        return
    repositories = [rule.mirror for rule in boot_rules(site) if rule.mirror]
    mirrors = set(map(registry_of, repositories))
    needed, known = mirrors or {_RELEASE_REGISTRY}, set(map(registry_of, secret.registries))
    is_strict = DECODES_EVERY_AUTH.covers(site.release.minors)
    if damaged := [name for name in secret.undecodable if "." in name or registry_of(name) in needed or is_strict]:
        yield fail_or_warn(
            f"The auth for {listing(damaged)} in pullSecret is not user:password in base64. "
            "The installer accepts it, but pulls from that registry fail.",
            f"{_COPY_AGAIN} {AUTH_FIX}",
            location,
            fatal=not needed.isdisjoint(map(registry_of, damaged)),
        )
    if ended := [name for name in secret.with_line_end if "." in name or registry_of(name) in needed]:
        yield fail_or_warn(
            f"The password for {listing(ended)} in pullSecret ends in a newline, as `echo` without -n leaves it. "
            'Pulls from that registry fail with "unauthorized".',
            AUTH_FIX,
            location,
            fatal=any(credentials_for(site, name) in ended for name in repositories or payload_repositories(site)),
        )
    has_release_auth = _has_credentials(site, payload_repositories(site)[0])
    has_registry = any("." in name or ":" in name for name in known)
    valid = [name for name in repositories if not repository_fault(name)]
    if missing := sorted({registry_of(name) for name in valid if not _has_credentials(site, name)}):
        yield warn(
            f"pullSecret has no credentials for the mirror {listing(missing)}. "
            'Unless it allows anonymous pulls, the bootstrap machine fails with "unauthorized".',
            "Add the mirror to auths, exactly as in the mirror list, with its port and no trailing slash.",
            location,
        )
    elif valid != repositories:
        raise MissingEvidence("A mirror's name is invalid, so its entry was not looked for.", "install_config.mirrors")
    elif not (mirrors or site.stated_version or has_registry):
        fix = "State the installer's full version (shiftready_version)."
        raise MissingEvidence(
            "pullSecret is a placeholder, which works only for OKD, and the release is not known.", None, location, fix
        )
    elif not mirrors and not has_release_auth and not site.release.is_okd:
        # A secret that names no registry is a placeholder, to be filled in before the install.
        is_certain = is_openshift(site) and has_registry
        subject = "The" if is_openshift(site) else "That works for OKD. For OpenShift, the"
        yield fail_or_warn(
            f"pullSecret has no credentials for {_RELEASE_REGISTRY}, and no mirror is set. "
            f'{subject} bootstrap machine fails with "unauthorized".',
            "Use the pull secret of your Red Hat account, or list your mirror in install-config.",
            location,
            fatal=is_certain,
        )
    lines = [location[0]._replace(text=f"pullSecret has entries for {listing(sorted(known))}")]
    entry = f", with an entry for {listing(sorted(needed))}" if mirrors or has_release_auth else ""
    yield passed(f"The pull secret has a valid format{entry}.", lines)


@check("install_config.ssh_key", SITE4)
def ssh_key(site: Site4) -> Iterator[Finding]:
    """sshKey contains complete public keys. With FIPS mode on, they are of a type that it allows."""
    config, fix = site.config, SSH_KEY_FIX
    keys, location = config.ssh_keys, location_of(config, "sshKey")
    require_typed(config, "sshKey")
    is_strict = not config.get("fips") and not config.recovered  # with FIPS it reads only the first good key
    for reason in keys.faults:
        if not keys.types or (is_strict and BAD_KEY_AMONG_SSH_KEYS.covers(site.release.minors)):
            yield rejected(f"sshKey cannot be used: {reason}.", fix, location)
        else:
            may_stop = is_strict and BAD_KEY_AMONG_SSH_KEYS.overlap(site.release.minors)
            later = f" The installer of {BAD_KEY_AMONG_SSH_KEYS} stops at it." if may_stop else ""
            yield warn(
                f"A part of sshKey cannot be used: {reason}. Only its other keys can log in.{later}", fix, location
            )
    if not keys.types and not keys.faults:
        yield warn(
            "There is no sshKey, so nobody can log in to a machine or gather logs if the install fails.", fix, location
        )
    if config.get("fips") and (others := [t for t in keys.types if not t.startswith(("ssh-rsa", "ecdsa-sha2-nistp"))]):
        yield fail(
            f"FIPS mode does not allow the {listing(others)} key in sshKey. Newer installers reject it. "
            "With older ones, nobody can log in.",
            "Create a key with ssh-keygen -t ecdsa.",
            config.location("fips", "sshKey"),
        )
    lines = [location[0]._replace(text=f"sshKey: a key of type {kind}") for kind in keys.types]
    for_fips = ", of types that FIPS mode allows" if config.get("fips") else ""
    yield passed(f"The sshKey setting contains complete public keys{for_fips}.", lines)


@check("install_config.trust_bundle", SITE4)
def trust_bundle(site: Site4) -> Iterator[Finding]:
    """additionalTrustBundle contains complete, unexpired certificates, and is set if a mirror may need it."""
    config = site.config
    location, policy = location_of(config, "additionalTrustBundle"), "additionalTrustBundlePolicy"
    fix = "Write `additionalTrustBundle: |` and indent the CA's PEM text under it, with nothing after its END line."
    require_typed(config, "additionalTrustBundle")
    own = site.files.mirrors.ca_bundle  # an agent's, which takes the setting's place
    bundle, holder = own or config.trust_bundle, own[0].path if own else "additionalTrustBundle"
    location = [Line(holder, holder)] if own else location
    if config.trust_bundle_comments:
        comment = config.trust_bundle_comments[0]
        is_refused = comment.is_in_last_block and not comment.is_header
        effect = REJECTED if is_refused else "The installer accepts it, but the cluster may not trust that CA."
        yield fail_or_warn(
            f"additionalTrustBundle has a comment inside a PEM block, on line {comment.line} of the bundle. {effect}",
            "Delete the comment, or move it above the BEGIN line.",
            location,
            fatal=not comment.is_header,
            is_refusal=is_refused,
        )
    elif config.trust_bundle_is_accepted:
        message = f"The installer leaves a certificate out of additionalTrustBundle: {config.trust_bundle_fault}."
        yield fail(f"{message} The cluster will not trust that CA.", fix, location)
    elif config.trust_bundle_fault:
        yield rejected(f"additionalTrustBundle cannot be used: {config.trust_bundle_fault}.", fix, location)
    elif boot_rules(site) and not bundle:
        message = (
            "A mirror is set, but additionalTrustBundle is not. Unless a public CA signed its certificate, the "
            'bootstrap machine fails with "x509: certificate signed by unknown authority".'
        )
        yield warn(message, fix, location)
    expired = [each for each in bundle if each.not_after < site.now]
    # A bundle may contain both a CA's expired and its renewed certificate.
    renewed = {each.subject for each in bundle if each not in expired}
    if expired := [each for each in expired if each.subject not in renewed]:
        yield fail_or_warn(
            f"The certificate {expired[0].subject} in {holder} expired at {moment(expired[0].not_after)}.",
            "Replace it with the CA's current certificate.",
            location,
            fatal=len(expired) == len(bundle) and bool(boot_rules(site)),
        )
    if config.get(policy) not in (None, "", "Proxyonly", "Always"):
        yield rejected(
            f'{policy} cannot be "{config.get(policy)}".', "Use Proxyonly or Always.", config.location(policy)
        )
    lines = [
        Line(f"{each.subject}, valid until {moment(each.not_after)}", location[0].file, location[0].line)
        for each in bundle
    ]
    yield passed("The additionalTrustBundle has a complete, unexpired certificate for each subject.", lines)
