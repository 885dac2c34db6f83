"""The records that a cluster needs, compared with the name servers and the DNS files."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...evidence.site_options import Node
from ...knowledge.releases4 import NEEDS_ETCD_RECORDS
from ...knowledge.site4 import API, API_INT, APPS, ETCD_PEER_PORT, ETCD_SERVICE, SERVICES
from ...model.finding import MissingEvidence
from ...model.names import short
from ...model.openshift4.dns.records import (
    endpoint_targets,
    etcd_names,
    is_from_catch_all,
    node_answer,
    single_node_name,
)
from ...model.openshift4.dns.sources import Answer
from ...model.openshift4.load_balancer import pools
from ...model.openshift4.site import Site4
from ...readers.addresses import canonical_ip, ip_version, is_loopback, of_version
from ...readers.dns.zone_origin import reverse_name
from ..network import Record, RecordState, address_records, is_plain_address
from ..plan import Faults

_OF_VALUES = (
    "dns.entrance",
    "dns.entrance_target",
    "dns.node_record",
    "dns.pointer",
    "dns.etcd",
    "hostname.localhost",
)
CHECKS = (*_OF_VALUES, "dns.ip_family")
_ENDPOINT_TARGETS = {"admin": "the load balancer", "installer": "the VIP"}


def full_name(site: Site4, node: Node) -> str:
    names = site.dns.full_names(node.name)
    return next(filter(site.dns.resolve, names), names[0]) if len(names) > 1 else "".join(names)


def _corrected(records: list[Record], served: list[str], found: tuple[str, ...]) -> list[Record]:
    """Each wrong address goes with a record of its own family, if there is one. The other family may be right."""
    versions = {ip_version(record.value) for record in records}
    corrected = []
    for record in records:
        is_first = record is records[0]
        own = tuple(
            each
            for each in found
            if ip_version(each) == ip_version(record.value) or (is_first and ip_version(each) not in versions)
        )
        state = record.state if record.value in served else "missing"
        corrected.append(record._replace(state="wrong" if own else state, found=own))
    return corrected


class Records:
    def __init__(self, site: Site4, faults: Faults) -> None:
        self._site, self._faults = site, faults
        self._reported = {line for finding in faults.of(*_OF_VALUES) for line in finding.evidence}
        self._of_family = {line for finding in faults.of("dns.ip_family") for line in finding.evidence}

    def __iter__(self) -> Iterator[Record]:
        site = self._site
        if not site.known_domain or not site.topology.needs_dns:
            return
        for label in site.topology.endpoints:
            yield from self._endpoint(label)
        if site.topology.needs_node_records or not site.topology.needs_address_records:
            for node in site.nodes:
                yield from self._node(node)
            if site.topology.needs_node_records and NEEDS_ETCD_RECORDS.covers(site.release.minors):
                yield from self._etcd()

    def _state(self, answers: list[Answer], *checks: str) -> RecordState:
        """A record counts as missing only if a finding says so: the check may be skipped, or allow an exception."""
        if any(answer.is_missing for answer in answers) and self._faults.among(checks):
            return "missing"
        is_answered = any(answer.code or answer.has_failed for answer in answers)
        return "not checked" if not is_answered and any(map(self._faults.was_not_checked, checks)) else "in place"

    def _wrong(self, answers: list[Answer], right: list[str]) -> tuple[str, ...]:
        reported = (answer for answer in answers if self._reported.intersection(answer.lines))
        return tuple(dict.fromkeys(value for answer in reported for value in answer.values if value not in right))

    def _addresses(self, name: str) -> list[Answer]:
        return [source.addresses(name) for source in self._site.dns.sources]

    def _endpoint(self, label: str) -> list[Record]:
        site, answers = self._site, self._addresses(self._site.endpoint(label))
        (addresses, note), state = self._target(label), self._state(answers, "dns.entrance")
        found = self._wrong(answers, addresses)
        if found and site.files.dns and is_from_catch_all(site, site.dns.file_source, site.endpoint(label)):
            found, state = (), "missing"  # there is no record to delete
        served = site.dns.resolve(site.endpoint(label))
        lacking = [each for each in addresses if served and not of_version(ip_version(each), served)]
        is_reported = any(self._of_family.intersection(answer.lines) for answer in answers)
        if state == "in place" and not found:
            addresses, note = [*served, *lacking * is_reported] or addresses, note * is_reported
        points_at = _ENDPOINT_TARGETS.get(site.topology.load_balancer) or single_node_name(site)
        if site.topology.is_assumed:
            points_at = "the cluster's load balancer, VIP or single node"
            if state == "not checked":
                note = "A cluster with VIPs needs none." if label == API_INT else "The cluster probably has it already."
        records = address_records(f"{label}.{site.domain}", addresses, state, points_at, note=note)
        return _corrected(records, served, found) if found or is_reported else records

    def _target(self, label: str) -> tuple[list[str], str]:
        """The addresses for api, api-int or *.apps, and a note if the user should confirm them."""
        site = self._site
        if site.topology.load_balancer == "none" and not site.topology.uses_vips:
            return endpoint_targets(site, label) or (self._agreed(API) if site.is_installed else []), ""
        if site.topology.uses_vips or not site.topology.needs_load_balancer:
            return endpoint_targets(site, label), ""
        if known := site.options.lb_addresses or self._agreed(label) or self._bound(label):
            # Another name at the same load balancer may show its address of the second family.
            shared = (each for each in map(self._agreed, (API, API_INT, APPS)) if {*known} & {*each})
            more = [address for each in shared for address in each if not of_version(ip_version(address), known)]
            return list(dict.fromkeys([*known, *more])), ""
        for other in (API, API_INT, APPS):
            if known := self._agreed(other):
                return known, f"The address is that of {other}. Change it if {label} has its own load balancer."
        return self._lb_host(), ""

    def _agreed(self, label: str) -> list[str]:
        """The name's addresses, if all sources agree and no finding reports them."""
        answers = [answer for answer in self._addresses(self._site.endpoint(label)) if answer.values]
        is_agreed = len({frozenset(answer.values) for answer in answers}) == 1
        return list(answers[0].values) if is_agreed and not self._wrong(answers, []) else []

    def _bound(self, label: str) -> list[str]:
        """The address that the load balancer binds for the name, if there is exactly one in each family."""
        port = [service.port for service in SERVICES if label in service.endpoints and service.is_essential][-1]
        frontends = pools.frontends_on(self._site.files.load_balancers, port, ())
        bound = list({bind.address for frontend in frontends for bind in pools.binds_on(frontend, port)})
        is_clear = len(set(map(ip_version, bound))) == len(bound) and all(map(is_plain_address, bound))
        is_clear = is_clear and "::" not in bound and not any(map(is_loopback, bound))
        return sorted(map(canonical_ip, bound), key=ip_version) if is_clear else []

    def _lb_host(self) -> list[str]:
        """The address of the only host in the group lb. Several hosts would share an unknown VIP."""
        if len(self._site.lb_hosts) != 1:
            return []
        host = self._site.lb_hosts[0]
        with suppress(MissingEvidence):
            if len(host.facts.addresses) == 1:
                return host.facts.addresses
        return self._site.dns.addresses_of(host.name.lower())

    def _node(self, node: Node) -> Iterator[Record]:
        site = self._site
        if not (name := full_name(site, node)) or site.nodes.has_taken_name(node):
            return
        answers = [node_answer(site, source, node, name) for source in site.dns.sources]
        addresses = site.nodes.addresses(node)
        state, found = self._state(answers, "dns.node_record"), self._wrong(answers, addresses)
        found = tuple(value for value in found if of_version(ip_version(value), addresses))
        is_login = node.is_login_address and not site.dns.resolve(name)
        note = "The address is the node's ansible_host. Change it if that is on a management network." * is_login
        records = address_records(name, addresses, state, str(node), note=note)
        if found or any(self._reported.intersection(answer.lines) for answer in answers if answer.values):
            yield from _corrected(records, site.dns.resolve(name), found)
        elif site.topology.needs_address_records:
            yield from records
        for address in filter(is_plain_address, addresses):
            answers = [source.pointers(address) for source in site.dns.sources]
            state, found = self._state(answers, "dns.pointer", "hostname.localhost"), self._wrong(answers, [name])
            is_reported = any(self._reported.intersection(answer.lines) for answer in answers)
            if is_reported or (site.topology.needs_address_records and (address == addresses[0] or state != "missing")):
                yield Record(reverse_name(address), "PTR", f"{name}.", "wrong" if found else state, found=found)

    def of_backend(self, name: str) -> Record:
        """For a server that the generated pools have only by name, even if the install needs no record of it."""
        state: RecordState = "missing" if any(each.is_missing for each in self._addresses(name)) else "not checked"
        kind = "AAAA" if self._site.ip_versions[:1] == [6] else "A"
        return Record(name, kind, "", state, short(name), note="The load balancer finds this server by its name.")

    def _etcd(self) -> Iterator[Record]:
        site, service = self._site, f"{ETCD_SERVICE}.{self._site.domain}"
        masters = site.nodes.with_role("master")
        names = etcd_names(site.domain, site.nodes.master_count or len(masters) or 3)
        served = [source.ask(service, "SRV") for source in site.dns.sources]
        if any(value.partition(" ")[2] not in names for answer in served for value in answer.values):
            return  # the site uses other names for the etcd members
        taken = {name: site.dns.resolve(name) for name in names}
        free = (node for node in masters if not any(node in site.nodes.at(name) for name in names if taken[name]))
        for name in names:
            addresses = taken[name] or site.nodes.addresses(next(free, Node()))
            state = self._state(self._addresses(name), "dns.etcd")
            yield from address_records(name, addresses, state, "a different master for each name")
            own = [
                answer._replace(values=tuple(value for value in answer.values if value.endswith(f" {name}")))
                for answer in served
            ]
            found = self._wrong(own, [f"{ETCD_PEER_PORT} {name}"])
            state = "wrong" if found else self._state(own, "dns.etcd")
            yield Record(service, "SRV", f"0 10 {ETCD_PEER_PORT} {name}.", state, found=found)
