"""The ports that the nodes need on the helper (the vantage host). It cannot test these by connecting to itself."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from ...knowledge.site4 import SERVICES, Service
from ...readers.addresses import canonical_ip, is_loopback
from ...readers.source import Line
from ..derived import once_per_site
from ..host import Host
from ..names import url_host
from ..requirements import Port
from . import pull_sources
from .boot import netboot
from .boot.urls import boot_urls
from .mirror_rules import boot_rules
from .site import Site4

DHCP, TFTP, DNS, WEB = "DHCP", "TFTP", "DNS", "the web server"
LOAD_BALANCER, REGISTRY, PROXY = "the load balancer", "the mirror registry", "the proxy"
_DEFAULT_PORTS = {"http": 80, "https": 443}
_LB_SERVICES = {service.port: service for service in SERVICES}
_IF_LOST = {
    DHCP: "Machines get no address.",
    TFTP: "Machines do not boot from the network.",
    DNS: "Machines cannot look up api-int, and never fetch their configuration.",
    WEB: "Machines stop in the initramfs, or install without a configuration.",
    REGISTRY: "Machines cannot pull the release image.",
    PROXY: "Machines cannot pull the release image.",
}


class RequiredPort(NamedTuple):
    service: str
    address: str  # empty if it is not known
    port: Port
    location: Line  # the setting that points the nodes at it
    is_guess: bool = False
    program: str = ""  # if the files show it

    @property
    def _lb_service(self) -> Service | None:
        return _LB_SERVICES.get(self.port.number) if self.service == LOAD_BALANCER else None

    @property
    def if_lost(self) -> str:
        if self.is_guess:
            return (
                "This matters only if the nodes use this name server. To be sure, list theirs (shiftready_nameservers)."
            )
        if self.port == Port(53):
            return "Lookups fail when the answer is too long for UDP."
        return self._lb_service.if_lost if self._lb_service else _IF_LOST[self.service]

    @property
    def is_essential(self) -> bool:
        return not self.is_guess and self.port != Port(53) and (not self._lb_service or self._lb_service.is_essential)


@once_per_site
def required_ports(site: Site4) -> list[RequiredPort]:
    """The ports at the helper's addresses, each once, in the order in which a booting node needs them."""
    found: dict[tuple[str, Port], RequiredPort] = {}
    for each in _all_ports(site) if site.helper else ():
        if site.helper_has(address := canonical_ip(each.address)) and is_used_family(site, address):
            found.setdefault((address, each.port), each._replace(address=address))
    return list(found.values())


def _all_ports(site: Site4) -> Iterator[RequiredPort]:
    for dhcp in site.files.dhcp:
        location = Line(f"configuration of {dhcp.program}", dhcp.file)
        for address in netboot.dhcp_addresses(site, dhcp):
            yield RequiredPort(DHCP, address, Port(67, "udp"), location, program=dhcp.program)
    yield from (RequiredPort(TFTP, file.address, Port(69, "udp"), file.location) for file in netboot.tftp_files(site))
    for server in _nameservers(site):
        for protocol in ("udp", "tcp"):
            yield RequiredPort(
                DNS, server, Port(53, protocol), Line(f"name server {server}"), not site.dns.node_nameservers
            )
    for service in site.topology.services if site.topology.needs_load_balancer else ():
        yield from lb_ports(site, service)
    for each in boot_urls(site):
        yield from _at_url(site, WEB, each.url, each.location)
    for file in (file for dhcp in site.files.dhcp for file in dhcp.boot_files):
        yield from _at_url(site, WEB, file.name, file.location)
    if site.known_config:
        for rule in (rule for rule in boot_rules(site) if rule.mirror):
            yield from _at_url(site, REGISTRY, f"https://{rule.mirror}", rule.location)
        if release := pull_sources.known_release(site):
            yield from _at_url(site, REGISTRY, f"https://{release.registry}", Line(f"release image {release}"))
        for proxy in pull_sources.proxies(site):
            yield from _at_url(site, PROXY, proxy, Line(f"proxy {url_host(proxy)}", site.known_config.file))


def _nameservers(site: Site4) -> list[str]:
    """A helper that has the zones and resolves through loopback is probably the nodes' name server too."""
    asks_itself = not site.dns.node_nameservers and site.files.dns and any(map(is_loopback, site.dns.nameservers))
    return netboot.facing_addresses(site) if asks_itself else site.dns.nameservers


def lb_ports(site: Site4, service: Service) -> list[RequiredPort]:
    name, port = service.endpoints[-1], Port(service.port)
    return [RequiredPort(LOAD_BALANCER, each, port, Line(f"{name} is {each}")) for each in site.lb.addresses(service)]


def _at_url(site: Site4, service: str, url: str, location: Line) -> Iterator[RequiredPort]:
    with suppress(ValueError):  # other checks report a URL that is not valid
        parts = urlsplit(url)
        if parts.scheme in _DEFAULT_PORTS:
            port = Port(parts.port or _DEFAULT_PORTS[parts.scheme])
            yield from (
                RequiredPort(service, address, port, location) for address in site.dns.addresses_of(url_host(url))
            )


def is_behind(site: Site4, repository: str, ports: Iterable[RequiredPort]) -> bool:
    """Whether its registry is at one of these ports."""
    own = _at_url(site, REGISTRY, f"https://{repository}", Line(repository))
    return not {(canonical_ip(each.address), each.port) for each in own}.isdisjoint(
        (each.address, each.port) for each in ports
    )


@once_per_site
def as_lb_host(site: Site4) -> Host | None:
    """The host in the group lb that is the same machine as the helper."""
    for host in site.lb_hosts:
        if site.helper and host.reached and host.facts.all_interfaces == site.helper.facts.all_interfaces:
            return host
    return None


def clients(site: Site4, address: str) -> list[str]:
    """The nodes' known addresses in the same IP family as `address`."""
    return [each for each in site.nodes.all_addresses if (":" in each) == (":" in address)]


def is_used_family(site: Site4, address: str) -> bool:
    """Whether the nodes use the address's IP family. True if that is not known."""
    families = {":" in each for each in (*site.nodes.all_addresses, *site.machine_networks)}
    return not families or (":" in address) in families
