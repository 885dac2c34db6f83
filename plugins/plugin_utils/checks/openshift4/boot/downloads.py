"""The URLs that machines fetch while they boot."""

from __future__ import annotations

from collections.abc import Iterator
from urllib.parse import urlsplit

from ....evidence.network import Fetched
from ....knowledge.site4 import SERVICES
from ....model.finding import Status
from ....model.names import url_host
from ....model.openshift4.boot import netboot
from ....model.openshift4.boot.kernel_args import IGNITION_URL, IMAGE_URL, LIVE_IGNITION_URL, ROOTFS_URL, setting_name
from ....model.openshift4.boot.naming import is_localhost
from ....model.openshift4.boot.urls import BootUrl, boot_urls
from ....model.openshift4.inputs import not_given
from ....model.openshift4.site import Site4
from ....readers.addresses import is_loopback
from ....readers.load_balancer.source_rules import DENY
from ....wording import listing
from ...api import SITE4, Finding, Line, check, fail, fail_or_warn, passed, unknown
from ...wording import CONNECT_FAILURES
from ..dns.sources import not_looked_up
from ..shared import BOOT_STALLS, CHMOD_FIX
from .entries import unresolved
from .web_access import own_outcomes

_URL_ARGUMENTS = (IGNITION_URL, LIVE_IGNITION_URL, ROOTFS_URL, IMAGE_URL)
_FILES = "FILES"  # placeholder in a message that several URLs share
_STATUS_FIXES = {403: CHMOD_FIX, 404: "Copy the file to the web server's document root, or correct the URL."}


def _is_url(text: str) -> bool:
    return bool(url_host(text)) and text.partition(":")[0].lower() in ("http", "https", "tftp", "s3", "gs")


@check("boot.url", SITE4, applies=lambda site: site.boot_entries or site.options.ignition_url)
def url(site: Site4) -> Iterator[Finding]:
    """Each boot URL is complete, and points at a web server that the nodes can resolve."""
    for entry in site.boot_entries:
        for name in _URL_ARGUMENTS:
            if (value := entry.value(name)) and "$" not in value and not _is_url(value):
                message = f'{setting_name(entry, name)} is "{value}", which is not a URL. {BOOT_STALLS}'
                yield fail(message, "Use http://SERVER:PORT/FILE.", [entry.location])
            elif entry.is_scripted and "$" in value:
                yield unresolved(site, entry, "a URL", *_URL_ARGUMENTS)
    for each in boot_urls(site):
        host, location = url_host(each.url), [each.location]
        addresses = site.dns.addresses_of(host)
        if is_localhost(host) or is_loopback(host):
            yield fail_or_warn(
                f"A boot URL points at {host}, a loopback address of the booting machine itself.",
                "Use the web server's address on the nodes' network.",
                location,
                fatal=bool(each.location.file),
            )
        elif site.dns.is_unresolved(host):
            message = f"The web server's name {host} does not resolve for the nodes. {BOOT_STALLS}"
            yield fail_or_warn(message, "Add its DNS record, or use its IP address.", location, fatal="." in host)
        elif not addresses:
            yield not_looked_up(f"the web server {host}", location)
        elif port := _router_port(site, each, addresses):
            message = f"A boot URL uses port {port} of {host}, which the load balancer forwards to the routers."
            yield fail(f"{message} {BOOT_STALLS}", "Serve the files on another port, such as 8080.", location)
        else:
            yield passed("Each boot URL is complete, and its server resolves.", [each.location._replace(text=each.url)])


def _router_port(site: Site4, each: BootUrl, addresses: list[str]) -> int:
    parts = urlsplit(each.url)
    port = parts.port or {"http": 80, "https": 443}.get(parts.scheme)
    for service in (service for service in SERVICES if service.port == port and not service.is_control_plane):
        takes_all = [frontend for frontend in site.lb.frontends(service) if len(frontend.pools) == 1]
        is_served = each.url in site.network.fetched and site.network.fetched[each.url].status == 200
        if takes_all and not is_served and set(addresses).intersection(site.lb.addresses(service)):
            return service.port
    return 0


@check("boot.download", SITE4, live=True)
def download(site: Site4) -> Iterator[Finding]:
    """The web server has each Ignition file and image that a boot URL points at over HTTP."""
    site.require_network()
    urls = boot_urls(site)
    if not urls:
        raise not_given("URL of an Ignition file or image was", "ignition_url")
    for entry in (entry for entry in site.boot_entries if entry.is_scripted):
        if any("$" in entry.value(name) for name in _URL_ARGUMENTS):
            yield unresolved(site, entry, "a URL", *_URL_ARGUMENTS)
    by_tftp = {file.location for file in netboot.tftp_files(site)}
    faults: dict[tuple[Status, str, str], list[tuple[BootUrl, Fetched]]] = {}
    served = []
    for each in urls:
        fetched = site.network.fetched.get(each.url)
        if each.url.startswith("tftp:") and each.kind in ("kernel", "initramfs") and each.location in by_tftp:
            continue  # boot.tftp checks it
        if fetched is None or fetched.outcome == "metadata":
            reason = "A URL was not tested: it contains a variable, is not HTTP, or points at a cloud metadata address."
            yield unknown(reason, evidence=[each.location])
        elif not fetched.status:
            yield _no_answer(each, fetched)
        elif fetched.status == 403 and (rule := _rule_denying_local(site, each)):
            reason = "The web server's access rules deny its own machine, so its files were not checked."
            yield unknown(reason, "Also allow the web server's own address.", [rule])
        elif fault := _response_fault(site, each, fetched):
            faults.setdefault(fault, []).append((each, fetched))
        else:
            served.append((each, fetched))
    for (status, message, fix), group in faults.items():
        files = listing(f"the {each.kind} {each.url}" for each, _ in group)
        lines = [line for each, fetched in group for line in (each.location, _status_line(each, fetched))]
        lines += (line for each, _ in group for line in _on_disk(site, each.url))
        yield fail_or_warn(message.replace(_FILES, files), fix, lines, fatal=status == "fail")
    claim = f"The web server has each {listing(each.kind for each, _ in served)} that the boot URLs name."
    if any(site.helper_has(fetched.address) for _, fetched in served):
        claim += " The requests came from its own machine, so access from the nodes was not tested."
    yield passed(claim, [_status_line(*each) for each in served])


def _on_disk(site: Site4, url: str) -> Iterator[Line]:
    """Why the web server cannot send the file, where its folder shows that."""
    for file in (each for each in site.files.served if each.url == url and each.is_certain):
        yield from [Line("no such file", file.file), *file.directives] if file.is_missing else file.denials


def _rule_denying_local(site: Site4, each: BootUrl) -> Line | None:
    own = (one for access in site.network.running.web if access.url == each.url for one in own_outcomes(site, access))
    return next((outcome.rule.location for outcome in own if outcome.rule and outcome.action == DENY), None)


def _no_answer(each: BootUrl, fetched: Fetched) -> Finding:
    server = urlsplit(each.url).netloc
    if fetched.outcome in CONNECT_FAILURES:
        problem = f"Connections to the web server {server} are {CONNECT_FAILURES[fetched.outcome]}"
    elif fetched.outcome == "open":
        problem = f"{server} accepts the connection but sends no {urlsplit(each.url).scheme.upper()} response"
    elif fetched.outcome == "unresolved":
        problem = f"The name of the web server {server} does not resolve"
    else:
        return unknown(f"Time ran out before the web server {server} was tested.", evidence=[each.location])
    fix = "Start the web server and open its port, or correct the URL."
    return fail(f"{problem}. {BOOT_STALLS}", fix, [each.location])


def _status_line(each: BootUrl, fetched: Fetched) -> Line:
    return Line(f"{each.url}: HTTP {fetched.status}", host=fetched.address)


def _response_fault(site: Site4, each: BootUrl, fetched: Fetched) -> tuple[Status, str, str] | None:
    """The status, message and fix for a response that is not the expected file."""
    is_generated = site.is_installed or site.directory.ignitions or site.served_ignitions
    if fetched.status == 404 and each.is_ignition and not is_generated:
        doubt = "That is expected only until the Ignition files are generated."
        return "warn", f"The web server does not have {_FILES} (404). {doubt}", _STATUS_FIXES[404]
    if fetched.status >= 300:
        fix = _STATUS_FIXES.get(fetched.status, "Check the web server's error log.")
        return "fail", f"The web server returns HTTP {fetched.status} for {_FILES}. {BOOT_STALLS}", fix
    if not each.is_ignition and fetched.is_empty:
        return "fail", f"The web server returns an empty file for {_FILES}.", "Download the image again."
    if not each.is_ignition and fetched.content_type == "text/html":
        return "warn", f"The web server returns an HTML page instead of {_FILES}.", "Download the image again."
    return None
