"""The requests that test registries and proxies."""

from __future__ import annotations

from contextlib import suppress
from secrets import token_hex
from urllib.parse import urlsplit

from ..codec import to_data
from ..evidence.host import ProbeResult, ProbeResults
from ..knowledge.content import DOCKER_HUB, DOCKER_HUB_API, MANIFEST_TYPES
from ..model.pulls import Source, proxy_endpoint, proxy_key
from ..readers.addresses import is_address
from ..readers.certificates import read_der
from .facts import Request, Requests

CONTENT_WINDOW = 10.0
PAYLOAD_WINDOW = 60.0
_CONNECTIONS = 8  # to each mirror
# Added by an admin. A newly installed machine will not have them, so they must not count as public CAs.
_LOCAL_CAS = ["/etc/pki/ca-trust/source/anchors/*", "/usr/local/share/ca-certificates/*"]
_PUBLIC_SAMPLE = 3  # a public registry has the whole payload, so only access to it is tested
_WITH_CERTIFICATES = ("registry ", "repository ")


def registry_request(source: Source, *, logs_in: bool, trusts_docker: bool = False) -> Request:
    request: Request = {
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
        if not (images or source.is_placeholder or source.payload):
            request["images"] = [[source.images[0].repository, ""]]
    return request


def release_requests(
    sources: list[Source],
    architecture: str,
    *,
    logs_in: bool,
    reads_list: bool = True,
    payload_window: float = CONTENT_WINDOW,
) -> Requests:
    """The requests for the payload wait for the image list that a request for the release image reads."""
    requests = {source.key: registry_request(source, logs_in=logs_in) for source in sources}
    if logs_in and reads_list and any(source.payload for source in sources):
        readers = {source.key for source in sources if not source.payload}
        list_window = max(CONTENT_WINDOW, payload_window / 2)
        shared = {"id": token_hex(8), "readers": len(readers), "window": list_window}
        for source in sources:
            request = requests[source.key]
            if source.payload:
                most = _PUBLIC_SAMPLE if source.is_public else None
                wanted = {"payload": source.payload, "repository": source.images[0].repository, "most": most}
                request |= {"list": shared, "connections": _CONNECTIONS, "window": payload_window, **wanted}
            else:
                request |= {"list": shared, "architecture": architecture, "tag_pattern": source.tag_pattern}
                request |= {"window": list_window, "beside": _payload_repositories(sources, source)}
    return requests


def _payload_repositories(sources: list[Source], release: Source) -> list[str]:
    """Those that the same login reaches."""
    same = (
        each for each in sources if each.payload and (each.registry, each.login) == (release.registry, release.login)
    )
    return sorted({each.images[0].repository for each in same} - {release.images[0].repository})


def proxy_requests(urls: list[str]) -> Requests:
    requests: Requests = {}
    for url in urls:
        with suppress(ValueError):  # the check reports a malformed URL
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


def with_parsed_certificates(results: ProbeResults) -> ProbeResults:
    """Replaces each server certificate with the fields that checks need."""
    return {
        key: _described(result) if key.startswith(_WITH_CERTIFICATES) else dict(result)
        for key, result in results.items()
    }


def _described(result: ProbeResult) -> ProbeResult:
    kept = {name: value for name, value in result.items() if name not in ("der", "own_der", "reason")}
    for encoded, name in (("der", "certificates"), ("own_der", "own_certificates")):
        if result.get(encoded):
            kept[name] = [to_data(certificate) for certificate in read_der(result[encoded], "")]
    return kept
