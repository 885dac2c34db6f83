"""Calls that went to a proxy and should not have, or the other way round."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.logs.errors import PROXY_ANSWERS
from ...knowledge.logs.signature import Rank
from ...model.diagnosis import Case
from ...readers.addresses import is_address, overlaps
from ...readers.dns.records import is_under
from ...readers.logs.fact import Fact
from ..api import check
from ..scopes import LOGS
from .ranked_finding import RankedFinding, grouped, verdict

# Go reports the status of a refused CONNECT as bare words, which a server's own answer never is.
_FROM_PROXY = rf"{PROXY_ANSWERS}|.*(?:proxy|tunnel).*"


def _settings(case: Case) -> tuple[list[Fact], list[Fact]]:
    return case.all("proxy_setting", name="https?_proxy"), case.all("proxy_setting", name="no_proxy")


def _is_excluded(exclusions: list[Fact], host: str) -> bool:
    entries = [entry.strip().lower() for fact in exclusions for entry in fact["value"].split(",") if entry.strip(" .")]
    return any(
        e == "*" or overlaps(e, host) or (not e.startswith("*") and is_under(host.lower(), e.strip(".")))
        for e in entries
    )


@check("proxy.no_proxy", LOGS)
def no_proxy(case: Case) -> Iterator[RankedFinding]:
    """Calls inside the site go to the proxy."""
    proxies, exclusions = _settings(case)
    inner = [
        fact
        for fact in case.calls("request", why=_FROM_PROXY)
        if "pull" not in fact.context or "mirror" in fact.context
    ]
    for target, facts in grouped(
        (fact for fact in inner if case.is_needed(fact) or not fact.program), lambda fact: fact.target
    ):
        is_named = any("proxy" in fact["why"].lower() or "tunnel" in fact["why"].lower() for fact in facts)
        is_shown = bool(proxies) and not _is_excluded(exclusions, target)
        yield verdict(
            Rank.PROVEN if is_shown else Rank.LIKELY if is_named else Rank.POSSIBLE,
            f"Calls to {target or 'the cluster'} {'go' if is_shown or is_named else 'seem to go'} to a proxy, "
            f'which answers "{facts[0]["why"]}". '
            "The server itself may be fine.",
            f"Add {target or 'the cluster'} to NO_PROXY and no_proxy where the caller runs, "
            "or to noProxy for the cluster's own pods. Check with: env | grep -i _proxy",
            facts,
            proxies[:1],
            exclusions[:1],
        )
    for direct in case.all("bypassed_proxy")[:1] if proxies and not inner else ():
        if failing := [fact for fact in case.failed_calls if f"//{fact.endpoint}" in direct["url"]]:
            message = f"Calls to {failing[0].endpoint} fail through the proxy, and work without it."
            yield verdict(
                Rank.PROVEN, message, f"Add {failing[0].target} to NO_PROXY and no_proxy.", failing, direct, proxies[:1]
            )
    if etcd := case.all("etcd_by_proxy"):
        has_addresses = any(
            is_address(entry) and not entry.startswith(("127.", "169.", "172.30."))
            for fact in exclusions
            for entry in fact["value"].split(",")
        )
        yield verdict(
            Rank.PROVEN if proxies and not has_addresses else Rank.LIKELY,
            f'Calls to etcd go to the proxy, which answers "{etcd[0]["why"]}". '
            "etcd advertises addresses, so NO_PROXY must list those and not only names.",
            "Add each etcd host's address to openshift_no_proxy. These releases do not read networks there.",
            etcd,
            exclusions[:1],
        )


@check("proxy.refuses", LOGS)
def refuses(case: Case) -> Iterator[RankedFinding]:
    """The proxy is out of reach, or refuses a pull."""
    dials = [
        fact
        for fact in case.calls("dial")
        if "proxy" in fact.context and (case.is_needed(fact) or fact.program != "container")
    ]
    for endpoint, facts in grouped(dials, lambda fact: fact.endpoint):
        fix = "Correct the proxy's address and port, or open the way to it. Calls inside the site belong in no_proxy."
        yield verdict(Rank.LIKELY, f"The proxy {endpoint} cannot be reached: {facts[0]['why']}.", fix, facts)
    pulls = [
        fact
        for fact in case.calls("request", why=_FROM_PROXY)
        if "pull" in fact.context and "mirror" not in fact.context
    ]
    for target, facts in grouped(pulls, lambda fact: fact.target):
        fix = (
            f"Correct the proxy's login, and allow {target} and its download hosts there. "
            "A registry of the site belongs in no_proxy."
        )
        yield verdict(Rank.LIKELY, f'The proxy answers "{facts[0]["why"]}" to pulls from {target}.', fix, facts)


@check("proxy.ignored", LOGS)
def ignored(case: Case) -> Iterator[RankedFinding]:
    """The site has a proxy, and pulls go round it."""
    proxies, exclusions = _settings(case)
    failed = case.calls("dial", why=".*time.*out|no route to host|.*refused") + case.calls("lookup")
    direct = [
        f
        for f in failed
        if "pull" in f.context
        and not {"proxy", "mirror"}.intersection(f.context)
        and not _is_excluded(exclusions, f.target)
    ]
    if proxies and direct:
        yield verdict(
            Rank.PROVEN,
            f"The site has a proxy, but the machine goes straight to {direct[0].target} and fails: {direct[0]['why']}.",
            "Set the proxy where the container runtime reads it: proxy in install-config.yaml, "
            "or openshift_https_proxy.",
            direct,
            proxies[:1],
        )
