"""The secrets that requests need and evidence leaves out. They are added to a request only when it is sent."""

from __future__ import annotations

import base64
from dataclasses import dataclass, field
from operator import eq

from ..decoding import decode
from ..evidence.inventory import HIDDEN
from ..readers.text import without_login, without_path_tokens, without_secrets
from .facts import Request, Requests

_KEPT_ON_HOST = "<hidden:"


@dataclass
class Secrets:
    auths: dict[str, str] = field(default_factory=dict)  # in base64, by a Source's `login`
    urls: dict[str, str] = field(default_factory=dict)  # complete URLs, by their form in evidence
    trust: str = ""  # not a secret, but too long for evidence

    def add_login(self, name: str, user: object, password: object) -> None:
        self.auths[name] = decode(base64.b64encode(f"{user}:{password}".encode()))

    def add_url(self, url: object) -> None:
        if isinstance(url, str):
            forms = (without_secrets(url), without_login(url), without_path_tokens(without_login(url), HIDDEN))
            self.urls |= {kept: url for kept in forms if kept != url}

    def filled(self, requests: Requests) -> Requests:
        return {key: self._filled(dict(request)) for key, request in requests.items()}

    def _filled(self, request: Request) -> Request:
        if login := request.pop("login", ""):
            request["auth"] = login if login.startswith(_KEPT_ON_HOST) else self.auths.get(login, "")
            if not request["auth"]:
                del request["images"]  # a refusal would say nothing about the real credentials
        for key in ("proxy", "url"):
            if isinstance(request.get(key), str):
                request[key] = self.urls.get(request[key], request[key])
        if "urls" in request:
            request["urls"] = [self._with_secrets(url) for url in request["urls"]]
        if self.trust and request["op"] == "registry" and "trust" in request:
            request["trust"] = {**request["trust"], "pem": self.trust}
        return request

    def _with_secrets(self, url: str) -> str:
        """yum's variables were expanded since, so the secrets come from the most similar URL on the same server."""
        parts = url.split("/")
        similar = [kept for kept in self.urls if kept.split("/")[:3] == parts[:3]]
        if url in self.urls or not similar:
            return self.urls.get(url, url)
        known = self.urls[max(similar, key=lambda kept: sum(map(eq, kept.split("/"), parts)))]
        path = without_login(known).split("/")
        filled = (path[at] if part == HIDDEN and at < len(path) else part for at, part in enumerate(parts))
        return "/".join([*known.split("/")[:3], *list(filled)[3:]])
