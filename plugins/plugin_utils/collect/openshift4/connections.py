"""Connection tests of the load balancer, and downloads from the web server."""

from __future__ import annotations

import base64
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from ...evidence.host import ProbeResults
from ...evidence.network import Clock, Fetched, Network, PortTest
from ...knowledge.site4 import CLUSTER_ISSUERS, Service
from ...model.names import url_host
from ...model.openshift4.boot import kernel_args
from ...model.openshift4.boot.urls import boot_urls
from ...model.openshift4.site import Site4
from ...readers.certificates import read_der
from ...readers.installer.ignition import read_ignition
from ..facts import Requests
from ..plan import encoded
from ..tls import client_hello

CONNECT_SECONDS = 12.0


def server_name(site: Site4, service: Service) -> str:
    """The TLS server name, for a load balancer that routes by name."""
    return site.endpoint(service.endpoints[-1]) if site.known_domain else "api.invalid"


def port_test_requests(site: Site4, address: str, service: Service) -> Requests:
    target, key = {"address": address, "port": service.port}, f"{address} {service.port}"
    connect = target | {"op": "exchange", "protocol": "tcp", "tries": 2}
    if not service.speaks_tls:
        return {f"call {key}": connect}
    name = server_name(site, service)
    return {
        f"call {key}": connect | {"send": encoded(client_hello(name)), "keep": 8},
        f"certificate {key}": target | {"op": "certificate", "name": name},
    }


def lb_requests(site: Site4) -> Requests:
    requests: Requests = {}
    for service in site.topology.services if site.topology.needs_load_balancer else ():
        for address in site.lb.addresses(service):
            requests |= port_test_requests(site, address, service)
    return requests


def backend_requests(site: Site4) -> Requests:
    """A certificate that no cluster issued is the load balancer's, unless a backend server presents it too."""
    requests: Requests = {}
    for service in site.topology.services:
        shown = [each for call in site.network.calls if call.port == service.port for each in call.certificates]
        if not all(CLUSTER_ISSUERS.fullmatch(certificate.issuer) for certificate in shown):
            hosts = [server.host for server in site.lb.backend_servers(service)]
            hosts += (node.address or node.name for node in site.nodes)
            for address in (address for host in hosts for address in site.dns.addresses_of(host)):
                requests |= (
                    {} if site.network.call(address, service.port) else port_test_requests(site, address, service)
                )
    return requests


def record_port_tests(network: Network, results: ProbeResults) -> None:
    for key, result in results.items():
        if key.startswith("call "):
            _, address, port = key.split()
            reply = base64.b64decode(result.get("reply", ""))
            speaks = "http" if reply.startswith(b"HTTP/") else "tls" if reply[:2] in (b"\x16\x03", b"\x15\x03") else ""
            call = PortTest(address, int(port), result.get("outcome", ""), result.get("source", ""), speaks)
            if der := results.get(f"certificate {address} {port}", {}).get("der"):
                call.certificates = read_der(der, key)
            network.calls.append(call)


def fetch_requests(site: Site4, real_urls: Mapping[str, str]) -> Requests:
    """Each server is contacted at the address that the nodes' DNS returns."""
    requests: Requests = {}
    for each in boot_urls(site):
        if each.url.lower().startswith(("http://", "https://")) and "$" not in each.url:
            base = site.options.ignition_url
            real = real_urls.get(each.url) or (base in real_urls and _under(real_urls[base], each.url)) or each.url
            request = {"op": "fetch", "url": real, "body": each.is_ignition}
            requests[f"fetch {each.url}"] = request | {"addresses": site.dns.addresses_of(url_host(each.url))}
    return requests


def _under(base: str, url: str) -> str:
    """The file name of `url` under a base URL that may have credentials and a query string."""
    folder, mark, query = base.partition("?")
    return f"{folder.rstrip('/')}/{kernel_args.file_name(url)}{mark}{query}"


def note_fetches(network: Network, results: ProbeResults) -> None:
    for key, result in results.items():
        if key.startswith("fetch "):
            url, headers = key.removeprefix("fetch "), result.get("headers", {})
            network.fetched[url] = Fetched(
                result.get("outcome", ""),
                result.get("address") or "",
                result.get("status", 0),
                (headers.get("content-type") or "").partition(";")[0],
                headers.get("content-length") == "0",
                result.get("error", ""),
                [read_ignition(result["text"], url)[0]] if "text" in result else [],
            )
            owner = f"the web server {url_host(url)}"
            with suppress(TypeError, ValueError):
                if not any(clock.owner == owner for clock in network.clocks):
                    date = parsedate_to_datetime(headers.get("date"))
                    network.clocks.append(Clock(owner, date.timestamp(), time.time()))
