"""What the nodes need of the machine that looks at the network. Its own calls to itself say nothing about that."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from ...knowledge.site4 import SERVICES
from ...readers.source import Line
from ..derived import once_per_site
from ..names import url_host
from ..wanted import Port
from . import config as meaning
from . import content
from .given import same_address
from .site import Site4
from .urls import boot_urls

DNS, WEB, BALANCER, REGISTRY, PROXY = "DNS", "the web server", "the load balancer", "the mirror registry", "the proxy"
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Duty(NamedTuple):
    """A port that the nodes call."""

    service: str
    address: str
    port: Port
    place: Line  # what sends them there


@once_per_site
def duties(site: Site4) -> list[Duty]:
    """Those at the helper's addresses, each port once."""
    if not site.helper:
        return []
    found: dict[tuple[str, Port], Duty] = {}
    for duty in _called(site):
        if site.helper_holds(duty.address):
            found.setdefault((duty.address, duty.port), duty._replace(address=same_address(duty.address)))
    return list(found.values())


def _called(site: Site4) -> Iterator[Duty]:
    for server in site.nameservers:
        yield from (Duty(DNS, server, Port(53, protocol), Line(f"name server {server}")) for protocol in ("udp", "tcp"))
    for service in SERVICES if site.needs_balancer else ():
        for address in site.entrance_addresses(*service.entrances):
            yield Duty(BALANCER, address, Port(service.port), Line(f"{service.entrances[-1]} is {address}"))
    for each in boot_urls(site):
        yield from _at_url(site, WEB, each.url, each.place)
    if site.known_config:
        for path, mirror in meaning.mirrors(site.known_config).items():
            yield from _at_url(site, REGISTRY, f"https://{mirror}", Line(f"{path}: {mirror}", site.known_config.file))
        for proxy in content.proxies(site):
            yield from _at_url(site, PROXY, proxy, Line(f"proxy {url_host(proxy)}", site.known_config.file))


def _at_url(site: Site4, service: str, url: str, place: Line) -> Iterator[Duty]:
    with suppress(ValueError):  # other checks report a URL that is not valid
        parts = urlsplit(url)
        if parts.scheme in _DEFAULT_PORTS:
            port = Port(parts.port or _DEFAULT_PORTS[parts.scheme])
            yield from (Duty(service, address, port, place) for address in site.addresses_of(url_host(url)))


def callers(site: Site4, address: str) -> list[str]:
    """The nodes' addresses in the family of the one that they call. Empty if none is known."""
    return [each for each in _node_addresses(site) if (":" in each) == (":" in address)]


@once_per_site
def _node_addresses(site: Site4) -> list[str]:
    found = (a for node in site.nodes for a in (*site.node_addresses(node), *site.addresses_of(node.name)))
    return [address for address in dict.fromkeys(found) if not site.helper_holds(address)]
