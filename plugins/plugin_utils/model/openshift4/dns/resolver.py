"""The DNS of an OpenShift 4 site: which servers the nodes use, and what names resolve to."""

from __future__ import annotations

from functools import cached_property
from typing import Any

from ....readers.addresses import is_address
from ...derived import once_per_site
from ..boot import kernel_args
from ..inputs import SiteInputs
from ..site_options import same_address
from .offers import offered_addresses
from .sources import DnsSource, FileSource, ServerSource


class Dns:
    def __init__(self, site: SiteInputs) -> None:
        self._site = site
        self.derived: dict[object, Any] = {}

    @cached_property
    def file_source(self) -> FileSource:
        problems = [*self._site.files.dns_problems, *(p for source in self._site.files.dns for p in source.problems)]
        return FileSource(self._site.files.dns, self._site.known_domain, is_whole=not any(p.partial for p in problems))

    @cached_property
    def boot_nameservers(self) -> list[str]:
        static = [server for entry in self._site.boot_entries for server in kernel_args.nameservers(entry)]
        found = [
            *static,
            *(
                []
                if static
                else offered_addresses(
                    self._site.helper, self._site.files.leased_by_name_server, self._site.known_config
                )
            ),
            *(server for dhcp in self._site.files.dhcp for server in dhcp.nameservers),
        ]
        return list(dict.fromkeys(filter(is_address, found)))

    @property
    def node_nameservers(self) -> list[str]:
        """Those that the nodes are known to get."""
        return self._site.options.nameservers or self.boot_nameservers

    @property
    def nameservers(self) -> list[str]:
        return self.node_nameservers or self._site.network.own_nameservers

    @cached_property
    def server_sources(self) -> list[ServerSource]:
        running = self._site.network.name_servers  # a given file may not be the one in use
        other = {
            a: zones for each in running or self._site.files.name_servers for a, zones in each.seen_otherwise.items()
        }
        return [
            ServerSource(server, answers, self._site.known_domain, other.get(server, ()))
            for server, answers in self._site.network.answers.items()
        ]

    @cached_property
    def sources(self) -> list[DnsSource]:
        """The servers that answer this host as they do the nodes, then the files."""
        servers = (view for view in self.server_sources if view.is_serving and not view.split_zones)
        return [*servers, *[self.file_source][: len(self._site.files.dns)]]

    def resolve(self, name: str) -> list[str]:
        """Every address that the DNS servers give, or else the files."""
        if is_address(name):
            return [same_address(name)]
        live = [address for view in self.server_sources if view.is_serving for address in view.addresses(name).values]
        return list(dict.fromkeys(live or self.file_source.addresses(name).values))

    def full_names(self, name: str) -> list[str]:
        """What a short name may stand for."""
        if not name:
            return []
        if "." in name or not self._site.known_domain:
            return [name]
        domains = [self._site.known_domain, *self.search_domains, self._site.known_domain.partition(".")[2]]
        return list(dict.fromkeys(f"{name}.{domain}" for domain in domains))

    @cached_property
    def search_domains(self) -> list[str]:
        from_dhcp = [domain.strip('".') for dhcp in self._site.files.dhcp for domain in dhcp.search]
        return list(dict.fromkeys(from_dhcp or ([] if self.node_nameservers else self._site.network.own_search)))

    @once_per_site
    def addresses_of(self, host: str) -> list[str]:
        """For an address, a full name or a short one."""
        return next(filter(None, map(self.resolve, [host] if is_address(host) else self.full_names(host))), [])

    def is_unresolved(self, host: str) -> bool:
        """It is a name, and the DNS servers or the files are known not to have it."""
        if is_address(host) or "$" in host or self.addresses_of(host):
            return False
        return any(view.addresses(name).is_missing for view in self.sources for name in self.full_names(host))

    def endpoint_addresses(self, *labels: str) -> list[str]:
        names = map(self._site.endpoint, labels) if self._site.known_domain else ()
        return self._site.options.lb_addresses or list(dict.fromkeys(a for name in names for a in self.resolve(name)))
