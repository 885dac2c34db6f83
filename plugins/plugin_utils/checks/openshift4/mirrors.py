"""Whether both repositories of the release are mirrored, and whether the files that set mirrors agree."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...knowledge.content import OCP, PRODUCTS, PUBLIC_REGISTRIES, Product
from ...knowledge.install_rules import SOURCE_POLICY
from ...model.derived import grouped
from ...model.openshift4 import install_config
from ...model.openshift4.mirror_rules import (
    applied_manifests,
    boot_rules,
    cluster_rules,
    installer_set,
    is_blocked,
    matching,
    mirrors_in,
    uses_mirror_folder,
)
from ...model.openshift4.pull_sources import (
    credentials_for,
    is_openshift,
    is_pulled_by_tag,
    known_release,
    mirrors_of,
    payload_repositories,
    product,
    proxy_for,
    release_image,
)
from ...model.openshift4.site import Site4
from ...readers.installer.images import registry_of
from ...readers.installer.mirror_sets import NEVER_CONTACT_SOURCE, MirrorRule
from ...wording import listing
from ..api import SITE4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, warn
from ..file_problems import file_faults
from ..machines.pull_tests import pull_tests
from ..severity import softened

_NEEDS_INTERNET = "That fails unless they can reach it."


def _settings_file(site: Site4) -> str:
    return "registries.conf" if site.files.mirrors.registries_conf and uses_mirror_folder(site) else "install-config"


def _settings(site: Site4) -> list[Line]:
    if _settings_file(site) == "registries.conf":
        return [rule.location for rule in boot_rules(site)]
    return site.config.location(*install_config.MIRROR_KEYS)


def _add_entry(name: str) -> str:
    return f"Add the entry for the source {name} that oc-mirror or `oc adm release mirror` printed."


def _require_pull_secret(site: Site4, name: str) -> None:
    if site.config.pull_secret.fault or not site.config.pull_secret.registries:
        raise MissingEvidence(
            f"{name} has no mirror, and the pull secret cannot be read.", "install_config.pull_secret"
        )


def _of_other_products(site: Site4, made_by: Product) -> list[str]:
    """The mirrored repositories of OpenShift or OKD that this release does not use."""
    others = (each for each in PRODUCTS if each is not made_by)
    return [name for each in others for name in (each.releases[0], each.payloads[0]) if mirrors_of(site, name)]


@check("registry.payload_source", SITE4, applies=boot_rules, module="check_registry", also_in=("check_install_config",))
def payload_source(site: Site4) -> Iterator[Finding]:
    """With mirrors, the release payload's repository has a mirror too, or credentials in the pull secret."""
    made_by, name = product(site), payload_repositories(site)[0]
    location = [*_settings(site), *site.config.location("pullSecret")]
    if not made_by:
        if site.config.pull_secret.registries and not credentials_for(site, name) and not known_release(site):
            yield warn(
                f"No source matches a repository of the release, and pullSecret has no credentials for {name}. "
                "Unless this is OKD with internet access, the release cannot be pulled.",
                f"Check the spelling of each source. OpenShift needs {listing([OCP.releases[0], name])}.",
                location,
            )
    elif mirrors := mirrors_of(site, name):
        yield passed(f"The repository {name}, which holds the release payload, has a mirror.", list(mirrors.values()))
    elif is_blocked(boot_rules(site), name):
        message = f"The release payload is in {name}, which is blocked and has no mirror for pulls by digest."
        yield fail(message, _add_entry(name), [rule.location for rule in matching(boot_rules(site), name)])
    elif made_by.needs_login and not credentials_for(site, name):
        _require_pull_secret(site, name)
        yield fail(
            f"The release payload is in {name}, which has no mirror, and pullSecret has no credentials for it. "
            "The bootstrap machine cannot pull its images.",
            _add_entry(name),
            location,
        )
    elif mirrors_of(site, release_image(site)[0].name):
        yield warn(
            f"The release image has a mirror, but its payload in {name} has none. "
            f"The machines pull those images from {registry_of(name)}. {_NEEDS_INTERNET}",
            _add_entry(name),
            location,
        )
    elif others := _of_other_products(site, made_by):
        right = listing([release_image(site)[0].name, name])
        yield warn(
            f"The mirrors are for {listing(others)}, but this release is in {right}. "
            f"The machines pull it from {registry_of(name)}. {_NEEDS_INTERNET}",
            f"Mirror this release, and list the sources {right}.",
            location,
        )
    elif made_by.needs_login:
        claim = f"The repository {name} has no mirror, but the pull secret has credentials for it."
        yield passed(claim, site.config.location("pullSecret"))


@check("registry.release_source", SITE4, applies=boot_rules, module="check_registry", also_in=("check_install_config",))
def release_source(site: Site4) -> Iterator[Finding]:
    """If the release payload has a mirror, the release image has one too, and is pulled in a way that it serves."""
    if not (made_by := product(site)):
        return
    image, guess = release_image(site)
    rules, name = boot_rules(site), image.name
    if mirrors := mirrors_in(rules, name, by_tag=is_pulled_by_tag(site)):
        yield passed(f"The repository {name}, which holds the release image, has a mirror.", list(mirrors.values()))
        return
    for_digests, is_refused = mirrors_of(site, name), is_blocked(rules, name)
    is_public = image.registry in PUBLIC_REGISTRIES
    if not (for_digests or is_refused or (is_public and mirrors_of(site, payload_repositories(site)[0]))):
        return
    # Without a login or a proxy for the internet, the site was set up to do without it.
    is_cut_off = made_by.needs_login and is_public and bool(site.config.pull_secret.registries)
    is_cut_off = is_cut_off and not credentials_for(site, name) and not proxy_for(site, image.registry)
    effect = "The source is blocked, so it cannot be pulled."
    effect = effect if is_refused else f"The machines pull it from {image.registry}. {_NEEDS_INTERNET}"
    if for_digests:
        message = f"The installer names the release image by its tag, {image}, and its mirror serves only digests."
        fix = "Use an installer from `oc adm release extract`, or name the release image by its digest."
    else:
        message, fix = f"The release payload has a mirror, but the release image in {name} has none.", _add_entry(name)
    # The agent-based installer hands its services the mirror's own name too.
    is_certain = not guess and not (for_digests and site.directory.is_for_agent)
    doubt = " An installer that was extracted from the mirror may name the mirror itself." * bool(guess)
    yield fail_or_warn(
        f"{message} {effect}{doubt}", fix, _settings(site), fatal=is_certain and (is_refused or is_cut_off)
    )


def _release_repositories(site: Site4, rules: list[MirrorRule]) -> tuple[Product, list[str]]:
    """Those of the release image and of its payload. Where install-config does not show the product, `rules` may."""
    if made_by := product(site):
        return made_by, [release_image(site)[0].name, payload_repositories(site)[0]]
    made_by = next((each for each in PRODUCTS if mirrors_in(rules, each.payloads[0])), OCP)
    return made_by, [made_by.releases[0], made_by.payloads[0]]


def _serves(site: Site4, name: str) -> bool:
    """Whether a mirror in use has answered that it has the repository's images."""
    with suppress(MissingEvidence):
        own = mirrors_of(site, name)
        return any(each.has_images and each.source.images[0].name in own for each in pull_tests(site)[0])
    return False


def _compared(site: Site4, rules: list[MirrorRule], claim: str, *, says_where: bool = False) -> Iterator[Finding]:
    """Only the release's repositories count. `says_where`: the rules are the user's word on where the release is."""
    rules = [rule for rule in rules if not rule.is_for_other_images]
    made_by, names = _release_repositories(site, rules)
    for name, cause in zip(names, ("registry.release_source", "registry.payload_source")):
        if not (theirs := mirrors_in([rule for rule in rules if rule.by_digest], name)):
            continue
        own, settings = mirrors_of(site, name), _settings_file(site)
        said = f"{listing(line.file for line in theirs.values())} has {name} mirrored at {listing(theirs)}"
        lines, fix = (
            [*theirs.values(), *own.values()],
            f"In {settings}, give the source {name} the mirror {next(iter(theirs))}.",
        )
        if not own:
            is_denied = made_by.needs_login and name == names[1] and not credentials_for(site, name)
            yield fail_or_warn(
                f"{said}, but {settings} has no mirror for it. The machine that starts the install uses only that "
                f"file's mirrors, so it pulls from {registry_of(name)}{', without a login' * is_denied}.",
                fix,
                [*lines, *_settings(site)],
                fatal=is_denied and bool(site.config.pull_secret.registries),
                caused_by=cause if boot_rules(site) else None,
            )
        elif own.keys().isdisjoint(theirs):
            # Another registry's name may be an alias, or hold a copy.
            is_same_registry = set(map(registry_of, own)) <= set(map(registry_of, theirs))
            is_served = _serves(site, name)
            effect = "That mirror has the images too." if is_served else "Pulls fail unless the images are there too."
            is_fatal = says_where and is_same_registry and not is_served
            yield fail_or_warn(f"{said}, but {settings} names {listing(own)}. {effect}", fix, lines, fatal=is_fatal)
        else:
            yield passed(claim, lines)


def _has_output(site: Site4) -> bool:
    return bool(site.options.mirror_files or site.files.mirrors.output)


@check("registry.mirror_files", SITE4, applies=_has_output, module="check_registry", also_in=("check_install_config",))
def mirror_files(site: Site4) -> Iterator[Finding]:
    """install-config names the mirrors into which oc-mirror or `oc adm release mirror` put the release."""
    site.require_files()
    files, is_given = site.files.mirrors, bool(site.options.mirror_files)
    yield from file_faults(files.output_problems)
    if files.output_problems and not files.output:
        return
    site.config  # noqa: B018 (without one there is nothing to compare)
    claim = "The mirrors of the release agree with the output of the mirroring tool."
    findings = list(_compared(site, files.output, claim, says_where=is_given and not files.output_problems))
    if is_given and not findings and not files.output_problems:
        fix = "Give the output of the run that mirrored the release (shiftready_mirror_files)."
        raise MissingEvidence("The mirror files have no mirror for this release.", fix=fix, status="skipped")
    is_guess = not (is_given or boot_rules(site) or is_openshift(site))  # only the pull secret led to the files
    doubt = "These files may be for another cluster."
    yield from (softened(each, doubt) if is_guess and each.status == "fail" else each for each in findings)


def _has_sets(site: Site4) -> bool:
    files = site.files.mirrors
    is_replaced = files.registries_conf and not uses_mirror_folder(site)
    return bool(files.manifests or files.directory_problems or is_replaced or any(_policy_faults(site)))


def _policy_faults(site: Site4) -> Iterator[Finding]:
    """Source: validateRegistriesConfScopes in machine-config-operator, which the bootstrap machine runs."""
    own = installer_set(site)
    # Older installers ignore sourcePolicy, and the agent-based one does not pass it on.
    is_known = SOURCE_POLICY.certain and SOURCE_POLICY.certain.covers(site.release.minors)
    is_passed_on = is_known and not site.directory.is_for_agent
    effect = "The machine config operator rejects that, so the masters get no configuration."
    for source, rules in grouped((rule.source, rule) for rule in (*own, *applied_manifests(site))).items():
        blocking = [rule for rule in rules if rule.blocks_source]
        allowing = [rule for rule in rules if not rule.blocks_source]
        certain = [rule for rule in blocking if is_passed_on or rule not in own]
        if blocking and allowing:
            is_own = any(rule in own for rule in allowing)
            other = "the set that the installer makes from install-config" if is_own else "another"
            can_set = is_passed_on or not is_own
            remedy = ", or set it in every entry for that source." if can_set else " until the cluster is installed."
            yield fail_or_warn(
                f"{source} has the policy {NEVER_CONTACT_SOURCE} in one entry, but not in {other}. {effect}",
                f"Remove {NEVER_CONTACT_SOURCE}{remedy}",
                [rule.location for rule in rules],
                fatal=bool(certain),
            )
        elif looped := [rule for rule in certain if rule.mirror == source]:
            message = f"{source} has the policy {NEVER_CONTACT_SOURCE}, and is one of its own mirrors. {effect}"
            yield fail(message, "Remove it from the mirrors.", [rule.location for rule in looped])


@check("registry.mirror_sets", SITE4, applies=_has_sets, module="check_registry", also_in=("check_install_config",))
def mirror_sets(site: Site4) -> Iterator[Finding]:
    """Mirror sets and an agent's registries.conf agree with install-config on the release and each source's policy."""
    files = site.files.mirrors
    yield from file_faults(files.directory_problems)
    site.config  # noqa: B018 (without one there is nothing to compare)
    yield from _policy_faults(site)
    if not uses_mirror_folder(site):
        yield from _compared(site, files.registries_conf, "The mirrors of the release agree with registries.conf.")
    yield from _compared(site, files.manifests, "The mirrors of the release agree with the mirror sets.")
    made_by, names = _release_repositories(site, files.manifests)
    rules = cluster_rules(site)
    for name in (name for name in names if not mirrors_in(rules, name)):
        hiding = [rule for rule in matching(rules, name) if rule in files.manifests]
        is_refused = is_blocked(rules, name)
        if hiding and (is_refused or mirrors_of(site, name)):
            is_denied = made_by.needs_login and name == names[1] and not credentials_for(site, name)
            effect = "cannot pull from it" if is_refused else f"pull from {registry_of(name)}"
            yield fail_or_warn(
                f"{hiding[0].source} is the longest source that matches {name}, and it has mirrors only for tags. "
                f"The release is pulled by digest, so the installed nodes {effect}.",
                f"Give the source {hiding[0].source} a mirror in an ImageDigestMirrorSet or in install-config.",
                [*(rule.location for rule in hiding), *mirrors_of(site, name).values()],
                fatal=is_refused or (is_denied and bool(site.config.pull_secret.registries)),
            )
