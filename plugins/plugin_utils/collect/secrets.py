"""What evidence leaves out and a request needs. It joins a request only as that is sent."""

from __future__ import annotations

import base64
from dataclasses import dataclass, field
from typing import Any

from ..readers.text import without_login, without_secrets
from .survey import Requests

_KEPT_ON_HOST = "<hidden:"


@dataclass
class Secrets:
    auths: dict[str, str] = field(default_factory=dict)  # in base64, by a Source's `login`
    urls: dict[str, str] = field(default_factory=dict)  # whole, by what evidence keeps of them
    trust: str = ""  # no secret, but too long for evidence

    def add_login(self, name: str, user: object, password: object) -> None:
        self.auths[name] = base64.b64encode(f"{user}:{password}".encode()).decode("ascii")

    def add_url(self, url: object) -> None:
        if isinstance(url, str):
            self.urls |= {kept: url for kept in (without_secrets(url), without_login(url)) if kept != url}

    def filled(self, requests: Requests) -> Requests:
        return {key: self._filled(dict(request)) for key, request in requests.items()}

    def _filled(self, request: dict[str, Any]) -> dict[str, Any]:
        if login := request.pop("login", ""):
            request["auth"] = login if login.startswith(_KEPT_ON_HOST) else self.auths.get(login, "")
            if not request["auth"]:
                del request["images"]  # a refusal would say nothing about the real login
        for key in ("proxy", "url"):
            if isinstance(request.get(key), str):
                request[key] = self.urls.get(request[key], request[key])
        if "urls" in request:
            request["urls"] = [self._whole(url) for url in request["urls"]]
        if self.trust and request["op"] == "registry" and "trust" in request:
            request["trust"] = {**request["trust"], "pem": self.trust}
        return request

    def _whole(self, url: str) -> str:
        """yum's variables have been put in since, so only the server is compared."""
        server = url.split("/")[:3]
        logins = (whole.split("/")[:3] for kept, whole in self.urls.items() if kept.split("/")[:3] == server)
        return self.urls.get(url) or "/".join([*next(logins, server), *url.split("/")[3:]])
