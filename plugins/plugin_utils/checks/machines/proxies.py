"""Whether the proxy works, and whether proxy variables send the cluster's own traffic to it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from ...knowledge.site4 import API, NEEDED_ROUTES
from ...model.derived import once_per_site
from ...model.host import Host
from ...model.names import url_host
from ...model.openshift3 import settings
from ...model.openshift3.records import CLUSTER_NAME, PUBLIC_NAME, configured_name
from ...model.openshift3.repositories import repositories_of
from ...model.openshift3.site import Site3
from ...model.openshift4.pull_sources import proxies
from ...model.openshift4.site import Site4
from ...model.pulls import Answer, proxy_endpoint, proxy_key
from ...model.sites import AnySite
from ...readers.host.proxies import exclusions, is_excluded, variable
from ...wording import listing
from ..api import SITE3, SITE4, Finding, Line, MissingEvidence, check, fail, passed, unknown, warn
from ..hosts import on_host
from ..wording import CONNECT_FAILURES
from .answers import PROXY_REFUSALS, is_proxy_refusal
from .pull_tests import pull_tests, pulling_hosts

_EFFECT = "Downloads through the proxy will fail."


def _has_proxy(site: AnySite) -> object:
    if isinstance(site, Site4):
        return proxies(site)
    return not site.requirements.sources and any(
        host.has(name) for host in pulling_hosts(site) for name in settings.PROXIES
    )


def _connection(url: str, result: Mapping[str, Any], client: str | None) -> Iterator[Finding]:
    outcome, endpoint = result.get("outcome"), proxy_endpoint(url)
    if not url_host(f"http://{endpoint}"):
        message = f"The proxy's URL has no valid host and port. {_EFFECT}"
        yield fail(message, "Write http://HOST:PORT.", [Line(endpoint, host=client)])
    elif outcome == "unresolved" or outcome in CONNECT_FAILURES:
        what = (
            f"The name of the proxy {endpoint} does not resolve."
            if outcome == "unresolved"
            else f"Connections to the proxy {endpoint} are {CONNECT_FAILURES[outcome]}."
        )
        yield fail(
            f"{what} {_EFFECT}",
            "Correct the proxy's URL, or let the machines reach it.",
            [Line(f"to {endpoint}: {outcome}", host=client)],
        )
    elif outcome != "open":
        raise MissingEvidence(f"The proxy {endpoint} was not tested.")
    else:
        yield passed("The proxy accepts connections.", [Line(f"to {endpoint}: open", host=client)])


def _connections_from(site: AnySite, host: Host) -> Iterator[Finding]:
    urls = proxies(site) if isinstance(site, Site4) else [host.text(name) for name in settings.PROXIES]
    for url in filter(None, urls):
        yield from _connection(url, host.connectivity.result(proxy_key(url)), host.name)


@check("proxy.unreachable", SITE3, SITE4, applies=_has_proxy, live=True, module="check_registry")
def unreachable(site: AnySite) -> Iterator[Finding]:
    """The machines can connect to the proxy."""
    if isinstance(site, Site4) and not site.booted:
        site.require_network()
        for url in proxies(site):
            yield from _connection(url, site.network.pull_tests.get(proxy_key(url), {}), site.options.vantage or None)
    for host in pulling_hosts(site):
        yield from on_host(host, _connections_from, site, host)


@once_per_site
def _proxied(site: AnySite) -> list[tuple[Host | None, Answer]]:
    found: list[tuple[Host | None, Answer]] = []
    with suppress(MissingEvidence):
        found += [(pull_test.host, pull_test.answer) for pull_test in pull_tests(site)[0]]
    if isinstance(site, Site3):
        for host in pulling_hosts(site):
            with suppress(MissingEvidence):
                found += [(host, Answer.of(host.connectivity.result(r.key))) for r in repositories_of(site, host)]
    return [(host, answer) for host, answer in found if answer.proxy]


@check("proxy.refuses", SITE3, SITE4, applies=_proxied, live=True, module="check_registry")
def refuses(site: AnySite) -> Iterator[Finding]:
    """The proxy accepts the credentials, and allows requests to the registry and the repositories."""
    for host, answer in _proxied(site):
        hosts, seen = (host.name,) if host else (), [Line(str(answer), host=host.name if host else None)]
        if is_proxy_refusal(answer):
            fix = "Put the credentials into the proxy URL, percent-encoded: http://USER:PASSWORD@HOST:PORT"
            if answer.status == 403:
                fix = f"Allow these machines to reach {answer.host}, including its port, or add it to no_proxy."
            message = f"The proxy {answer.proxy} {PROXY_REFUSALS[answer.status]}. {_EFFECT}"
            yield fail(message, fix, seen, hosts=hosts)
        elif not answer.status and not answer.certificates:
            yield unknown("The proxy did not respond.", hosts=hosts, caused_by="proxy.unreachable")
        elif answer.outcome == "proxy":
            yield unknown("The proxy cannot reach the server.", "", seen, hosts=hosts, caused_by="registry.unreachable")
        else:
            yield passed("The proxy forwarded each test request.", seen)


def _cluster_names(site: AnySite) -> list[str]:
    if isinstance(site, Site4):
        return [site.endpoint(API), f"{NEEDED_ROUTES[0]}.apps.{site.domain}"]
    masters = [master.facts.hostname if master.reached else master.name for master in site.with_role("master")]
    return [
        name for name in (configured_name(site, CLUSTER_NAME), configured_name(site, PUBLIC_NAME), *masters) if name
    ]


def _environments(site: AnySite) -> list[tuple[Host | None, Mapping[str, str]]]:
    """Those that name a proxy for HTTPS: the installer host's, and on 3.x the masters'."""
    is_elsewhere = isinstance(site, Site4) and (site.options.vantage or site.has_probed)
    found: list[tuple[Host | None, Mapping[str, str]]] = [
        (None, site.network.own_proxies if isinstance(site, Site4) and is_elsewhere else site.run_options.proxies)
    ]
    for host in site.reached if isinstance(site, Site3) else ():
        with suppress(MissingEvidence):
            found += [(host, host.system.proxies)] if "master" in host.roles else []
    return [(host, names) for host, names in found if variable(names, "https_proxy") and not site.requirements.sources]


@check("proxy.environment", SITE3, SITE4, applies=_environments, module="check_registry")
def environment(site: AnySite) -> Iterator[Finding]:
    """Where HTTPS_PROXY is set on the installer's host or a master, NO_PROXY covers the cluster's names."""
    for host, variables in _environments(site):
        entries = exclusions(variable(variables, "no_proxy"))
        names, where = _cluster_names(site), host.name if host else None
        seen = [Line(f"{name}={value}", host=where) for name, value in sorted(variables.items())]
        if exposed := [name for name in names if not is_excluded(entries, name, site.generation)]:
            clients = "openshift-install and oc" if isinstance(site, Site4) else "oc and the installer's tasks"
            yield warn(
                f"HTTPS_PROXY is set {'for the tasks on the master' if host else 'on the installer host'}, and "
                f"NO_PROXY does not cover {listing(exposed)}. So {clients} connect to the cluster through the proxy. "
                "If the proxy cannot reach it, the wait for the API times out on a working cluster.",
                f"Add {listing(exposed)}, or their domain, to NO_PROXY and no_proxy there.",
                seen,
                hosts=[host.name] if host else [],
            )
        elif names:
            yield passed("NO_PROXY covers the cluster's names where HTTPS_PROXY is set.", seen)
