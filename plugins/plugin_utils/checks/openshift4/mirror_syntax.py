"""How the mirrors in install-config.yaml are written."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...knowledge.install_rules import SOURCE_POLICIES, SOURCE_POLICY
from ...knowledge.releases4 import HAS_DIGEST_SOURCES
from ...model.names import is_dns_name
from ...model.openshift4 import install_config
from ...model.openshift4.site import Site4
from ..api import SITE4, Finding, check, fail, passed
from .config_rules import has_wrong_type, location_of, refused, refused_choice, rejected, require_typed

# The grammar of containers/image, docker/reference.
_REGISTRY = r"([A-Za-z0-9.-]+|\[[0-9A-Fa-f:]+\])(:[0-9]+)?"
_PATH_PART = r"[a-z0-9]+(?:(?:[._]|__|-+)[a-z0-9]+)*"
_LONGEST_REPOSITORY = 255


def repository_fault(repository: str) -> str:
    """The end of a sentence, or nothing."""
    registry, *path = repository.split("/")
    found = re.fullmatch(_REGISTRY, registry)
    is_host = found and (found[1].startswith("[") or is_dns_name(found[1].lower() if path else found[1]))
    if not is_host or len(repository) > _LONGEST_REPOSITORY or not all(re.fullmatch(_PATH_PART, each) for each in path):
        return "is not a valid repository"
    # Without a dot or a port, the first part is taken for a namespace of Docker Hub.
    if path and registry != "localhost" and not {".", ":"} & set(registry):
        return "does not start with a registry's full name or port"
    return ""


def _mirror_keys(site: Site4) -> list[str]:
    return [key for key in install_config.MIRROR_KEYS if site.config.get(key)]


@check("install_config.mirrors", SITE4, applies=_mirror_keys)
def mirrors(site: Site4) -> Iterator[Finding]:
    """Mirrors are listed under one key that the release supports, with a registry but no scheme, tag or digest."""
    config, keys = site.config, _mirror_keys(site)
    old, new = install_config.MIRROR_KEYS
    if len(keys) > 1:
        yield rejected(f"Both {old} and {new} are set.", "Keep one of them.", config.location(*keys))
    elif keys == [new] and not HAS_DIGEST_SOURCES.overlap(site.release.minors):
        message = f"{site.release.minors} does not support {new}, so the machines pull from the internet."
        yield fail(message, f"Rename it to {old}.", config.location(new))
    paths = []
    for entry in (f"{key}.{number}" for key in keys for number in range(len(config.get(key)))):
        count, policy = len(config.get(f"{entry}.mirrors", [])), f"{entry}.sourcePolicy"
        paths += [f"{entry}.source", *(f"{entry}.mirrors.{position}" for position in range(count))]
        yield from refused_choice(site, SOURCE_POLICY, policy, SOURCE_POLICIES)
        if config.get(policy) and not count and not has_wrong_type(config, f"{entry}.mirrors"):
            problem = f"{entry} has a sourcePolicy but no mirror."
            yield from refused(site, SOURCE_POLICY, problem, "Add a mirror.", config.location(policy))
    for path in paths:
        if (fault := repository_fault(config.get(path, ""))) and not has_wrong_type(config, path):
            fix = "Use HOST:PORT/PATH in lower case, without https://, a wildcard, credentials, a tag or a digest."
            yield rejected(f"{path} {fault}.", fix, location_of(config, path))
    require_typed(config, *keys)
    yield passed("The mirrors are listed under one key, without a scheme, tag or digest.", config.location(*paths))
