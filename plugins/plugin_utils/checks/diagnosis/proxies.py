"""Requests that went to a proxy and should not have, or the reverse."""

from __future__ import annotations

from ...knowledge.logs.errors import PROXY_ANSWERS
from ...knowledge.logs.signature import Rank
from ...model.diagnosis import Case
from ...readers.addresses import is_address, overlaps
from ...readers.dns.records import is_under
from ...readers.logs.fact import Fact
from ..api import LOGS, check
from .ranked_finding import RankedFindings, grouped, ranked

# Go reports the status of a refused CONNECT as bare words, unlike a server's own answer.
_FROM_PROXY = rf"{PROXY_ANSWERS}|.*(?:proxy|tunnel).*"


def _settings(case: Case) -> tuple[list[Fact], list[Fact]]:
    return case.active("proxy_setting", name="https?_proxy")[:1], case.active("proxy_setting", name="no_proxy")


def _is_excluded(exclusions: list[Fact], host: str) -> bool:
    entries = [entry.strip().lower() for fact in exclusions for entry in fact["value"].split(",") if entry.strip(" .")]
    return any(
        e == "*" or overlaps(e, host) or (not e.startswith("*") and is_under(host.lower(), e.strip(".")))
        for e in entries
    )


def _is_external_pull(error: Fact) -> bool:
    return error.is_pull and "mirror" not in error.context


@check("proxy.no_proxy", LOGS)
def no_proxy(case: Case) -> RankedFindings:
    """Requests to hosts of the site go to the proxy."""
    proxy, exclusions = _settings(case)
    internal = [fact for fact in case.errors("request", why=_FROM_PROXY) if not _is_external_pull(fact)]
    for target, facts in grouped(filter(case.is_relevant, internal), lambda fact: fact.target):
        is_named = any("proxy" in fact["why"].lower() or "tunnel" in fact["why"].lower() for fact in facts)
        is_shown = proxy and not _is_excluded(exclusions, target)
        rank = Rank.PROVEN if is_shown else Rank.LIKELY if is_named else Rank.POSSIBLE
        message = (
            f"Requests to {target or 'the cluster'} {'go' if is_shown or is_named else 'seem to go'} to a proxy, "
            f'which answers "{facts[0]["why"]}". The server itself may be fine.'
        )
        fix = (
            f"Add {target or 'the cluster'} to NO_PROXY and no_proxy where the client runs, "
            "or to noProxy for the cluster's own pods. Check with: env | grep -i _proxy"
        )
        yield ranked(rank, message, fix, facts, proxy, exclusions[:1])
    for direct in case.active("bypassed_proxy")[:1] if proxy and not internal else ():
        if failing := [fact for fact in case.network_errors if f"//{fact.endpoint}" in direct["url"]]:
            message = f"Requests to {failing[0].endpoint} fail through the proxy, and work without it."
            fix = f"Add {failing[0].target} to NO_PROXY and no_proxy."
            yield ranked(Rank.PROVEN, message, fix, failing, direct, proxy)
    if etcd := case.active("etcd_by_proxy"):
        entries = (entry for fact in exclusions for entry in fact["value"].split(","))
        has_addresses = any(is_address(e) and not e.startswith(("127.", "169.", "172.30.")) for e in entries)
        message = (
            f'Requests to etcd go to the proxy, which answers "{etcd[0]["why"]}". '
            "etcd advertises addresses, so NO_PROXY must list those and not only names."
        )
        fix = "Add each etcd host's address to openshift_no_proxy. These releases ignore CIDR ranges there."
        yield ranked(Rank.PROVEN if proxy and not has_addresses else Rank.LIKELY, message, fix, etcd, exclusions[:1])


@check("proxy.refuses", LOGS)
def refuses(case: Case) -> RankedFindings:
    """The proxy is unreachable, or refuses a pull."""
    dials = [f for f in case.errors("dial") if "proxy" in f.context and (case.is_needed(f) or f.program != "container")]
    for endpoint, facts in grouped(dials, lambda fact: fact.endpoint):
        fix = "Correct the proxy's address and port, or allow traffic to it. The site's own hosts belong in no_proxy."
        yield ranked(Rank.LIKELY, f"The proxy {endpoint} cannot be reached: {facts[0]['why']}.", fix, facts)
    pulls = filter(_is_external_pull, case.errors("request", why=_FROM_PROXY))
    for target, facts in grouped(pulls, lambda fact: fact.target):
        fix = (
            f"Correct the proxy credentials, and allow {target} and its download hosts there. "
            "A registry of the site belongs in no_proxy."
        )
        yield ranked(Rank.LIKELY, f'The proxy answers "{facts[0]["why"]}" to pulls from {target}.', fix, facts)


@check("proxy.ignored", LOGS)
def ignored(case: Case) -> RankedFindings:
    """The site has a proxy, and pulls bypass it."""
    proxy, exclusions = _settings(case)
    failed = case.errors("dial", why=".*time.*out|no route to host|.*refused") + case.errors("lookup")
    pulls = [fact for fact in failed if _is_external_pull(fact) and "proxy" not in fact.context]
    if proxy and (direct := [fact for fact in pulls if not _is_excluded(exclusions, fact.target)]):
        message = f"The machine bypasses the site's proxy for {direct[0].target}, and fails: {direct[0]['why']}."
        fix = "Set the proxy for the container runtime: proxy in install-config.yaml, or openshift_https_proxy."
        yield ranked(Rank.PROVEN, message, fix, direct, proxy)
