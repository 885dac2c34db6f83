"""The DNS of an OpenShift 4 site: which servers the nodes use, and what names resolve to."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from typing import Any

from ....readers.addresses import canonical_ip, is_address, overlaps
from ...derived import once_per_site
from ...finding import MissingEvidence
from ...host import Host
from ..boot import kernel_args
from ..inputs import SiteInputs
from .sources import DnsSource, FileSource, ServerSource


def dnsmasq_addresses(site: SiteInputs, host: Host | None, leased: list[str]) -> list[str]:
    """By default dnsmasq's DHCP offers its own address on the link as the name server."""
    networks = site.machine_networks  # a DHCP range outside these is not for the nodes
    leased = [address for address in leased if not networks or any(overlaps(each, address) for each in networks)]
    with suppress(MissingEvidence):  # the checks of that host report it
        own = [each for each in host.facts.all_interfaces if host.facts.holds(each.address)] if host else []
        on_link = (next((each.address for each in own if overlaps(each.cidr, address)), "") for address in leased)
        return list(dict.fromkeys(filter(None, on_link)))
    return []


class Dns:
    def __init__(self, site: SiteInputs) -> None:
        self._site = site
        self.derived: dict[object, Any] = {}

    @cached_property
    def file_source(self) -> FileSource:
        problems = [*self._site.files.dns_problems, *(p for source in self._site.files.dns for p in source.problems)]
        return FileSource(self._site.files.dns, self._site.known_domain, not any(p.partial for p in problems))

    @cached_property
    def boot_nameservers(self) -> list[str]:
        """From NMState, the kernel arguments and DHCP."""
        site = self._site
        hosts = site.agent.hosts if site.agent else []
        static = [str(each) for host in hosts if host.network for each in host.network.nameservers]
        if hosts and all(host.network and host.network.nameservers for host in hosts):
            return list(dict.fromkeys(static))
        found = [server for entry in site.boot_entries for server in kernel_args.nameservers(entry)]
        found = found or dnsmasq_addresses(site, site.helper, site.files.leased_by_name_server)
        found += (server for dhcp in site.files.dhcp for server in dhcp.nameservers)
        return list(dict.fromkeys(map(canonical_ip, filter(is_address, (*static, *found)))))

    @property
    def node_nameservers(self) -> list[str]:
        """The name servers that the nodes are known to use."""
        return self._site.options.nameservers or self.boot_nameservers

    @property
    def nameservers(self) -> list[str]:
        return self.node_nameservers or self._site.network.own_nameservers

    @cached_property
    def server_sources(self) -> list[ServerSource]:
        site = self._site
        configs = site.network.name_servers or site.files.name_servers  # a given file may not be the one in use
        split = {address: zones for config in configs for address, zones in config.zones_in_other_view.items()}
        answers = site.network.answers
        return [ServerSource(each, answers[each], site.known_domain, split.get(each, ())) for each in answers]

    @cached_property
    def sources(self) -> list[DnsSource]:
        """The servers that give this host the same answers as the nodes, then the files."""
        servers = (each for each in self.server_sources if each.is_serving and not each.split_zones)
        return [*servers, *[self.file_source][: len(self._site.files.dns)]]

    def resolve(self, name: str) -> list[str]:
        """The addresses from the name servers, or else from the files."""
        if is_address(name):
            return [canonical_ip(name)]
        live = [address for each in self.server_sources if each.is_serving for address in each.addresses(name).values]
        return list(dict.fromkeys(live or self.file_source.addresses(name).values))

    def full_names(self, name: str) -> list[str]:
        """The fully qualified names that a short name may mean."""
        if not name:
            return []
        if "." in name or not self._site.known_domain:
            return [name]
        domains = [self._site.known_domain, *self.search_domains, self._site.known_domain.partition(".")[2]]
        return list(dict.fromkeys(f"{name}.{domain}" for domain in domains))

    @cached_property
    def given_search_domains(self) -> list[str]:
        """Those that NMState or DHCP gives the nodes."""
        hosts = self._site.agent.hosts if self._site.agent else []
        given = [domain for host in hosts if host.network for domain in host.network.search]
        given += (domain.strip('".') for dhcp in self._site.files.dhcp for domain in dhcp.search)
        return list(dict.fromkeys(given))

    @cached_property
    def search_domains(self) -> list[str]:
        own = [] if self.node_nameservers else self._site.network.own_search
        return self.given_search_domains or list(dict.fromkeys(own))

    @once_per_site
    def addresses_of(self, host: str) -> list[str]:
        """`host` is an address, a full name or a short name."""
        return next(filter(None, map(self.resolve, [host] if is_address(host) else self.full_names(host))), [])

    def is_unresolved(self, host: str) -> bool:
        """Whether `host` is a name that the name servers or the files are known to lack."""
        if is_address(host) or "$" in host or self.addresses_of(host):
            return False
        return any(each.addresses(name).is_missing for each in self.sources for name in self.full_names(host))

    def endpoint_addresses(self, *labels: str) -> list[str]:
        names = map(self._site.endpoint, labels) if self._site.known_domain else ()
        return self._site.options.lb_addresses or list(dict.fromkeys(a for name in names for a in self.resolve(name)))
