"""Matching a name server's configuration to the nodes, and the queries that they will send to it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from ....knowledge.site4 import API, API_INT
from ....libraries import netaddr
from ....readers.addresses import canonical_ip, ip_version, is_address, is_loopback, overlaps, parse_network
from ....readers.dns.access import Clause, Element, NameServerConfig
from ....readers.dns.records import is_under
from ....readers.dns.zone_origin import reverse_name
from ...finding import MissingEvidence
from ...host import Host
from .. import pull_sources
from ..maybe import Maybe, any_of
from ..site import Site4
from .access_rules import AccessRule, BindQuery, bind_listens, dnsmasq_rules
from .address_match import Peer, local_peer
from .resolver import dnsmasq_addresses

_EVERYONE = {4: "0.0.0.0/0", 6: "::/0"}


def local_name_servers(site: Site4) -> list[str]:
    """The nodes' name servers that run on the vantage host. Its own queries prove nothing about access."""
    on_loopback = ("127.0.0.1", "::1") if site.helper and not site.dns.node_nameservers else ()
    return [canonical_ip(each) for each in site.dns.nameservers if each in on_loopback or site.helper_has(each)]


def _node_subnets(site: Site4) -> list[str]:
    return [each for each in (*_dhcp_subnets(site), *site.machine_networks) if parse_network(each) is not None]


def _dhcp_subnets(site: Site4) -> list[str]:
    return [subnet for dhcp in site.files.dhcp for subnet in dhcp.subnets]


def _literals(elements: list[Element]) -> Iterator[str]:
    for element in elements:
        yield from filter(is_address, [element.text.partition("/")[0]])
        yield from _literals(element.nested)


class NameServer:
    """One configuration of BIND or dnsmasq, as it applies to the nodes."""

    def __init__(self, site: Site4, config: NameServerConfig) -> None:
        self._site, self.config = site, config
        self.stated = [canonical_ip(each) for each in site.dns.node_nameservers if not is_loopback(each)]

    @cached_property
    def host(self) -> Host | None:
        """The host that runs it, if that host's facts were collected."""
        site = self._site
        is_installed = self.config.file.startswith("/etc/") and not self.stated and local_name_servers(site)
        if self.config.pid or is_installed or any(map(site.helper_has, self.stated)):
            return site.helper
        for host in site.lb_hosts:
            with suppress(MissingEvidence):
                if any(map(host.facts.holds, self.stated)):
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
        return [canonical_ip(a) for each in settings for a in _literals(each.elements) if not is_loopback(a)]

    @cached_property
    def addresses(self) -> list[str]:
        """The server's addresses that the nodes are known to query."""
        if self.host and self.stated:
            return list(filter(self.host.facts.holds, self.stated))
        if self.host:
            near = (e for e in self.host.facts.all_interfaces if any(overlaps(e.cidr, node) for node in self._nodes))
            return [canonical_ip(each.address) for each in near if not is_loopback(each.address)][:1]
        known = [each for each in self.stated if each in (*self._in_ns_records, *self._in_settings)]
        return known or (self.stated if len(self.stated) == 1 and not self.may_be_unused else [])

    @cached_property
    def may_be_unused(self) -> bool:
        """Whether the nodes may use another server, which could forward to this one."""
        if self.config.pid:
            offered = dnsmasq_addresses(self._site, self.host, self.config.offered_to)
            is_offered = not set(offered).isdisjoint(self.addresses)
            return not (self.stated or is_offered or (self.config.program == "BIND" and self.has_cluster))
        is_elsewhere = self._in_ns_records and set(self.stated).isdisjoint((*self._in_ns_records, *self._in_settings))
        return bool(self.stated and is_elsewhere and not self.host)

    @property
    def has_cluster(self) -> bool:
        return any(domain and is_under(self._site.known_domain, domain) for domain in self.config.domains)

    @cached_property
    def _nodes(self) -> list[str]:
        return [address for address in self._site.nodes.all_addresses if not is_loopback(address)]

    def clients(self, version: int) -> list[str]:
        """The nodes' addresses, or else their networks, or else all addresses."""
        for known in (self._nodes, _node_subnets(self._site)):
            if found := [each for each in known if ip_version(each) == version]:
                return found
        return [_EVERYONE[version]]

    @cached_property
    def names(self) -> list[str]:
        """One name of each kind that the nodes look up."""
        site = self._site
        inside = [site.endpoint(API_INT if API_INT in site.topology.endpoints else API)] if site.known_domain else []
        reverse = [] if site.topology.uses_vips else list(map(reverse_name, self._nodes[:1]))
        return list(dict.fromkeys((*inside, *reverse, *pull_sources.external_names(site))))

    @property
    def family(self) -> int:
        """The IP version that the nodes try first."""
        return min(
            map(ip_version, self.addresses or self.stated or self._nodes or _node_subnets(self._site)), default=4
        )

    def view_of(self, client: str, address: str) -> Clause | None:
        """The BIND view that the client matches. `address` is the server's, or empty if unknown."""
        server = local_peer(address or _EVERYONE[ip_version(client)])
        return BindQuery(self.config, self._peer(client, address), server).view()

    def queries(self) -> Iterator[tuple[str, str, AccessRule]]:
        """The server's address (empty if unknown), the client, and each rule that applies."""
        for address in self.addresses or [self._likely_address(self.family)]:
            family = ip_version(address) if address else self.family
            server = local_peer(address or _EVERYONE[family])
            shown = address if self.addresses else ""
            if self.config.program == "BIND":
                yield shown, "", bind_listens(self.config, server)
            for client in self.clients(family):
                yield from ((shown, client, rule) for rule in self._rules(client, address, server))

    def _likely_address(self, version: int) -> str:
        """If the address that the nodes query is unknown, assume one on which the server listens."""
        stated = [] if self.may_be_unused else self.stated
        held = [each.address for each in self.host.facts.all_interfaces] if self.host else []
        for address in stated or held or (*self._in_ns_records, *self._in_settings):
            if ip_version(address) == version and not is_loopback(address) and self._listens_at(address):
                return address
        return stated[0] if stated else ""

    def _listens_at(self, address: str) -> Maybe:
        server = local_peer(address)
        if self.config.program == "BIND":
            return bind_listens(self.config, server).allows
        return all(rule.allows for rule in self._rules(address, address, server))

    def _peer(self, client: str, address: str) -> Peer:
        if is_loopback(client):
            return local_peer(client)
        is_own = self.host.facts.holds(client) if self.host else client in self.addresses
        return Peer(netaddr.IPNetwork(client), is_own, self._is_on_link(client, address))

    def _rules(self, client: str, address: str, server: Peer) -> Iterator[AccessRule]:
        peer = self._peer(client, address)
        if self.config.program == "BIND":
            return BindQuery(self.config, peer, server).rules(self.names)
        device = arrival = ""
        if self.host and address:
            device = self.host.facts.device_of(address)
            arrival = self.host.facts.device_towards(client) or device
        return dnsmasq_rules(self.config, peer, address, (device, arrival))

    def _is_on_link(self, client: str, address: str) -> Maybe:
        if self.host:
            return any_of(_is_inside(client, subnet) for subnet in self._attached)
        # A DHCP subnet is one link. A machine network may span several.
        links = (subnet for subnet in _dhcp_subnets(self._site) if address and overlaps(subnet, address))
        return any_of(_is_inside(client, subnet) for subnet in links) or None

    @cached_property
    def _attached(self) -> list[str]:
        entries = self.host.facts.all_interfaces if self.host else []
        return [each.cidr for each in entries if not is_loopback(each.address)]

    def networks_of(self, clients: list[str]) -> list[str]:
        """The entries for an ACL: the clients' known subnets, and the addresses outside those."""
        subnets = [*self._attached, *_node_subnets(self._site)]
        found = (next((subnet for subnet in subnets if _is_inside(client, subnet)), client) for client in clients)
        merged = netaddr.cidr_merge([netaddr.IPNetwork(each).cidr for each in set(found)])
        return [str(each.ip if each.size == 1 else each) if each.prefixlen else "any" for each in merged]


def _is_inside(client: str, subnet: str) -> Maybe:
    if not overlaps(client, subnet):
        return False
    return True if netaddr.IPNetwork(client) in netaddr.IPNetwork(subnet).cidr else None


def servers_in_use(site: Site4) -> list[NameServer]:
    """The servers on the vantage host that the nodes query. libvirt's dnsmasq often runs there too."""
    servers = [NameServer(site, config) for config in site.network.name_servers]
    if len(servers) < 2 or not site.helper:
        return servers
    sockets = [each for each in site.helper.facts.listeners if each.port == 53]
    pids = {each.pid for each in sockets if each.address == "*" or canonical_ip(each.address) in servers[0].addresses}
    return [each for each in servers if each.config.pid in pids] or [each for each in servers if each.has_cluster]
