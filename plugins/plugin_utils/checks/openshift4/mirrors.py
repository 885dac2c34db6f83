"""Whether both repositories of the release are mirrored."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.content import OCP, PRODUCTS, PUBLIC_REGISTRIES, Product
from ...model.openshift4 import install_config
from ...model.openshift4.mirror_rules import (
    boot_rules,
    is_blocked,
    is_on_localhost,
    matching,
    uses_mirror_folder,
)
from ...model.openshift4.pull_sources import (
    credentials_for,
    is_pulled_by_tag,
    known_release,
    listed_mirrors,
    mirrors_of,
    payload_repositories,
    product,
    proxy_for,
    release_image,
)
from ...model.openshift4.site import Site4
from ...readers.installer.images import registry_of
from ...wording import listing
from ..api import SITE4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, warn
from ..wording import MAY_NAME_MIRROR

_NEEDS_INTERNET = "That fails unless they can reach it."
_ASKS_ITSELF = "Each machine looks for that registry on itself."


def mirror_settings_file(site: Site4) -> str:
    return "registries.conf" if site.files.mirrors.registries_conf and uses_mirror_folder(site) else "install-config"


def mirror_settings(site: Site4) -> list[Line]:
    if mirror_settings_file(site) == "registries.conf":
        return [rule.location for rule in boot_rules(site)]
    return site.config.location(*install_config.MIRROR_KEYS)


def _add_entry(name: str) -> str:
    return f"Add the entry for the source {name} that oc-mirror or `oc adm release mirror` printed."


def _only_on_localhost(site: Site4, name: str, *, fatal: bool) -> Finding:
    listed = listed_mirrors(site, name)
    effect = "" if fatal else f" It then pulls from {registry_of(name)}, which fails unless it can reach that."
    message = f"{name} is mirrored only at {listing(listed)}. {_ASKS_ITSELF}{effect}"
    fix = "Name the mirror as the machines reach it, also in pullSecret and in the registry's certificate."
    return fail_or_warn(message, fix, list(listed.values()), fatal=fatal)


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
    location = [*mirror_settings(site), *site.config.location("pullSecret")]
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
    elif listed_mirrors(site, name):
        is_denied = made_by.needs_login and bool(site.config.pull_secret.registries) and not credentials_for(site, name)
        yield _only_on_localhost(site, name, fatal=is_denied or is_blocked(boot_rules(site), name))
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
    image, guess = release_image(site)
    rules, name = boot_rules(site), image.name
    if is_on_localhost(name) and not mirrors_of(site, name):
        fix = "Extract the installer again, by the name under which the machines reach the mirror."
        yield fail(f"The release image is {image}. {_ASKS_ITSELF}", fix, [Line(f"release image {image}")])
        return
    if not (made_by := product(site)):
        return
    if mirrors := mirrors_of(site, name, by_tag=is_pulled_by_tag(site)):
        yield passed(f"The repository {name}, which holds the release image, has a mirror.", list(mirrors.values()))
        return
    for_digests, is_refused = mirrors_of(site, name), is_blocked(rules, name)
    is_public = image.registry in PUBLIC_REGISTRIES
    is_local = bool(listed_mirrors(site, name)) and not for_digests
    if not (for_digests or is_refused or is_local or (is_public and mirrors_of(site, payload_repositories(site)[0]))):
        return
    # Without a login or a proxy for the internet, the site was set up to do without it.
    is_cut_off = made_by.needs_login and is_public and bool(site.config.pull_secret.registries)
    is_cut_off = is_cut_off and not credentials_for(site, name) and not proxy_for(site, image.registry)
    if is_local:
        yield _only_on_localhost(site, name, fatal=not guess and (is_refused or is_cut_off))
        return
    effect = "The source is blocked, so it cannot be pulled."
    effect = effect if is_refused else f"The machines pull it from {image.registry}. {_NEEDS_INTERNET}"
    if for_digests:
        message = f"The installer names the release image by its tag, {image}, and its mirror serves only digests."
        fix = "Use an installer from `oc adm release extract`, or name the release image by its digest."
    else:
        message, fix = f"The release payload has a mirror, but the release image in {name} has none.", _add_entry(name)
    # The agent-based installer hands its services the mirror's own name too.
    is_certain = not guess and not (for_digests and site.directory.is_for_agent)
    doubt = f" {MAY_NAME_MIRROR}" * bool(guess)
    yield fail_or_warn(
        f"{message} {effect}{doubt}", fix, mirror_settings(site), fatal=is_certain and (is_refused or is_cut_off)
    )
