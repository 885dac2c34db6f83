"""The names of container images."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..knowledge.content import DOCKER_HUB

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

    @property
    def is_pinned(self) -> bool:
        return ":" in self.reference

    def __str__(self) -> str:
        return self.name + (f"{'@' if self.is_pinned else ':'}{self.reference}" if self.reference else "")


def parse_image(text: str, default_registry: str = DOCKER_HUB) -> Image | None:
    if not (found := _NAME.fullmatch(text.strip())):
        return None
    registry = (found[1] or default_registry).lower()
    repository = f"library/{found[2]}" if registry == DOCKER_HUB and "/" not in found[2] else found[2]
    return Image(registry, repository, found[4] or found[3] or "")


def login_scope(key: str) -> str:
    """The registry, and the path in it, that a key of `auths` stands for."""
    scope = re.sub(r"^.*(?:://|@)|/v[12]/?$|/$", "", key).lower()
    return DOCKER_HUB if scope == f"index.{DOCKER_HUB}" else scope


def closest_scope(scopes: list[str], name: str) -> str:
    """The most specific of the scopes that hold the repository; empty if none does."""
    return max((scope for scope in scopes if f"{name}/".startswith(f"{scope}/")), key=len, default="")
