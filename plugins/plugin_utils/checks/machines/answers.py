"""Putting into words why a dialogue with a registry or a repository ended."""

from __future__ import annotations

from ...model.finding import MissingEvidence
from ...model.pulls import Answer
from ...wording import listing, moment
from ..wording import CALL_FAILURES

DENIED = (401, 403)
PROXY_REFUSALS = {407: "wants a login, or refuses the one given", 401: "refuses the login", 403: "forbids the call"}
_SILENCES = ("timeout", "TimeoutError")


def is_proxy_refusal(answer: Answer) -> bool:
    """Over plain HTTP a 401 or 403 may come from the server itself."""
    return bool(answer.proxy) and (
        answer.status == 407 or (answer.outcome == "proxy" and answer.status in PROXY_REFUSALS)
    )


def obstacle(answer: Answer) -> tuple[str, str | None] | None:
    """What kept the call from its server, and the check that explains it. Raises if that is not known."""
    if answer.outcome == "metadata":
        raise MissingEvidence(
            "The server, or the host's name server, is a cloud metadata address, which is never contacted."
        )
    if answer.outcome == "unsupported":
        raise MissingEvidence("Only HTTP, HTTPS and files are tried, and only proxies whose URL starts with http://.")
    if answer.outcome == "proxy_login":
        return "the login in the proxy's URL holds a sign such as / or # that is not percent-encoded", None
    if answer.outcome == "login":
        raise MissingEvidence(
            "The login in a URL holds a sign such as / or #, so it was not tried.", fix="Percent-encode it."
        )
    if is_proxy_refusal(answer):
        return f"the proxy {answer.proxy} {PROXY_REFUSALS[answer.status]}", "proxy.refuses"
    if answer.outcome == "proxy":
        return f"the proxy {answer.proxy} cannot connect to {answer.host}", None
    if answer.outcome == "unresolved" or answer.outcome in CALL_FAILURES:
        if answer.proxy:
            return f"the proxy {answer.proxy} cannot be reached", "proxy.unreachable"
        if answer.outcome == "unresolved":
            return f"{answer.host} does not resolve", "resolver.nameserver_dead"
        return f"connections to {answer.host} are {CALL_FAILURES[answer.outcome]}", None
    if answer.outcome == "open" and not answer.status and answer.error:
        ending = "gets no answer" if answer.error in _SILENCES else "is broken off"
        return f"the call to {answer.host} {ending}", None
    if not answer.outcome or (answer.outcome == "open" and not answer.status):
        raise MissingEvidence("The call did not end in time." if answer.late else "The call was not made.")
    return None


def distrust(answer: Answer, now: float) -> tuple[str, str]:
    """Why the server's certificate was not trusted, and the fix. The fix is empty where only the CA is lacking."""
    for shown in answer.certificates:
        if not shown.not_before <= now <= shown.not_after:
            dates = f"is valid from {moment(shown.not_before)} to {moment(shown.not_after)}"
            return dates, "Give the server a current certificate."
        if not shown.covers(answer.host):
            names = listing(shown.names or [shown.subject])
            return f"is for {names}", f"Issue one that lists {answer.host}, or call the server by a name that it lists."
        return f'is signed by "{shown.issuer}", which is not trusted', ""
    return "cannot be read", "Give the server a new certificate."
