"""Split DNS: the BIND view that the nodes match, and the zones in which the vantage host gets another."""

from __future__ import annotations

from contextlib import suppress

from ....readers.addresses import canonical_ip, is_loopback, overlaps
from ....readers.dns.access import Clause, NameServerConfig
from ....readers.dns.records import DnsData, is_under, lookup
from ...finding import MissingEvidence
from ..site import Site4
from .access_rules import loaded_zone, zone_for
from .name_servers import NameServer
from .sources import ADDRESS_TYPES


def _nodes_views(server: NameServer) -> list[Clause]:
    address = "".join(server.addresses[:1])
    found = (server.view_of(client, address) for client in server.clients(server.family))
    return list({view.title: view for view in found if view}.values())


def zones_of_nodes(site: Site4) -> list[DnsData]:
    """The site's DNS data, with the zones of the nodes' view replacing those of other views."""
    sources = site.files.dns
    for config in (each for each in site.files.name_servers if each.has_views):
        with suppress(MissingEvidence):  # dns.access reports it
            server = NameServer(site, config)
            # It also reports a view without the cluster's zone.
            views = [view for view in _nodes_views(server) if site.known_domain and zone_for(view, server.names[0])]
            options = [_zones_in(site, config, view) for view in views]
            # If the nodes match several views, check the one that lacks the name.
            options.sort(key=lambda zones: bool(lookup(zones, server.names[0], *ADDRESS_TYPES)))
            if options and any(is_under(server.names[0], zone.zones[0]) for zone in options[0]):
                titles = {view.title for view in config.views}
                sources = [*(each for each in sources if each.view not in titles), *options[0]]
    return sources


def _zones_in(site: Site4, config: NameServerConfig, view: Clause) -> list[DnsData]:
    loaded = {(loaded_zone(config, view, zone.title)[0].title, zone.title) for zone in view.zones}
    return [each for each in site.files.zones_of_views if (each.view, each.zones[0]) in loaded]


def split_zones(site: Site4, config: NameServerConfig) -> dict[str, list[str]]:
    """For each address of the server, the zones in which this host gets other data than the nodes."""
    found = {}
    with suppress(MissingEvidence):
        server = NameServer(site, config)
        for address in site.dns.nameservers if config.has_views and site.helper else ():
            is_local = server.host is site.helper and (is_loopback(address) or site.helper_has(address))
            if is_local or canonical_ip(address) in server.addresses:
                source = address if is_local else _source_towards(site, address)
                own = server.view_of(source, canonical_ip(address)) if source else None
                if own and (zones := _differing(server, own)):
                    found[address] = zones
    return found


def _source_towards(site: Site4, address: str) -> str:
    if not site.helper:
        return ""
    facts = site.helper.facts
    near = (each for each in facts.all_interfaces if overlaps(each.cidr, address))
    chosen = next(near, None) or (None if ":" in address else facts.default_interface)
    return chosen.address if chosen else ""


def _differing(server: NameServer, own: Clause) -> list[str]:
    titles = []
    for view in _nodes_views(server):
        for name in server.names:
            zones = [loaded_zone(server.config, each, name)[1] for each in (own, view)]
            if len({zone and (zone.title, zone.value("file")) for zone in zones}) > 1:
                titles += [zone.title for zone in zones if zone]
    return list(dict.fromkeys(titles))
