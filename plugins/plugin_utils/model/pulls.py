"""A registry as a machine will pull from it, and the result of a test pull."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from ..codec import Key, from_data
from ..knowledge.content import PUBLIC_REGISTRIES
from ..readers.certificates import Certificate
from ..readers.installer.images import Image
from ..readers.source import Line
from .names import url_host

TASK_LOGIN = "the task's password"
REGISTRY_CHECKS = ("registry.unreachable", "registry.certificate", "registry.login", "registry.image")


@dataclass(frozen=True)
class Source:
    registry: str
    images: tuple[Image, ...]
    login: str = ""  # where the credentials are, never their value
    proxy: str | bool = False  # True leaves it to the host's environment
    insecure: bool = False
    location: tuple[Line, ...] = field(default=(), compare=False)
    doubt: str = ""  # why a missing image may do no harm
    payload: str = ""  # the payload's repository, if this source is tested for the payload
    tag_pattern: str = ""  # the tags that the release image may have, if it is not known
    is_placeholder: bool = False  # only its registry counts, since what the install needs of it is not known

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
    """The result of a series of requests to a registry or repository."""

    # as for an Attempt, or: proxy (it denied the request), untrusted, no_tls, plain_token_service,
    # unsupported, login or proxy_login (a URL's login is not encoded)
    outcome: Annotated[str, Key("outcome")] = ""
    host: Annotated[str, Key("host")] = ""  # the last one contacted
    address: Annotated[str, Key("address")] = ""
    proxy: Annotated[str, Key("proxy")] = ""
    status: Annotated[int, Key("status")] = 0
    error: Annotated[str, Key("error")] = ""
    late: Annotated[bool, Key("late")] = False
    certificates: Annotated[list[Certificate], Key("certificates")] = field(default_factory=list)  # the last one shown
    # A registry's, not its token service's.
    own_certificates: Annotated[list[Certificate], Key("own_certificates")] = field(default_factory=list)
    vouched_by: Annotated[str, Key("vouched_by")] = ""
    step: Annotated[str, Key("step")] = ""  # of a registry: greeting, login, manifest, done
    manifests: Annotated[dict[str, int], Key("manifests")] = field(default_factory=dict)
    # For a repository's list: its status, or 404 if it is empty.
    tags: Annotated[dict[str, int], Key("tags")] = field(default_factory=dict)
    is_throttled: Annotated[bool, Key("is_throttled")] = False  # every attempt that a node would make got 429
    # How many images the release names in each repository.
    listed: Annotated[dict[str, int], Key("listed")] = field(default_factory=dict)
    # Why there is no such list: incomplete (a part of the image is missing), architecture, too_large or no_list.
    list_gap: Annotated[str, Key("list_gap")] = ""
    release_tags: Annotated[list[str], Key("release_tags")] = field(default_factory=list)  # that fit `tag_pattern`
    # Where no tag fits: the registry has no such repository, or has the release image only in the payload's.
    is_unlisted: Annotated[bool, Key("is_unlisted")] = False
    is_misplaced: Annotated[bool, Key("is_misplaced")] = False
    # The payload's repositories that such a registry does not have either.
    also_unlisted: Annotated[list[str], Key("also_unlisted")] = field(default_factory=list)
    # The status of each image that the release names, by its name.
    components: Annotated[dict[str, int], Key("components")] = field(default_factory=dict)
    serves: Annotated[bool, Key("serves")] = False  # of a repository
    found: Annotated[list[str], Key("found")] = field(default_factory=list)
    whole: Annotated[bool, Key("whole")] = False

    @classmethod
    def of(cls, result: Mapping[str, Any]) -> Answer:
        return from_data(cls, result)

    def __str__(self) -> str:
        way = f" through {self.proxy}" if self.proxy else f" ({self.address})" if self.address else ""
        end = f"HTTP {self.status}" if self.status else self.error or self.outcome or "no answer in time"
        return f"{self.host}{way}: {end}"
