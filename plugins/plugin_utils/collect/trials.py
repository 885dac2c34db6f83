"""Trying registries and proxies."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any
from urllib.parse import urlsplit

from ..knowledge.content import DOCKER_HUB, DOCKER_HUB_API, MANIFEST_TYPES
from ..model.pulls import Source, proxy_endpoint, proxy_key
from ..readers.addresses import is_address
from ..readers.certificates import read_der
from .survey import Requests

CONTENT_WINDOW = 10.0
# Added by an admin. A machine that is installed afresh will not have them, so they must not pass for public ones.
_LOCAL_CAS = ["/etc/pki/ca-trust/source/anchors/*", "/usr/local/share/ca-certificates/*"]
_DIALOGUES = ("registry ", "repository ")


def registry_request(source: Source, *, logs_in: bool, trusts_docker: bool = False) -> dict[str, Any]:
    request: dict[str, Any] = {
        "op": "registry",
        "registry": DOCKER_HUB_API if source.registry == DOCKER_HUB else source.registry,
        "proxy": source.proxy,
        "window": CONTENT_WINDOW,
    }
    if not source.insecure:
        own = {"files": [f"/etc/{tool}/certs.d/{source.registry}/*.crt" for tool in ("docker", "containers")]}
        request["trust"] = {"system": True, **(own if trusts_docker else {"anchors": _LOCAL_CAS})}
    if logs_in:
        images = [[image.repository, image.reference] for image in source.images if image.reference]
        request |= {"images": images, "login": source.login, "accept": ", ".join(MANIFEST_TYPES)}
    return request


def proxy_requests(urls: list[str]) -> Requests:
    requests: Requests = {}
    for url in urls:
        with suppress(ValueError):  # the check speaks of a malformed URL
            parts = urlsplit(f"//{proxy_endpoint(url)}")
            if host := parts.hostname:
                requests[proxy_key(url)] = {
                    "op": "exchange",
                    "protocol": "tcp",
                    "port": parts.port or (443 if url.startswith("https:") else 80),
                    "tries": 2,
                    "window": CONTENT_WINDOW,
                    **({"address": host} if is_address(host) else {"names": [host], "any_family": True}),
                }
    return requests


def reduced(results: Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    """The results, with what checks need of each server's certificate in its place."""
    return {key: _described(result) if key.startswith(_DIALOGUES) else dict(result) for key, result in results.items()}


def _described(result: Mapping[str, Any]) -> dict[str, Any]:
    kept = {name: value for name, value in result.items() if name not in ("der", "own_der", "reason")}
    for encoded, name in (("der", "certificates"), ("own_der", "own_certificates")):
        if result.get(encoded):
            kept[name] = [asdict(certificate) for certificate in read_der(result[encoded], "")]
    return kept
