"""Where the machines will get the release image."""

from __future__ import annotations

import re

from ...knowledge.content import RELEASE_REPOSITORY
from ...knowledge.systems import ARCHITECTURES_4
from ...readers.images import Image, closest_scope, login_scope, parse_image
from ...readers.proxies import exclusions, is_excluded
from ..pulls import REGISTRY_CHECKS, Source
from . import config as meaning
from .site import Site4

_GUESSED_TAG = "The installer pulls by digest, and this tag was worked out from the version."


def architecture(site: Site4) -> str:
    """As uname calls it. Empty if install-config does not say."""
    stated = site.known_config.get("controlPlane.architecture", "") if site.known_config else ""
    return ARCHITECTURES_4.get(stated, "")


def _release(site: Site4) -> tuple[Image, str]:
    """The image, and why it may be another."""
    if known := parse_image(site.asked.release_image or site.directory.release_image):
        return known, ""
    exact = re.fullmatch(r"v?(\d\.\d+\.\d+(?:-[re]c\.\d+)?)", site.stated_version)
    tag = f"{exact[1]}-{architecture(site) or 'x86_64'}" if exact else ""
    registry, _, repository = RELEASE_REPOSITORY.partition("/")
    return Image(registry, repository, tag), _GUESSED_TAG


def _mirrors_of(site: Site4, release: Image) -> list[tuple[Image, str]]:
    """Each with its path in install-config. Unless the release is known, any mirror stands for its registry."""
    config, found = site.config, []
    others: dict[str, tuple[Image, str]] = {}
    for path, mirror in meaning.mirrors(config).items():
        source = config.get(f"{path.partition('.mirrors.')[0]}.source", "")
        if closest_scope([source], release.name) and (image := parse_image(mirror + release.name[len(source) :])):
            found.append((image._replace(reference=release.reference), path))
        elif (image := parse_image(mirror)) and not (site.asked.release_image or site.directory.release_image):
            others.setdefault(image.registry, (image._replace(reference=""), path))
    return found or list(others.values())


def proxy_for(site: Site4, host: str) -> str:
    config = site.config
    always = [each.cidr for each in meaning.networks(config)]
    is_direct = is_excluded([*exclusions(config.get("proxy.noProxy", "")), *always], host, site.generation)
    return "" if is_direct else str(config.get("proxy.httpsProxy", ""))


def release_sources(site: Site4) -> list[Source]:
    """In the order in which a machine tries them. With a mirror, the internet is left alone."""
    config, (release, doubt) = site.config, _release(site)
    scopes = list(map(login_scope, config.pull_secret.registries))
    sources = []
    for image, path in _mirrors_of(site, release) or [(release, "")]:
        host = Source(image.registry, ()).host
        login, place = closest_scope(scopes, image.name), tuple(config.place(path))
        sources.append(Source(image.registry, (image,), login, proxy_for(site, host) or False, False, place, doubt))
    return sources


def known_sources(site: Site4) -> list[Source]:
    """Those worth trying."""
    return release_sources(site) if site.known_config and site.asked.wants(*REGISTRY_CHECKS) else []


def proxies(site: Site4) -> list[str]:
    given = (site.known_config.get(f"proxy.{key}") for key in ("httpProxy", "httpsProxy") if site.known_config)
    return list(dict.fromkeys(filter(None, given)))
