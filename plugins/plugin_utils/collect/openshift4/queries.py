"""The DNS queries for each name server."""

from __future__ import annotations

import base64
from collections.abc import Iterator

from ...evidence.host import ProbeResults
from ...evidence.network import Network
from ...knowledge.releases4 import NEEDS_ETCD_RECORDS
from ...knowledge.site4 import API, API_INT, APPS, ETCD_SERVICE, NEEDED_ROUTES, SERVICES
from ...model.clocks import site_time_servers
from ...model.names import url_host
from ...model.openshift4 import pull_sources
from ...model.openshift4.boot.urls import boot_urls
from ...model.openshift4.dns.records import etcd_names, search_test_names
from ...model.openshift4.dns.sources import ADDRESS_TYPES
from ...model.openshift4.joining import worker_ignitions
from ...model.openshift4.site import Site4
from ...readers.addresses import is_address
from ...readers.dns.message import DnsAnswer, make_query, read_answer
from ...readers.dns.zone_origin import reverse_name
from ..facts import Requests
from ..plan import encoded

QUERY_SECONDS = 8.0
_QUERY = {"op": "exchange", "protocol": "udp", "port": 53, "keep": 4096, "tries": 3, "timeout": 1.0}


def _names(site: Site4) -> Iterator[str]:
    if site.known_domain:
        yield from map(site.endpoint, (API, API_INT, APPS, "*", *(f"{route}.apps" for route in NEEDED_ROUTES)))
        yield from search_test_names(site).values()
        if NEEDS_ETCD_RECORDS.overlap(site.release.minors):
            yield from etcd_names(site.domain, site.nodes.master_count or 3)
    yield from pull_sources.external_names(site)
    yield from (name.replace("*", site.random_label) for name in site.options.names)
    hosts = [
        *site_time_servers(site),
        *(node.name for node in site.nodes),
        *(server.host for service in SERVICES for server in site.lb.backend_servers(service)),
        *(url_host(each.url) for each in boot_urls(site)),
        *(url_host(url) for each in worker_ignitions(site) if site.options.add_nodes for url in each.server_urls),
        *(reservation.address for dhcp in site.files.dhcp for reservation in dhcp.reservations),
    ]
    yield from (name for host in hosts if not is_address(host) for name in site.dns.full_names(host))
    for source in site.dns.sources:  # names in earlier answers
        yield from (name for address in _node_addresses(site) for name in source.pointers(address).values)
        if site.known_domain:
            yield from (value.split()[-1] for value in source.ask(f"{ETCD_SERVICE}.{site.domain}", "SRV").values)


def _node_addresses(site: Site4) -> list[str]:
    return [address for node in site.nodes for address in site.nodes.addresses(node)]


def query_requests(site: Site4, *, retry_lost: bool = False) -> Requests:
    """The queries not sent yet. A server that answered none in the first round is not queried again."""
    questions = [f"{kind} {name}" for name in dict.fromkeys(_names(site)) for kind in ADDRESS_TYPES]
    questions += [f"PTR {reverse_name(address)}" for address in _node_addresses(site)]
    if site.known_domain and NEEDS_ETCD_RECORDS.overlap(site.release.minors):
        questions.append(f"SRV {ETCD_SERVICE}.{site.domain}")
    dead = [source.server for source in site.dns.server_sources if not source.is_serving]
    requests: Requests = {}
    for server in (server for server in site.dns.nameservers if server not in dead):
        answers = site.network.answers.get(server, {})
        answered = {question for question, answer in answers.items() if not (retry_lost and answer.code == "dropped")}
        for question in (each for each in questions if each not in answered):
            kind, _, name = question.partition(" ")
            if wire := make_query(name, kind):
                requests[f"query {server} {question}"] = _QUERY | {"address": server, "send": encoded(wire)}
    return requests


def note_answers(network: Network, results: ProbeResults) -> None:
    for key, result in results.items():
        if key.startswith("query "):
            _, server, question = key.split(" ", 2)
            reply = base64.b64decode(result.get("reply", ""))
            answer = read_answer(reply) if reply else DnsAnswer(result.get("outcome") or "dropped")
            network.answers.setdefault(server, {})[question] = answer
