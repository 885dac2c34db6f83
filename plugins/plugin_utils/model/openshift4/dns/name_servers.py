"""Which configuration is that of the nodes' name server, and the queries that the nodes will send it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

import netaddr

from ....knowledge.site4 import API, API_INT
from ....readers.addresses import is_address, is_loopback, overlaps, parse_network
from ....readers.dns.access import Clause, Element, NameServerConfig
from ....readers.dns.records import is_under
from ....readers.dns.zone_origin import reverse_name
from ...finding import MissingEvidence
from ...host import Host
from ...names import url_host
from .. import install_config, pull_sources
from ..site import Site4
from ..site_options import same_address
from .access_rules import AccessRule, BindQuery, any_of, bind_listens, dnsmasq_rules
from .address_match import Maybe, Peer
from .offers import offered_addresses

_EVERYONE = {4: "0.0.0.0/0", 6: "::/0"}


def _version(address: str) -> int:
    return 6 if ":" in address else 4


def local_name_servers(site: Site4) -> list[str]:
    """The name servers at the vantage host's addresses. Its answers to itself prove nothing about access."""
    on_loopback = ("127.0.0.1", "::1") if site.helper and not site.dns.node_nameservers else ()
    return [same_address(each) for each in site.dns.nameservers if each in on_loopback or site.helper_has(each)]


def node_subnets(site: Site4) -> list[str]:
    """Those that DHCP serves, then the machine networks."""
    networks = install_config.networks(site.known_config) if site.known_config else []
    stated = (each.cidr for each in networks if each.key == "machineNetwork" and not each.is_default)
    return [each for each in (*_dhcp_subnets(site), *stated) if parse_network(each) is not None]


def _dhcp_subnets(site: Site4) -> list[str]:
    return [subnet for dhcp in site.files.dhcp for subnet in dhcp.subnets]


def _outside_names(site: Site4) -> list[str]:
    """Behind a proxy the nodes look up only the proxy."""
    direct = (source.host for source in pull_sources.known_sources(site) if not source.proxy)
    return [name for name in (*direct, *map(url_host, pull_sources.proxies(site))) if name and not is_address(name)]


def _literals(elements: list[Element]) -> Iterator[str]:
    for element in elements:
        yield from filter(is_address, [element.text.partition("/")[0]])
        yield from _literals(element.nested)


class NameServer:
    """One configuration, as the nodes will meet it."""

    def __init__(self, site: Site4, config: NameServerConfig) -> None:
        self._site, self.config = site, config
        self.stated = [same_address(each) for each in site.dns.node_nameservers if not is_loopback(each)]

    @cached_property
    def host(self) -> Host | None:
        """Its machine, if that was surveyed."""
        site = self._site
        is_installed = self.config.file.startswith("/etc/") and not self.stated and local_name_servers(site)
        if self.config.pid or is_installed or any(map(site.helper_has, self.stated)):
            return site.helper
        for host in site.lb_hosts:
            with suppress(MissingEvidence):
                if any(map(host.survey.holds, self.stated)):
                    return host
        return None

    @cached_property
    def _in_ns_records(self) -> list[str]:
        site = self._site
        zones = (zone for zone in site.files.dns if set(zone.zones) & set(self.config.domains))
        names = {record.value for zone in zones for record in zone.records if record.type == "NS"}
        found = (address for name in sorted(names) for address in site.dns.file_source.addresses(name).values)
        return [address for address in found if not is_loopback(address)]

    @cached_property
    def _in_settings(self) -> list[str]:
        settings = (*self.config.options.all("listen-on", "listen-on-v6", "listen-address"), *self.config.acls)
        return [same_address(a) for each in settings for a in _literals(each.elements) if not is_loopback(a)]

    @cached_property
    def addresses(self) -> list[str]:
        """Those at which the nodes are known to ask it."""
        if self.host and self.stated:
            return list(filter(self.host.survey.holds, self.stated))
        if self.host:
            near = (each for each in self.host.survey.all_interfaces if self._has_clients(each.address, each.prefix))
            return [same_address(each.address) for each in near if not is_loopback(each.address)][:1]
        known = [each for each in self.stated if each in (*self._in_ns_records, *self._in_settings)]
        return known or (self.stated if len(self.stated) == 1 and not self.may_be_unused else [])

    def _has_clients(self, address: str, prefix: int) -> bool:
        return any(overlaps(f"{address}/{prefix}", client) for client in self._nodes)

    @cached_property
    def may_be_unused(self) -> bool:
        """The nodes may ask some other server, which then is this one's client."""
        if self.config.pid:
            offered = offered_addresses(self.host, self.config.offered_to, self._site.known_config)
            is_offered = not set(offered).isdisjoint(self.addresses)
            return not (self.stated or is_offered or (self.config.program == "BIND" and self.has_cluster))
        is_elsewhere = self._in_ns_records and set(self.stated).isdisjoint((*self._in_ns_records, *self._in_settings))
        return bool(self.stated and is_elsewhere and not self.host)

    @property
    def has_cluster(self) -> bool:
        return any(domain and is_under(self._site.known_domain, domain) for domain in self.config.domains)

    @cached_property
    def _nodes(self) -> list[str]:
        site = self._site
        found = (a for node in site.nodes for a in (*site.nodes.addresses(node), *site.dns.addresses_of(node.name)))
        return [address for address in dict.fromkeys(found) if not is_loopback(address)]

    def clients(self, version: int) -> list[str]:
        """The nodes' addresses, or else their networks, or else all addresses."""
        for known in (self._nodes, node_subnets(self._site)):
            if found := [each for each in known if _version(each) == version]:
                return found
        return [_EVERYONE[version]]

    @cached_property
    def names(self) -> list[str]:
        """One of each kind that the nodes look up."""
        site = self._site
        inside = [site.endpoint(API if site.topology.uses_vips else API_INT)] if site.known_domain else []
        reverse = [] if site.topology.uses_vips else list(map(reverse_name, self._nodes[:1]))
        return list(dict.fromkeys((*inside, *reverse, *_outside_names(site))))

    @property
    def family(self) -> int:
        """The IP version in which the nodes ask first."""
        return min(map(_version, self.addresses or self.stated or self._nodes or node_subnets(self._site)), default=4)

    def view_of(self, client: str, address: str) -> Clause | None:
        """The view of BIND that takes the client's queries to that address, which is empty if not known."""
        server = Peer(netaddr.IPNetwork(address or _EVERYONE[_version(client)]), True, True)
        return BindQuery(self.config, self._peer(client, address), server).view()

    def queries(self) -> Iterator[tuple[str, str, AccessRule]]:
        """Each gate with the server's address, which is empty if not known, and the client."""
        for address in self.addresses or [self._likely_address(self.family)]:
            family = _version(address) if address else self.family
            server = Peer(netaddr.IPNetwork(address or _EVERYONE[family]), True, True)
            shown = address if self.addresses else ""
            if self.config.program == "BIND":
                yield shown, "", bind_listens(self.config, server)
            for client in self.clients(family):
                yield from ((shown, client, gate) for gate in self._gates(client, address, server))

    def _likely_address(self, version: int) -> str:
        """Where it is open which address the nodes ask, the configuration gets the benefit of the doubt."""
        stated = [] if self.may_be_unused else self.stated
        held = [each.address for each in self.host.survey.all_interfaces] if self.host else []
        for address in stated or held or (*self._in_ns_records, *self._in_settings):
            if _version(address) == version and not is_loopback(address) and self._listens_at(address):
                return address
        return stated[0] if stated else ""

    def _listens_at(self, address: str) -> Maybe:
        server = Peer(netaddr.IPNetwork(address), True, True)
        if self.config.program == "BIND":
            return bind_listens(self.config, server).allows
        return all(gate.allows for gate in self._gates(address, address, server))

    def _peer(self, client: str, address: str) -> Peer:
        if is_loopback(client):
            return Peer(netaddr.IPNetwork(client), True, True)
        return Peer(netaddr.IPNetwork(client), self._is_own(client), self._is_on_link(client, address))

    def _gates(self, client: str, address: str, server: Peer) -> Iterator[AccessRule]:
        peer = self._peer(client, address)
        if self.config.program == "BIND":
            return BindQuery(self.config, peer, server).gates(self.names)
        holder = arrival = ""
        if self.host and address:
            survey = self.host.survey
            holder = next((each.device for each in survey.all_interfaces if same_address(each.address) == address), "")
            arrival = survey.device_towards(client) or holder
        return dnsmasq_rules(self.config, peer, address, (holder, arrival))

    def _is_own(self, client: str) -> bool:
        return self.host.survey.holds(client) if self.host else client in self.addresses

    def _is_on_link(self, client: str, address: str) -> Maybe:
        if self.host:
            return any_of(_is_inside(client, subnet) for subnet in self._attached)
        # DHCP's subnets are links. A machine network may span several.
        links = (subnet for subnet in _dhcp_subnets(self._site) if address and overlaps(subnet, address))
        return any_of(_is_inside(client, subnet) for subnet in links) or None

    @cached_property
    def _attached(self) -> list[str]:
        entries = self.host.survey.all_interfaces if self.host else []
        return [f"{each.address}/{each.prefix}" for each in entries if not is_loopback(each.address)]

    def networks_of(self, clients: list[str]) -> list[str]:
        """To write into an access list: the known subnets of the clients, and the addresses that lie in none."""
        subnets = [*self._attached, *node_subnets(self._site)]
        found = (next((subnet for subnet in subnets if _is_inside(client, subnet)), client) for client in clients)
        merged = netaddr.cidr_merge([netaddr.IPNetwork(each).cidr for each in set(found)])
        return [str(each.ip if each.size == 1 else each) if each.prefixlen else "any" for each in merged]


def _is_inside(client: str, subnet: str) -> Maybe:
    if not overlaps(client, subnet):
        return False
    return True if netaddr.IPNetwork(client) in netaddr.IPNetwork(subnet).cidr else None


def servers_in_use(site: Site4) -> list[NameServer]:
    """Of the servers on the vantage host, those that the nodes ask. libvirt's dnsmasq often runs beside them."""
    servers = [NameServer(site, config) for config in site.network.name_servers]
    if len(servers) < 2 or not site.helper:
        return servers
    sockets = [each for each in site.helper.survey.listeners if each.port == 53]
    pids = {each.pid for each in sockets if each.address == "*" or same_address(each.address) in servers[0].addresses}
    return [each for each in servers if each.config.pid in pids] or [each for each in servers if each.has_cluster]
