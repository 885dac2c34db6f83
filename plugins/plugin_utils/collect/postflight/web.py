"""Web requests for the probe, and their results without the bodies."""

from __future__ import annotations

import hashlib
import json
import re
import time
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from ...evidence.cluster_snapshot import Reply
from ...knowledge.cluster import ROUTER_PAGE
from ...readers.certificates import read_der
from ...readers.cluster.kubeconfig import Kubeconfig
from ...readers.cluster.kubernetes import field_of, safe_excerpt
from ..facts import Requests
from ..vantage import Vantage

ROUND_SECONDS = 30.0
_TRIES = 2
# As in client-go's rest package, which has no bound on the time.
MOST_RETRIES = 10
MOST_SECONDS_WAITED = 60


class RetryBudget:
    """The time that a series of requests may spend on servers that say Retry-After."""

    def __init__(self) -> None:
        self.seconds = MOST_SECONDS_WAITED

    def wait(self, seconds: int) -> None:
        self.seconds -= seconds
        time.sleep(seconds)


def get(url: str, addresses: Sequence[str] = (), proxy: str = "") -> dict[str, Any]:
    """Without credentials, so the certificate is recorded but not verified."""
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


def ask(vantage: Vantage, requests: Requests, budget: RetryBudget | None = None) -> dict[str, tuple[Reply, Any]]:
    """Each reply, with its JSON. Follows Retry-After, and retries a transient failure once."""
    answers: dict[str, tuple[Reply, Any]] = {}
    budget, failures = budget or RetryBudget(), Counter[str]()
    for retries_left in range(MOST_RETRIES, -1, -1):
        delays = {}
        for key, result in (vantage.run(requests, ROUND_SECONDS) if requests else {}).items():
            answers[key] = _answer(requests[key]["url"], vantage.name, result)
            if (delay := _retry_after(answers[key][0], result)) is None:
                failures[key] += 1
                if failures[key] < _TRIES and _is_transient(answers[key][0]):
                    delays[key] = 0
            elif delay <= budget.seconds:
                delays[key] = delay
        if not (delays and retries_left):
            break
        budget.wait(max(delays.values()))
        requests = {key: requests[key] for key in delays}
    return answers


def replies(vantage: Vantage, requests: Requests) -> dict[str, Reply]:
    return {key: reply for key, (reply, _) in ask(vantage, requests).items()}


def _retry_after(reply: Reply, result: Mapping[str, Any]) -> int | None:
    """As for client-go, it counts only as whole seconds, and only with 429 or a server error."""
    seconds = str(result.get("headers", {}).get("retry-after") or "").strip()
    is_busy = reply.status == 429 or reply.status >= 500
    return int(seconds) if is_busy and re.fullmatch(r"[0-9]{1,9}", seconds) else None


def _is_transient(reply: Reply) -> bool:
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
        safe_excerpt(_detail(result, document)),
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
