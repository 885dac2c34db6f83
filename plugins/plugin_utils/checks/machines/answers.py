"""Why a request to a registry or a package repository failed."""

from __future__ import annotations

from ...model.finding import MissingEvidence
from ...model.pulls import Answer
from ...wording import listing, moment
from ..wording import CONNECT_FAILURES

DENIED = (401, 403)
PROXY_REFUSALS = {407: "requires valid credentials", 401: "rejects the credentials", 403: "denies the request"}
_TIMEOUTS = ("timeout", "TimeoutError")


def is_proxy_refusal(answer: Answer) -> bool:
    """Over plain HTTP a 401 or 403 may come from the server itself."""
    return bool(answer.proxy) and (
        answer.status == 407 or (answer.outcome == "proxy" and answer.status in PROXY_REFUSALS)
    )


def connection_failure(answer: Answer) -> tuple[str, str | None] | None:
    """Why the request did not reach its server, and the check that explains it. Raises if that is not known."""
    if answer.outcome == "metadata":
        raise MissingEvidence(
            "The server, or the host's name server, is a cloud metadata address, which is never contacted."
        )
    if answer.outcome == "unsupported":
        raise MissingEvidence("Only HTTP, HTTPS and file URLs can be tested, and only http:// proxies.")
    if answer.outcome == "proxy_login":
        return "the credentials in the proxy URL contain a character such as / or # that is not percent-encoded", None
    if answer.outcome == "login":
        raise MissingEvidence(
            "A URL was not tested, because its credentials contain a character such as / or #.",
            fix="Percent-encode it.",
        )
    if is_proxy_refusal(answer):
        return f"the proxy {answer.proxy} {PROXY_REFUSALS[answer.status]}", "proxy.refuses"
    if answer.outcome == "proxy":
        return f"the proxy {answer.proxy} cannot connect to {answer.host}", None
    if answer.outcome == "unresolved" or answer.outcome in CONNECT_FAILURES:
        if answer.proxy:
            return f"the proxy {answer.proxy} cannot be reached", "proxy.unreachable"
        if answer.outcome == "unresolved":
            return f"{answer.host} does not resolve", "resolver.nameserver_dead"
        return f"connections to {answer.host} are {CONNECT_FAILURES[answer.outcome]}", None
    if answer.outcome == "open" and not answer.status and answer.error:
        ending = "times out" if answer.error in _TIMEOUTS else "is cut off"
        return f"the request to {answer.host} {ending}", None
    if not answer.outcome or (answer.outcome == "open" and not answer.status):
        raise MissingEvidence("The request timed out." if answer.late else "The request was not sent.")
    return None


def certificate_problem(answer: Answer, now: float) -> tuple[str, str]:
    """Why the server's certificate was not trusted, and the fix. The fix is empty if only the CA is missing."""
    for shown in answer.certificates:
        if not shown.not_before <= now <= shown.not_after:
            dates = f"is valid from {moment(shown.not_before)} to {moment(shown.not_after)}"
            return dates, "Give the server a valid certificate."
        if not shown.covers(answer.host):
            names = listing(shown.names or [shown.subject])
            return f"is for {names}", f"Issue one that lists {answer.host}, or use a name that it lists."
        return f'is signed by "{shown.issuer}", which is not trusted', ""
    return "cannot be read", "Give the server a new certificate."
