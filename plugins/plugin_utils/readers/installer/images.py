"""Reads the names of container images.

Sample input::

    quay.io/openshift-release-dev/ocp-release:4.16.8-x86_64
    mirror.example.com:5000/openshift3/ose-pod
"""

from __future__ import annotations

import re
from typing import NamedTuple

from ...knowledge.content import DOCKER_HUB, DOCKER_HUB_API

_NAME = re.compile(
    r"(?:(localhost(?::\d+)?|[\w-]+(?:\.[\w-]+)+(?::\d+)?|[\w-]+:\d+|\[[0-9a-fA-F:]+\](?::\d+)?)/)?"
    r"([a-z0-9][a-z0-9._/-]*)(?::(\w[\w.-]*))?(?:@(sha\d+:[0-9a-f]+))?",
    re.ASCII,
)


class Image(NamedTuple):
    registry: str
    repository: str
    reference: str = ""  # a tag or a digest; empty where neither is known

    @property
    def name(self) -> str:
        return f"{self.registry}/{self.repository}"

    def __str__(self) -> str:
        return self.name + (f"{'@' if ':' in self.reference else ':'}{self.reference}" if self.reference else "")


def parse_image(text: str, default_registry: str = DOCKER_HUB) -> Image | None:
    if not (found := _NAME.fullmatch(text.strip())):
        return None
    registry = (found[1] or default_registry).lower()
    repository = f"library/{found[2]}" if registry == DOCKER_HUB and "/" not in found[2] else found[2]
    return Image(registry, repository, found[4] or found[3] or "")


def registry_of(repository: str) -> str:
    return repository.partition("/")[0].lower()


def mask_credentials(repository: str) -> str:
    """Puts LOGIN in place of user:password. The @ of a digest does not count."""
    login, at, rest = repository.replace("@sha256:", "\0").rpartition("@")
    before, colon, _ = login.replace("\0", "@sha256:").partition(":")
    if not (at and colon):
        return repository
    return f"{before[: before.rfind('/') + 1]}LOGIN@{rest}".replace("\0", "@sha256:")


def login_scope(key: str) -> str:
    """The registry, and the path in it, to which OpenShift 3 credentials apply."""
    scope = re.sub(r"^.*(?:://|@)|/v[12]/?$|/$", "", key).lower()
    return DOCKER_HUB if scope == f"index.{DOCKER_HUB}" else scope


def auth_scope(key: str) -> str:
    """The scope of a pull secret key in containers/image, which pulls for OpenShift 4.

    With a scheme that is the whole registry. Without one the key is literal, so HOST/ matches no image.
    """
    if found := re.match(r"https?://([^/]*)", key):
        key = found[1] if "@" not in key else key
    key = re.sub(r"(?s)^.*@", "LOGIN@", key)  # it matches nothing, and may contain a password
    return DOCKER_HUB if key in (f"index.{DOCKER_HUB}", DOCKER_HUB_API) else key


def mirrored_part(source: str, name: str) -> str:
    """The start of the repository's name that a mirror of `source` replaces; empty if it is not for that name."""
    pattern = f"[^/]*?{re.escape(source[1:])}" if source.startswith("*.") else re.escape(source)
    found = re.match(rf"{pattern}(?=[:/]|$)", name)
    return found[0] if found else ""


def closest_scope(scopes: list[str], name: str) -> str:
    """The most specific of the scopes that contain the repository; empty if none does."""
    return max((scope for scope in scopes if f"{name}/".startswith(f"{scope}/")), key=len, default="")
