"""The DNS records that a cluster needs."""

from __future__ import annotations

from collections.abc import Iterable

from ....evidence.site_options import Node
from ....knowledge.releases4 import NEEDS_ETCD_RECORDS, Minors
from ....knowledge.site4 import API, API_INT, APPS, ETCD_PEER_PORT, ETCD_SERVICE
from ....readers.addresses import canonical_ip
from ....readers.dns.records import is_under
from ....readers.dns.zone_origin import reverse_name
from .. import install_config
from ..site import Site4
from .sources import Answer, DnsSource


def etcd_names(domain: str, masters: int) -> list[str]:
    return [f"etcd-{number}.{domain}" for number in range(min(masters, 9))]


def endpoint_targets(site: Site4, label: str) -> list[str]:
    """Where api, api-int or *.apps belongs if the admin has no load balancer: at its VIPs, or at the single node."""
    if site.topology.uses_vips:
        kind = "ingress" if label == APPS else "api"
        return list(map(canonical_ip, install_config.vips(site.known_config, kind))) if site.known_config else []
    return [address for node in site.nodes.all_masters for address in site.nodes.addresses(node)]


def single_node_name(site: Site4) -> str:
    """For messages. Beside workers, "the node" could be any of them."""
    if not site.is_installed and not site.nodes.with_role("worker"):
        return "the node"
    return " ".join(["the control plane node", *map(str, site.nodes.all_masters[:1])])


def front_addresses(site: Site4, label: str, addresses: Iterable[str]) -> list[str]:
    """Those at which a load balancer's configuration forwards the name's ports to its VIPs."""
    vips = endpoint_targets(site, label)
    others = (each for each in addresses if each not in site.vips and not site.nodes.at(each))
    return [each for each in others if not site.lb.unforwarded_ports(label, each, vips)]


def is_from_catch_all(site: Site4, source: DnsSource, name: str) -> bool:
    """Whether a wildcard over the whole cluster answers for the name. A name server shows only the same addresses."""
    if not site.known_domain or not is_under(name, site.domain):
        return False
    answer, wildcard = source.addresses(name), source.addresses(site.endpoint("*"))
    is_same = set(answer.values) == set(wildcard.values) and (source.is_live or answer.lines == wildcard.lines)
    return bool(answer.values) and is_same


def node_answer(site: Site4, source: DnsSource, node: Node, name: str) -> Answer:
    """A wildcard that gives the node's name another address is no record of the node."""
    answer = source.addresses(name)
    is_other = node.address and {node.address, *node.other_addresses}.isdisjoint(answer.values)
    return Answer((), answer.lines, "NXDOMAIN") if is_other and is_from_catch_all(site, source, name) else answer


def search_test_names(site: Site4) -> dict[str, str]:
    """For each search domain of the nodes, a name that only a wildcard under that domain matches."""
    own = (node.name.partition(".")[2] for node in site.nodes)  # NetworkManager adds the domain of the host name
    domains = (domain for domain in (*site.dns.search_domains, *own) if domain not in ("", site.domain))
    return {domain: f"{site.random_label}.example.net.{domain}" for domain in domains}


def _address_record(name: str, address: str) -> dict[str, str]:
    return {"name": name, "type": "AAAA" if ":" in address else "A", "value": address}


def required_records(domain: str, nodes: list[Node], minors: Minors, api: str, ingress: str) -> list[dict[str, str]]:
    endpoints = ((API, api), (API_INT, api), (APPS, ingress or api))
    records = [_address_record(f"{label}.{domain}", address) for label, address in endpoints]
    for node in nodes:
        name = node.name if "." in node.name else f"{node.name}.{domain}"
        for address in (node.address, *node.other_addresses):
            records.append(_address_record(name, address))
            if address:
                records.append({"name": reverse_name(address), "type": "PTR", "value": f"{name}."})
    if NEEDS_ETCD_RECORDS.covers(minors):
        addresses = [node.address for node in nodes if node.role == "master"] or [""] * 3
        for name, address in zip(etcd_names(domain, len(addresses)), addresses):
            service = {"name": f"{ETCD_SERVICE}.{domain}", "type": "SRV", "value": f"0 10 {ETCD_PEER_PORT} {name}."}
            records += [_address_record(name, address), service]
    return records
