"""The registries from which the nodes will pull the release image and its payload."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from ...knowledge.content import OCP, OKD, OKD_SCOS, PRODUCTS, Product
from ...knowledge.systems import ARCHITECTURES_4
from ...readers.addresses import is_address
from ...readers.host.proxies import exclusions, is_excluded
from ...readers.installer.images import Image, closest_scope, parse_image
from ...readers.source import Line
from ..derived import grouped
from ..names import url_host
from ..pulls import REGISTRY_CHECKS, Source
from . import install_config
from .mirror_rules import boot_rules, is_on_localhost, mirrors_in
from .site import Site4

_OCP_VERSION = re.compile(r"v?(\d\.\d+\.\d+(?:-[re]c\.\d+)?)")
_OKD_VERSION = re.compile(r"v?(\d\.\d+\.\d+-(?:0\.)?okd[-.][\w.-]+)")
_GUESSED_TAG = "The installer pulls by digest, and this tag was derived from the version."


def architecture(site: Site4) -> str:
    """As `uname -m` prints it. install-config's default is that of the installer. Empty if neither is known."""
    default = site.files.installer.architecture if site.installer_choice.is_of_site else ""
    return ARCHITECTURES_4.get(site.setting("controlPlane.architecture") or default, "")


def listed_mirrors(site: Site4, name: str, *, by_tag: bool = False) -> dict[str, Line]:
    """The repository's name in each mirror that the first machine tries, with the line that sets it."""
    return mirrors_in(boot_rules(site), name, by_tag=by_tag)


def mirrors_of(site: Site4, name: str, *, by_tag: bool = False) -> dict[str, Line]:
    """Those of them that can answer it."""
    listed = listed_mirrors(site, name, by_tag=by_tag)
    return {mirror: line for mirror, line in listed.items() if not is_on_localhost(mirror)}


def credentials_for(site: Site4, name: str) -> str:
    """The entry of the pull secret that is used for the repository, or empty."""
    return closest_scope(site.config.pull_secret.registries, name)


def known_release(site: Site4) -> Image | None:
    """An image has the same digest in a mirror. Of two names for it, the machines ask for the installer's."""
    stated, own = parse_image(site.run_options.release_image), parse_image(site.directory.release_image)
    is_same = stated and own and ":" in own.reference and stated.reference == own.reference
    return own if is_same or not stated else stated


def is_pulled_by_tag(site: Site4) -> bool:
    """Only the installer's word counts: a user may give the tag of an image that the installer pins by digest."""
    own = parse_image(site.directory.release_image)
    return bool(own and own == known_release(site) and own.reference and ":" not in own.reference)


def product(site: Site4) -> Product | None:
    """OCP or OKD, going by the release image, the version or the mirrors. None if they do not show it."""
    known, version = known_release(site), site.stated_version.lower()
    if named := next((each for each in PRODUCTS if known and known.name in each.releases), None):
        return named
    if "okd-scos" in version:
        return OKD_SCOS
    possible = (OKD, OKD_SCOS) if site.release.is_okd else (OCP,) if _OCP_VERSION.fullmatch(version) else PRODUCTS
    mirrored = (each for each in possible if any(listed_mirrors(site, name) for name in each.releases + each.payloads))
    return next(mirrored, OKD if site.release.is_okd else None)


def is_openshift(site: Site4) -> bool:
    """Whether the release is known to be one of Red Hat's, whose payload needs a login."""
    known = known_release(site)
    return known.name in OCP.releases if known else bool(_OCP_VERSION.fullmatch(site.stated_version))


def payload_repositories(site: Site4) -> list[str]:
    """The repositories that the release may use. The first 5.0 releases still use that of 4.x."""
    names = (product(site) or OCP).payloads
    if site.stated_version and not site.release.newer:
        return list(names[:1])
    return [name for name in names if listed_mirrors(site, name)] or [names[-site.release.newer.startswith("5")]]


def is_payload_unreachable(site: Site4) -> bool:
    """Whether a site with mirrors has neither a mirror nor credentials for the payload."""
    made_by, name = product(site), payload_repositories(site)[0]
    is_reachable = mirrors_of(site, name) or credentials_for(site, name)
    return bool(boot_rules(site) and made_by and made_by.needs_login and not is_reachable)


def release_image(site: Site4) -> tuple[Image, str]:
    """The image, and a caveat if it is a guess."""
    if known := known_release(site):
        return known, ""
    made_by = product(site) or OCP
    if made_by is OCP:
        exact = _OCP_VERSION.fullmatch(site.stated_version)
        tag = f"{exact[1]}-{architecture(site) or 'x86_64'}" if exact else ""
    else:
        exact = _OKD_VERSION.fullmatch(site.stated_version)
        tag = exact[1] if exact else ""
    name = next((name for name in made_by.releases if listed_mirrors(site, name)), made_by.releases[0])
    registry, _, repository = name.partition("/")
    return Image(registry, repository, tag), _GUESSED_TAG


def needed_mirrors(site: Site4) -> list[list[str]]:
    """For each repository that the install needs, the names to try. If those are not known, each source counts."""
    known = known_release(site)
    names = [release_image(site)[0].name, payload_repositories(site)[0]] if product(site) else []
    found = [list(mirrors_of(site, name) or [name]) for name in names or ([known.name] if known else [])]
    others = grouped((rule.source, rule.mirror) for rule in boot_rules(site) if rule.mirror and not names)
    return [*found, *others.values()]


def _tag_pattern(site: Site4) -> str:
    """The tags that oc-mirror and `oc adm release mirror` may have given the release: its version and architecture."""
    stated = site.stated_version.removeprefix("v")
    if _OCP_VERSION.fullmatch(stated) or _OKD_VERSION.fullmatch(stated):
        version = re.escape(stated)
    else:
        minor = re.match(r"\d\.\d+", stated)
        suffix = r"(?:-[re]c\.\d+|-(?:0\.)?okd(?:-scos)?[-.](?:[re]c\.)?[\d-]*\d)?"
        version = (re.escape(minor[0]) if minor else r"\d\.\d+") + rf"\.\d+{suffix}"
    return f"{version}(?:-{architecture(site) or 'x86_64'}|-multi)?"


def proxy_for(site: Site4, host: str) -> str:
    config = site.config
    always = [each.cidr for each in install_config.networks(config)]
    is_direct = is_excluded([*exclusions(config.get("proxy.noProxy", "")), *always], host, site.generation)
    return "" if is_direct else str(config.get("proxy.httpsProxy", ""))


def _sources(site: Site4, names: Mapping[str, Line | None], reference: str = "", **details: Any) -> list[Source]:
    """`names` has repositories, each with the line that makes it a mirror."""
    found = []
    for name, line in names.items():
        if (image := parse_image(name)) and not is_on_localhost(name):
            proxy = proxy_for(site, Source(image.registry, ()).host) or False
            images, location = (image._replace(reference=reference),), (line,) if line else ()
            found.append(
                Source(image.registry, images, credentials_for(site, name), proxy, location=location, **details)
            )
    return found


def release_sources(site: Site4) -> list[Source]:
    """The sources of the release image and then of its payload, in the order in which a node tries them.

    A mirrored repository is not tried on the internet. If the release is unknown, each mirror registry is tried once.
    """
    release, doubt = release_image(site)
    mirrors = mirrors_of(site, release.name, by_tag=is_pulled_by_tag(site))
    mirrors = mirrors or mirrors_of(site, release.name)  # registry.release_source says if they do not serve the tag
    if not mirrors and not known_release(site) and not product(site):
        placeholders = _sources(
            site, {rule.mirror: rule.location for rule in boot_rules(site)}, doubt=doubt, is_placeholder=True
        )
        if placeholders:
            return list({each.registry: each for each in reversed(placeholders)}.values())[::-1]
    pattern = _tag_pattern(site) if doubt and mirrors else ""
    sources = _sources(site, mirrors or {release.name: None}, release.reference, doubt=doubt, tag_pattern=pattern)
    has_list = sources and (release.reference or pattern)
    for name in payload_repositories(site) if has_list and not is_payload_unreachable(site) else ():
        if (own := mirrors_of(site, name)) or not all(source.is_public for source in sources):
            sources += _sources(site, own or {name: None}, payload=name)
    return sources


def known_sources(site: Site4) -> list[Source]:
    """Empty if there is no install-config, or if the registry checks are skipped."""
    return release_sources(site) if site.known_config and site.run_options.wants(*REGISTRY_CHECKS) else []


def proxies(site: Site4) -> list[str]:
    return list(dict.fromkeys(filter(None, map(site.setting, ("proxy.httpProxy", "proxy.httpsProxy")))))


def external_names(site: Site4) -> list[str]:
    """The names that the nodes look up to pull images. Behind a proxy they look up only the proxy."""
    direct = (source.host for source in known_sources(site) if not source.proxy)
    return [name for name in (*direct, *map(url_host, proxies(site))) if name and not is_address(name)]
