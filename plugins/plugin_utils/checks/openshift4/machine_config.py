"""Whether a running cluster's machine config server gives a new worker its configuration."""

from __future__ import annotations

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

from ...evidence.network import ServedConfig
from ...knowledge.adding_nodes import RENEW_SERVER, SERVER_LOGS
from ...model.finding import COMMAND_FOLLOWS
from ...model.names import url_host
from ...model.openshift4.boot.kernel_args import file_name
from ...model.openshift4.joining import (
    ConfigFetch,
    answered_fetches,
    server_addresses,
    server_urls,
)
from ...model.openshift4.site import Site4
from ...readers.addresses import is_address
from ...wording import listing, moment
from ..api import SITE4, Finding, Line, MissingEvidence, check, fail, passed, unknown, warn
from ..wording import CONNECT_FAILURES
from .ignition import EXTRACT_FIX
from .load_balancer.connections import SET_VANTAGE
from .new_workers import IMAGE_FIX, UNSUPPORTED, adds_nodes, worker_files

_LOGS_FIX = f"To see the server's reason{COMMAND_FOLLOWS}{SERVER_LOGS}"


def _answers(site: Site4) -> Iterator[tuple[ConfigFetch, ServedConfig] | Finding]:
    """Or, for a server that was not asked, the reason."""
    site.require_network()
    pointers = [(each, url) for each in worker_files(site) for url in server_urls(each)]
    if not pointers:
        raise MissingEvidence("No Ignition file points at the machine config server.", status="skipped")
    for each, url in pointers:
        lines = [Line(f"source: {url}", each.file)]
        if not (each.root_ca or url.startswith("http:")):
            yield unknown(
                "The Ignition file has no CA to verify the server with.", "", lines, caused_by="ignition.pointer"
            )
        elif not server_addresses(site, url):
            reason = f"No address of {url_host(url)} is known, so the machine config server was not tested."
            yield unknown(reason, SET_VANTAGE, lines, caused_by="dns.entrance")
    yield from answered_fetches(site)


def _line(fetch: ConfigFetch, text: str) -> Line:
    return Line(f"{fetch.url} at {fetch.address}: {text}", fetch.ignition.file)


def _no_handshake(site: Site4, fetch: ConfigFetch, answer: ServedConfig) -> Finding:
    where, client = f"{fetch.address} port {urlsplit(fetch.url).port or 443}", site.options.vantage or "the controller"
    lines = [_line(fetch, answer.outcome or "no result")]
    if answer.outcome in CONNECT_FAILURES:
        return unknown(
            f"Connections from {client} to {where} are {CONNECT_FAILURES[answer.outcome]}, so the machine config "
            "server was not tested. That port is often open only to the nodes.",
            SET_VANTAGE,
            lines,
            caused_by="lb.unreachable",
        )
    if answer.outcome == "open":
        return warn(
            f"{where} accepts connections from {client}, but completes no TLS handshake. Either no master is up in "
            "its pool, and a new worker never fetches its configuration, or an access rule denies only this host.",
            f"Check the pool's servers on the load balancer. {SET_VANTAGE}",
            lines,
        )
    return unknown(f"The test of {where} did not finish.", "Run it again.", lines)


@check("ignition.server_ca", SITE4, live=True, applies=adds_nodes)
def server_ca(site: Site4) -> Iterator[Finding]:
    """When nodes are added, worker.ign's CA verifies port 22623 at each address, for the name that the file uses."""
    for each in _answers(site):
        if isinstance(each, Finding):
            yield each
            continue
        fetch, answer = each
        if answer.is_trusted:
            lines = [_line(fetch, f'certificate from "{shown.issuer}"') for shown in answer.certificates]
            yield passed("The CA in the workers' Ignition files verifies the machine config server.", lines)
        elif answer.certificates and re.search(r"(?i)certificate|match", answer.reason):
            yield _unverified(site, fetch, answer)
        elif fetch.url.startswith("https:"):
            yield _no_handshake(site, fetch, answer)


def _unverified(site: Site4, fetch: ConfigFetch, answer: ServedConfig) -> Finding:
    shown, host, name = answer.certificates[0], url_host(fetch.url), file_name(fetch.ignition.file)
    lines = [_line(fetch, f'certificate from "{shown.issuer}" for {listing(shown.names) or shown.subject}')]
    lines.append(_line(fetch, answer.reason))
    head = f"The certificate at {fetch.address} on the machine config server's port"
    effect = "A new worker loops on an x509 error, and never fetches its configuration."
    if shown.not_after < site.now:
        fix = f"Have the cluster issue a new one with `{RENEW_SERVER}`."
        return fail(f"{head} expired at {moment(shown.not_after)}. {effect}", f"{fix} {EXTRACT_FIX}", lines)
    if "not yet valid" in answer.reason:
        message = f"{head} is not valid yet, by the clock of {site.options.vantage or 'the controller'}."
        return warn(message, "Check that clock, and those of the new machines.", lines)
    if "match" in answer.reason:
        kind = "address" if is_address(host) else "name"
        return fail(f"{head} is not valid for {host}, the {kind} that {name} uses. {effect}", EXTRACT_FIX, lines)
    if others := [
        other.address for other, own in answered_fetches(site) if other.ignition is fetch.ignition and own.is_trusted
    ]:
        message = f"{head} is not signed by a CA in {name}, though that at {listing(others)} is. {effect}"
        return fail(message, f"Make {fetch.address} pass the port through to the masters, or remove its record.", lines)
    return fail(
        f"{head} is not signed by a CA in {name}. The file is from another install, or from before the cluster rotated "
        'that CA. A new worker loops on "x509: certificate signed by unknown authority".',
        EXTRACT_FIX,
        lines,
        caused_by="lb.ends_tls",
    )


@check("ignition.server_config", SITE4, live=True, applies=adds_nodes)
def server_config(site: Site4) -> Iterator[Finding]:
    """When nodes are added, the machine config server sends the pool's configuration in a spec that the image reads."""
    for each in _answers(site):
        if isinstance(each, Finding):
            yield each
        elif each[1].status:
            yield _response(*each)
        elif each[1].is_trusted:
            message = "The machine config server completed the TLS handshake, but did not answer the request in time."
            yield unknown(message, _LOGS_FIX, [_line(each[0], "no response")])
        elif each[0].url.startswith("https:"):
            reason = "No verified connection to the machine config server was made, so it was asked for nothing."
            yield unknown(reason, caused_by="ignition.server_ca")
        else:
            yield _no_handshake(site, *each)


def _response(fetch: ConfigFetch, answer: ServedConfig) -> Finding:
    pool, version = file_name(urlsplit(fetch.url).path), answer.version
    lines = [_line(fetch, f"asked for spec {fetch.spec}: HTTP {answer.status}{f', spec {version}' if version else ''}")]
    if answer.status == 400:
        message = f"The machine config server refuses Ignition spec {fetch.spec}, which the boot image asks for."
        return fail(f"{message} The machine stops in the initramfs.", IMAGE_FIX, lines)
    if answer.status >= 500 or answer.status == 404:
        return fail(
            f'The machine config server returns HTTP {answer.status} for the pool "{pool}", so a new worker gets no '
            "configuration. Either the pool does not exist, or its configuration cannot be given in spec "
            f"{fetch.spec}, or the old bootstrap machine answered.",
            f"Check `oc get machineconfigpools`, and the servers in the load balancer's pool. {_LOGS_FIX}",
            lines,
        )
    if answer.status != 200:
        message = f"The machine config server's port answers HTTP {answer.status}, which that server never sends."
        return warn(message, "Check what stands between this host and the masters.", lines)
    if version is None:
        return unknown("The machine config server's response broke off before its spec version.", _LOGS_FIX, lines)
    if not version:
        message = "The response on the machine config server's port is not an Ignition configuration."
        return fail(message, "Forward the port to the masters.", lines)
    if version[0] != fetch.spec[0] or (version[0] == "3" and version[:3] > fetch.spec[:3]):
        message = f"The machine config server sends Ignition spec {version} to a boot image that asks for {fetch.spec}."
        return fail(f"{message} {UNSUPPORTED}", IMAGE_FIX, lines)
    return passed("The machine config server sends the workers' configuration, in a spec that was asked for.", lines)
