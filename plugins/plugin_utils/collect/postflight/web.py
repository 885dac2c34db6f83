"""Web requests for the probe, and their results without the bodies."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ...knowledge.cluster import ROUTER_PAGE
from ...model.postflight.seen import Reply
from ...readers.certificates import read_der
from ...readers.kubeconfig import Kubeconfig
from ...readers.kubernetes import field_of, quotable
from ..survey import Requests
from ..vantage import Vantage

ROUND_SECONDS = 30.0
_TRIES = 2


def get(url: str, addresses: Sequence[str] = (), proxy: str = "") -> dict[str, Any]:
    """Without credentials, so the certificate is only noted."""
    request = {"op": "fetch", "url": url, "addresses": list(addresses), "body": "always"}
    return {**request, "proxy": proxy} if proxy else request


def get_as(user: Kubeconfig, url: str, addresses: Sequence[str] = ()) -> dict[str, Any]:
    request = {
        **get(url, addresses, user.proxy),
        "trust": {"pem": user.authority} if user.authority else {"system": True},
    }
    request["headers"] = {"Accept": "application/json, */*"}
    if user.token:
        request["headers"]["Authorization"] = f"Bearer {user.token}"
    if user.certificate:
        request["identity"] = {"certificate": user.certificate, "key": user.key}
    return request


def ask(vantage: Vantage, requests: Requests) -> dict[str, tuple[Reply, Any]]:
    """Each reply, with its JSON. What may be a hiccup is tried again."""
    answers: dict[str, tuple[Reply, Any]] = {}
    for _ in range(_TRIES):
        for key, result in (vantage.run(requests, ROUND_SECONDS) if requests else {}).items():
            answers[key] = _answer(requests[key]["url"], vantage.name, result)
        requests = {key: request for key, request in requests.items() if _may_pass(answers[key][0])}
    return answers


def replies(vantage: Vantage, requests: Requests) -> dict[str, Reply]:
    return {key: reply for key, (reply, _) in ask(vantage, requests).items()}


def _may_pass(reply: Reply) -> bool:
    is_cut_off = reply.outcome in ("open", "untrusted") and reply.status in (0, 200) and not reply.is_ok
    return is_cut_off or reply.status in (429, 500, 502, 504)


def _answer(url: str, origin: str, result: Mapping[str, Any]) -> tuple[Reply, Any]:
    text, document = result.get("text", ""), None
    with suppress(ValueError, RecursionError):
        document = json.loads(text)
    reply = Reply(
        url.partition("?")[0],
        origin,
        result.get("outcome", ""),
        result.get("address") or "",
        0 if result.get("outcome") == "proxy" else result.get("status", 0),
        quotable(_detail(result, document)),
        is_router_page=ROUTER_PAGE in text,
        digest=hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16],
    )
    # The API's, etcd's and the console's way to say so.
    reply.is_healthy = reply.status == 200 and (
        text.strip() == "ok" or field_of(document, "health") == "true" or field_of(document, "status") == "ok"
    )
    reply.certificates = read_der(result["der"], reply.url) if "der" in result else []
    return reply, document


def _detail(result: Mapping[str, Any], document: Any) -> str:
    if result.get("outcome") == "proxy":
        return f"the proxy answers {result.get('status')}"
    if stopped := result.get("reason") or result.get("error") or ("no answer in time" if result.get("late") else ""):
        return str(stopped)
    if result.get("status") == 200:
        return ""
    failed_parts = re.findall(r"(?m)^\[-\](\S+ failed)", result.get("text", ""))
    return ", ".join(failed_parts) or field_of(document, "message") or field_of(document, "reason")
