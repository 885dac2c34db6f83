"""Whether the files that set mirrors agree with install-config."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.content import OCP, PRODUCTS, Product
from ...knowledge.install_rules import SOURCE_POLICY
from ...knowledge.releases4 import AGENT_TAKES_FIRST_MIRROR
from ...model.derived import grouped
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
    known_release,
    listed_mirrors,
    mirrors_of,
    payload_repositories,
    product,
    release_image,
)
from ...model.openshift4.site import Site4
from ...readers.installer.images import registry_of
from ...readers.installer.mirror_sets import NEVER_CONTACT_SOURCE, MirrorRule
from ...wording import listing
from ..api import SITE4, Finding, MissingEvidence, check, fail, fail_or_warn, passed, warn
from ..file_problems import file_faults
from ..machines.pull_tests import known_tests
from ..severity import softened
from ..wording import MAY_NAME_MIRROR
from .mirrors import mirror_settings, mirror_settings_file


def _release_repositories(site: Site4, rules: list[MirrorRule]) -> tuple[Product, list[str]]:
    """Those of the release image and of its payload. Where install-config does not show the product, `rules` may."""
    if made_by := product(site):
        return made_by, [release_image(site)[0].name, payload_repositories(site)[0]]
    made_by = next((each for each in PRODUCTS if mirrors_in(rules, each.payloads[0])), OCP)
    return made_by, [made_by.releases[0], made_by.payloads[0]]


def _lacks_login(site: Site4, made_by: Product, name: str, payload: str) -> bool:
    """Only the payload needs one."""
    return made_by.needs_login and name == payload and not credentials_for(site, name)


def _serves(site: Site4, name: str) -> bool:
    """Whether a mirror in use has answered that it has the repository's images."""
    return any(each.has_images and each.source.images[0].name in mirrors_of(site, name) for each in known_tests(site))


def _compared(site: Site4, rules: list[MirrorRule], claim: str, *, says_where: bool = False) -> Iterator[Finding]:
    """Only the release's repositories count. `says_where`: the rules are the user's word on where the release is."""
    rules = [rule for rule in rules if not rule.is_for_other_images]
    made_by, names = _release_repositories(site, rules)
    for name, cause in zip(names, ("registry.release_source", "registry.payload_source")):
        if not (theirs := mirrors_in([rule for rule in rules if rule.by_digest], name)):
            continue
        own, settings = listed_mirrors(site, name), mirror_settings_file(site)
        said = f"{listing(line.file for line in theirs.values())} has {name} mirrored at {listing(theirs)}"
        lines, fix = (
            [*theirs.values(), *own.values()],
            f"In {settings}, give the source {name} the mirror {next(iter(theirs))}.",
        )
        if not own:
            is_denied = _lacks_login(site, made_by, name, names[1])
            yield fail_or_warn(
                f"{said}, but {settings} has no mirror for it. The machine that starts the install uses only the "
                f"mirrors in {settings}, so it pulls from {registry_of(name)}{', without a login' * is_denied}.",
                fix,
                [*lines, *mirror_settings(site)],
                fatal=is_denied and bool(site.config.pull_secret.registries),
                caused_by=cause if boot_rules(site) else None,
            )
        elif own.keys().isdisjoint(theirs):
            # Another registry's name may be an alias, or hold a copy.
            is_same_registry = set(map(registry_of, own)) <= set(map(registry_of, theirs))
            is_served = _serves(site, name)
            effect = "That mirror has the images too." if is_served else "Pulls fail unless the images are there too."
            may_be_unused = name == names[0] and not known_release(site) and not is_served
            effect += f" {MAY_NAME_MIRROR}" * may_be_unused
            is_fatal = says_where and is_same_registry and not is_served and not may_be_unused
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


def _tables_without_mirror(site: Site4) -> Iterator[Finding]:
    """The installer loads registries.conf even if it then replaces it. It has accepted the one in its state."""
    tables = grouped((rule.source, rule) for rule in site.files.mirrors.registries_conf if rule.location.line)
    bare = [first for first, *others in tables.values() if not others and (first.is_relocated or not first.mirror)]
    if bare and AGENT_TAKES_FIRST_MIRROR.overlap(site.release.minors):
        yield warn(
            f"In registries.conf, the [[registry]] for {listing(rule.source for rule in bare)} has no mirror. "
            'Before 4.18, the installer may panic at that with "index out of range".',
            "Remove the table, or give it a [[registry.mirror]].",
            [rule.location for rule in bare],
        )


def _has_sets(site: Site4) -> bool:
    files = site.files.mirrors
    is_replaced = files.registries_conf and not uses_mirror_folder(site)
    has_faults = any(_policy_faults(site)) or any(_tables_without_mirror(site))
    return bool(files.manifests or files.directory_problems or is_replaced or has_faults)


def _policy_faults(site: Site4) -> Iterator[Finding]:
    """Source: validateRegistriesConfScopes in machine-config-operator, which the bootstrap machine runs."""
    own, is_for_agent = installer_set(site), site.directory.is_for_agent
    # Older installers ignore sourcePolicy, and the agent-based one does not pass it on.
    is_passed_on = SOURCE_POLICY.certain and SOURCE_POLICY.certain.covers(site.release.minors) and not is_for_agent
    made = f"the set that the installer makes from {mirror_settings_file(site)}"
    made += ", which never has it in an agent-based install" * is_for_agent
    effect = "The machine config operator rejects that, so the masters get no configuration."
    for source, rules in grouped((rule.source, rule) for rule in (*own, *applied_manifests(site))).items():
        blocking = [rule for rule in rules if rule.blocks_source]
        allowing = [rule for rule in rules if not rule.blocks_source]
        certain = [rule for rule in blocking if is_passed_on or rule not in own]
        if blocking and allowing:
            is_own = any(rule in own for rule in allowing)
            other = made if is_own else "another"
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
    yield from _tables_without_mirror(site)
    if not uses_mirror_folder(site):
        yield from _compared(site, files.registries_conf, "The mirrors of the release agree with registries.conf.")
    yield from _compared(site, files.manifests, "The mirrors of the release agree with the mirror sets.")
    made_by, names = _release_repositories(site, files.manifests)
    rules = cluster_rules(site)
    for name in (name for name in names if not mirrors_in(rules, name)):
        hiding = [rule for rule in matching(rules, name) if rule in files.manifests]
        is_refused = is_blocked(rules, name)
        if hiding and (is_refused or mirrors_of(site, name)):
            is_denied = _lacks_login(site, made_by, name, names[1])
            effect = "cannot pull from it" if is_refused else f"pull from {registry_of(name)}"
            yield fail_or_warn(
                f"{hiding[0].source} is the longest source that matches {name}, and it has mirrors only for tags. "
                f"The release is pulled by digest, so the installed nodes {effect}.",
                f"Give the source {hiding[0].source} a mirror in an ImageDigestMirrorSet or in install-config.",
                [*(rule.location for rule in hiding), *mirrors_of(site, name).values()],
                fatal=is_refused or (is_denied and bool(site.config.pull_secret.registries)),
            )
