"""Where each host will get its images."""

from __future__ import annotations

import re
from collections.abc import Hashable
from contextlib import suppress

from ...knowledge import content
from ...knowledge.releases import STATIC_PODS
from ...readers.addresses import overlaps
from ...readers.host.proxies import exclusions, is_excluded
from ...readers.installer.images import Image, closest_scope, login_scope, parse_image
from ..derived import once_per_site
from ..finding import MissingEvidence
from ..host import Host
from ..pulls import Source
from . import settings
from .site import Site3


def _images(site: Site3, host: Host, roles: set[str]) -> list[Image]:
    is_enterprise = settings.is_enterprise(host)
    prefixes = next(each for span, *each in content.IMAGE_PATTERNS if span.covers_newest(site.release))
    pattern = host.text("oreg_url", prefixes[is_enterprise] + "${component}:${version}")
    has_static_pods = STATIC_PODS.covers_newest(site.release)
    # Older installers take the tag from the package that they install.
    tag = next(iter(site.with_role("master")), host).text("openshift_image_tag")
    tag = tag or (f"v{settings.wanted_version(site, host)}" if has_static_pods else "")
    pattern = pattern.replace(":${version}", f":{tag}" if tag else "")
    searched = [*settings.list_value(host, "openshift_docker_additional_registries")]
    searched.append(content.RED_HAT_REGISTRY if is_enterprise else content.DOCKER_HUB)
    own = [name for role, name in content.STATIC_POD_IMAGES.items() if has_static_pods and role in roles]
    names = [pattern.replace("${component}", name) for name in (*content.NODE_IMAGES, *own)]
    if is_enterprise and has_static_pods and host.flag("openshift_hosted_manage_registry_console", True):
        names.append(pattern.replace("ose-${component}", "registry-console").replace("${component}", "pod"))
    images = [parse_image(name, searched[0]) for name in names]
    if None in images or not re.fullmatch(r"[\w.\[\]:-]+", searched[0]):
        raise MissingEvidence("oreg_url does not give the name of an image.", evidence=host.location("oreg_url"))
    return list(dict.fromkeys(filter(None, images)))


def _etcd_images(site: Site3, host: Host) -> list[Image]:
    """The image of the static pod, on a master that runs one."""
    if not (host.roles >= {"master", "etcd"} and STATIC_PODS.covers_newest(site.release)):
        return []
    version = next(version for version, span in content.ETCD_VERSIONS.items() if span.covers_newest(site.release))
    is_enterprise = settings.is_enterprise(host)
    location = _images(site, host, set())[0].registry if is_enterprise else content.ORIGIN_ETCD_REGISTRY
    if "." in (own := host.text("oreg_url").rsplit("/", 2)[0]):
        location = own
    name = f"{location}/{(content.ENTERPRISE_ETCD if is_enterprise else content.ORIGIN_ETCD).format(version)}"
    return list(filter(None, [parse_image(host.text("osm_etcd_image", name))]))


def _missing(site: Site3, host: Host) -> set[Image]:
    """The images that the host needs and its Docker does not have."""
    local = set(filter(None, map(parse_image, host.system.local_images)))
    local |= {image._replace(reference="") for image in local}
    return {*_images(site, host, host.roles), *_etcd_images(site, host)} - local


@once_per_site
def _missing_anywhere(site: Site3) -> set[Image]:
    found: set[Image] = set()
    for host in site.reached:
        with suppress(MissingEvidence):
            found |= _missing(site, host) if host.roles & {"master", "node"} else set()
    return found


def _credentials(site: Site3, host: Host, image: Image) -> str:
    is_oreg = image.registry == _images(site, host, set())[0].registry
    if is_oreg and all(host.has(name) and not host.settings[name].is_blank for name in settings.OREG_AUTH):
        for name in settings.OREG_AUTH:
            if host.settings[name].state != "withheld":
                host.value(name)  # raises the reason
        return settings.OREG_AUTH[1]
    more = host.value(settings.EXTRA_AUTH, [])
    scopes = [login_scope(str(each.get("host"))) for each in more if isinstance(each, dict)]
    if scope := closest_scope(scopes, image.name):
        return f"{settings.EXTRA_AUTH} {scope}"
    return host.system.docker_logins.get(closest_scope(list(host.system.docker_logins), image.name), "")


def _source(site: Site3, host: Host, images: list[Image], doubt: str) -> Source:
    registry = images[0].registry
    name = registry.rpartition(":")[0] or registry
    insecure = settings.list_value(host, "openshift_docker_insecure_registries")
    proxy: str | bool = True
    if any(map(host.has, settings.PROXIES)):
        is_direct = is_excluded(exclusions(",".join(settings.list_value(host, settings.NO_PROXY))), name, generation=3)
        proxy = not is_direct and (host.text("openshift_https_proxy") or False)
    return Source(
        registry,
        tuple(images),
        _credentials(site, host, images[0]),
        proxy,
        any(entry in (registry, name) or ("/" in entry and overlaps(entry, name)) for entry in insecure),
        tuple(host.location("oreg_url")),
        doubt,
    )


def pull_settings(host: Host, source: Source) -> Hashable:
    """Equal for hosts that pull the same way. Evidence has no password, so its inventory line identifies it."""
    return source, *((line.file, line.line) for line in host.location(*settings.OREG_AUTH, settings.EXTRA_AUTH))


def _search_doubt(site: Site3, host: Host) -> str:
    is_searched = not host.text("oreg_url").startswith(_images(site, host, set())[0].registry)
    has_others = host.has("openshift_docker_additional_registries") and not STATIC_PODS.covers(site.release)
    return "Docker then tries its other registries." if is_searched and has_others else ""


def _etcd_doubt(site: Site3, host: Host) -> str:
    is_known = host.has("osm_etcd_image") or any(span.covers(site.release) for span in content.ETCD_VERSIONS.values())
    reason = "The etcd tag depends on the installer's patch level. To be sure, state it (shiftready_version)."
    return "" if is_known else reason


def sources_of(site: Site3, host: Host) -> list[Source]:
    if site.requirements.sources:
        return list(site.requirements.sources)
    settings.require_enabled(host, "docker_image_availability")
    missing, sources = _missing(site, host), []
    # With the images of every role, so that one host can test for all.
    for images, doubt in (
        (_images(site, host, {"master", "node"}), _search_doubt(site, host)),
        (_etcd_images(site, host), _etcd_doubt(site, host)),
    ):
        if missing.intersection(images):
            sources.append(_source(site, host, [each for each in images if each in _missing_anywhere(site)], doubt))
    return sources
