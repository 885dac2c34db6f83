"""A registry as a machine will pull from it, and what trying that gave."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ..knowledge.content import PUBLIC_REGISTRIES
from ..readers.certificates import Certificate
from ..readers.installer.images import Image
from ..readers.source import Line
from .names import url_host
from .plain import from_plain

TASK_LOGIN = "the task's password"
REGISTRY_CHECKS = ("registry.unreachable", "registry.certificate", "registry.login", "registry.image")


@dataclass(frozen=True)
class Source:
    registry: str
    images: tuple[Image, ...]
    login: str = ""  # which login is used, never the login itself
    proxy: str | bool = False  # True leaves it to the host's environment
    insecure: bool = False
    place: tuple[Line, ...] = field(default=(), compare=False)
    doubt: str = ""  # why a missing image may do no harm
    payload: str = ""  # the repository of the release's other images, where this source is asked for those
    is_stand_in: bool = False  # only its registry counts, since what the install needs of it is not known

    @property
    def key(self) -> str:
        if self.payload:
            return f"registry {self.images[0].name} for {self.payload}"
        return f"registry {self.images[0].name if self.images else self.registry}"

    @property
    def host(self) -> str:
        return url_host(f"https://{self.registry}")

    @property
    def is_public(self) -> bool:
        return self.registry in PUBLIC_REGISTRIES


def proxy_key(url: str) -> str:
    return f"proxy {proxy_endpoint(url)}"


def proxy_endpoint(url: str) -> str:
    return url.rpartition("://")[2].rpartition("@")[2].partition("/")[0]


@dataclass
class Answer:
    """How a dialogue with a web server ended."""

    # as for an Attempt, or: proxy (it said no), untrusted, no_tls, plain_token_service,
    # unsupported, login or proxy_login (a URL's login is not encoded)
    outcome: str = ""
    host: str = ""  # the last one called
    address: str = ""
    proxy: str = ""
    status: int = 0
    error: str = ""
    late: bool = False
    certificates: list[Certificate] = field(default_factory=list)  # the last one shown
    own_certificates: list[Certificate] = field(default_factory=list)  # a registry's, not its token service's
    vouched_by: str = ""
    step: str = ""  # of a registry: greeting, login, manifest, done
    manifests: dict[str, int] = field(default_factory=dict)
    tags: dict[str, int] = field(default_factory=dict)  # for a repository's list: its status, or 404 if it is empty
    is_throttled: bool = False  # each of as many tries as a machine makes got 429
    listed: dict[str, int] = field(default_factory=dict)  # how many images the release names in each repository
    components: dict[str, int] = field(default_factory=dict)  # the status of each of those, by its name
    serves: bool = False  # of a repository
    found: list[str] = field(default_factory=list)
    whole: bool = False

    @classmethod
    def of(cls, result: Mapping[str, Any]) -> Answer:
        answer: Answer = from_plain(cls, {key: value for key, value in result.items() if key in cls.__annotations__})
        return answer

    def __str__(self) -> str:
        way = f" through {self.proxy}" if self.proxy else f" ({self.address})" if self.address else ""
        end = f"HTTP {self.status}" if self.status else self.error or self.outcome or "no answer in time"
        return f"{self.host}{way}: {end}"
