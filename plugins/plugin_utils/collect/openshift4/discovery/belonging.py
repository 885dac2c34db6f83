"""For each kind of file, why a candidate is not this cluster's. Empty if it is."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from posixpath import basename, dirname

from ....knowledge.places import BIND, DNSMASQ
from ....knowledge.site4 import API_INT, role_in_name
from ....model.names import url_host
from ....model.openshift4.boot import kernel_args
from ....model.openshift4.ownership import Identity, Machine, active_text, booted
from ....readers.addresses import canonical_ip, is_address, overlaps
from ....readers.boot.menu import BootEntry
from ....readers.dns.records import is_under, parents
from ..boot_files import HAS_NO_ENTRY
from .candidates import SCRIPT, Candidate

NO_SIGN = "it has no name or address of this cluster"
_API_PORT, _CONFIG_PORT = 6443, 22623
_ZONE_NAME = re.compile(r"(?m)^\$origin\s+(\S+)\.\s|\ssoa\s+[\w-]+\.([\w-]+\.[\w.-]+)\.\s")
_DOMAIN_IN_FILE_NAME = re.compile(r"(?:db\.|named\.)?([\w-]+(?:\.[\w-]+)+?)(?:\.zone|\.db|\.hosts)?")
_SERVES_OTHERS = re.compile(
    r"(?m)^\s*(?:dhcp-range|expand-hosts|domain=|interface=(?!lo\b)|listen-address=(?!127|::1))"
)


def _of(cluster: str) -> str:
    return f"it is for the cluster {cluster}"


def _domains_at(url: str, domains: dict[str, str]) -> list[str]:
    """Of the folders whose path ends like that of the URL."""
    folders = url.lower().partition("://")[2].split("/")[1:-1]
    return [domain for path, domain in domains.items() if folders and path.lower().endswith("/".join(["", *folders]))]


@dataclass
class Belonging:
    identity: Identity
    is_alone: bool = False  # the site's folder shows no other cluster, so a file that contradicts nothing counts
    is_api_host: bool = False  # DNS sends the nodes to the vantage host
    backends: set[str] = field(default_factory=set)  # the VIPs and hosts' addresses in the install's own files
    ignition_domains: dict[str, str] = field(default_factory=dict)  # by the folders with Ignition files
    ignition_urls: set[str] = field(default_factory=set)  # the folders from which its known nodes load them

    def _presumed(self, candidate: Candidate) -> bool:
        return self.is_alone and not candidate.is_installed

    def name_server(self, candidate: Candidate) -> str:
        identity = self.identity
        if candidate.kind == DNSMASQ:
            is_ours = self._dnsmasq_answers(candidate)
        elif candidate.kind == BIND:
            texts = candidate.files
            is_ours = identity.domain in candidate.zones or any(
                self._zone_names_us(file, texts[file], zone)
                for zone, files in candidate.zones.items()
                for file in files
            )
        else:
            is_ours = self._zone_names_us(candidate.file, candidate.texts[candidate.file])
        if is_ours:
            return ""
        other = identity.other_cluster(active_text(candidate.files.values()))
        return _of(other) if other else NO_SIGN

    def _dnsmasq_answers(self, candidate: Candidate) -> bool:
        """An admin's workstation often resolves api and *.apps for itself, in dnsmasq or /etc/hosts."""
        domain, text = self.identity.domain, active_text(candidate.texts.values())
        records = [each for each in candidate.records if is_under(each.name, domain) and not each.on_lease]
        labels = {each.name.partition(".")[0] for each in records}
        if not candidate.is_installed or _SERVES_OTHERS.search(text):
            return bool(labels)
        is_own = any(each.location.file != "/etc/hosts" for each in records)
        return is_own and any(label == API_INT or role_in_name(label) for label in labels)

    def _zone_names_us(self, file: str, text: str, origin: str = "") -> bool:
        identity, domain, text = self.identity, self.identity.domain, text.lower()
        if domain in text and identity.is_named_in(active_text([text])):
            return True
        for base in parents(domain)[1:-1]:
            prefix = re.escape(domain.removesuffix(f".{base}"))
            is_its_zone = origin == base if origin else base in text or base in file or not self._stated(file, text)
            if is_its_zone and re.search(rf"(?m)^(?:\$origin\s+|(?:api|api-int|\*\.apps)\.){prefix}\s", text):
                return True
        return identity.is_named_in(basename(file).lower()) and not identity.other_cluster(active_text([text]))

    def _stated(self, file: str, text: str) -> list[str]:
        """The domains by which a zone file hints at its own name."""
        named = _DOMAIN_IN_FILE_NAME.fullmatch(basename(file).lower())
        found = [*("".join(each) for each in _ZONE_NAME.findall(text)), named[1] if named else ""]
        return [each for each in found if re.fullmatch(r".+\.(?!zone$|db$|hosts$|arpa$|txt$|rev$|fwd$)[a-z]+", each)]

    def is_nameless_zone(self, candidate: Candidate, chosen: list[Candidate]) -> bool:
        """A zone that spells out no cluster's domain: one with short names only, or PTR records in the base domain."""
        identity, file, text = self.identity, candidate.file, active_text(candidate.texts.values())
        if identity.other_cluster(text) or not all(is_under(identity.domain, e) for e in self._stated(file, text)):
            return False
        if pointers := re.findall(r"\sptr\s+([\w-]+)", text):
            return any(map(role_in_name, pointers)) and any(dirname(each.file) == dirname(file) for each in chosen)
        addresses = re.findall(r"\sa\s+([\d.]+)", text)
        is_known = not identity.own.isdisjoint(addresses) or any(map(identity.is_near, addresses))
        is_possible = is_known or (self._presumed(candidate) and not identity.node_addresses)
        has_api = any(re.search(r"(?m)^api(?:-int)?[.\s]", text) for each in chosen for text in each.files.values())
        return bool(is_possible and re.search(r"(?m)^api-int\s", text) and not has_api)

    def _by_machines(self, candidate: Candidate) -> str | None:
        """None if its machines do not decide it."""
        identity, text = self.identity, active_text(candidate.files.values())
        if identity.is_named_in(text) or any(map(identity.owns, candidate.machines)):
            return ""
        if other := identity.other_cluster(text, candidate.machines):
            return _of(other)
        return "its machines are another cluster's" if any(map(identity.disowns, candidate.machines)) else None

    def _by_network(self, candidate: Candidate, machines: list[Machine]) -> str:
        """Two clusters can share a network, so this counts only while no node is known."""
        identity, addresses = self.identity, [each.address for each in machines if each.address]
        if not machines or (identity.node_addresses and addresses):
            return NO_SIGN
        near = set(map(identity.is_near, addresses))
        if True in near and not identity.other_domains:
            return ""
        return "" if self._presumed(candidate) and False not in near else NO_SIGN

    def load_balancer(self, candidate: Candidate) -> str:
        frontends = candidate.load_balancer.frontends if candidate.load_balancer else []
        binds = {canonical_ip(bind.address) for each in frontends for bind in each.binds}
        if any(each.address in self.backends for each in candidate.machines) and not self._by_machines(candidate):
            return ""
        if not any(map(candidate.serves, (_API_PORT, _CONFIG_PORT))):
            # A web server has ports 80 and 443 too, and may be named after the cluster.
            nodes = (each for each in candidate.machines if each.role or each.address)
            text = active_text(candidate.files.values())  # a syntax error can hide the frontends
            is_meant = str(_CONFIG_PORT) in text and self.identity.is_mentioned_in(text)
            return "" if is_meant or any(map(self.identity.owns, nodes)) else NO_SIGN
        if (reason := self._by_machines(candidate)) is not None:
            return reason
        if not self.identity.endpoints.isdisjoint(binds):
            return ""
        return self._by_network(candidate, candidate.machines) if candidate.serves(_CONFIG_PORT) else NO_SIGN

    def receives_the_nodes(self, candidate: Candidate) -> bool:
        """Whatever is in its pools."""
        return self.is_api_host and candidate.is_installed and candidate.serves(_API_PORT)

    def dhcp_server(self, candidate: Candidate) -> str:
        dhcp = candidate.dhcp
        if not dhcp or not (dhcp.reservations or dhcp.subnets or dhcp.lease_ranges or dhcp.boot_files):
            return NO_SIGN
        if (reason := self._by_machines(candidate)) is not None:
            return reason
        if nodes := [each for each in candidate.machines if each.role]:
            return self._by_network(candidate, nodes)
        subnets = [*dhcp.subnets, *(each.subnet or f"{each.first}/24" for each in dhcp.lease_ranges)]
        serves_nodes = any(overlaps(subnet, each) for subnet in subnets for each in self.identity.node_addresses)
        return "" if serves_nodes and dhcp.boot_files else NO_SIGN

    def is_our_entry(self, entry: BootEntry) -> bool:
        is_named = self.identity.is_named_in(" ".join(entry.arguments).lower())
        return self.identity.owns(booted(entry)) or (is_named and not self._why_others(entry))

    def _why_others(self, entry: BootEntry) -> str:
        identity, found, url = self.identity, booted(entry), kernel_args.ignition_url(entry).lower()
        if other := identity.other_cluster(url_host(url), [found]) or next(self._clusters_at(url), ""):
            return _of(other)
        return "its machines are another cluster's" * identity.disowns(found)

    def _clusters_at(self, url: str) -> Iterator[str]:
        """Other clusters whose Ignition files the URL seems to serve."""
        folders = url.partition("://")[2].split("/")[1:-1]
        domains = (self.identity.domain, *sorted(self.identity.other_domains))
        named = [domain for domain in domains if {domain, domain.partition(".")[0]}.intersection(folders)]
        served = _domains_at(url, self.ignition_domains)
        if self.identity.domain not in (*named, *served):
            yield from filter(None, (*named, *served))

    def add_served(self, domains: dict[str, str], entries: list[BootEntry]) -> None:
        """Another cluster's Ignition files may be stale copies that an entry of ours loads, and that must show.

        So they mark an entry as foreign only if both clusters have entries, and the other has several.
        """
        urls = set(map(kernel_args.ignition_url, entries))
        loaded, ours = Counter(domain for url in urls for domain in _domains_at(url, domains)), self.identity.domain
        known = {ours, *(domain for domain, count in loaded.items() if count > 1 and loaded[ours])}
        self.ignition_domains |= {path: domain for path, domain in domains.items() if domain in known}

    def why_not_entry(self, entry: BootEntry) -> str:
        """Empty unless the entry is certainly another cluster's."""
        return "" if self.is_our_entry(entry) else self._why_others(entry)

    def _is_in_foreign_folder(self, candidate: Candidate, url: str) -> bool:
        """An installed menu that lies with its Ignition files, in a folder that nothing links to this cluster."""
        folder, domain = dirname(candidate.file), self.identity.domain
        is_linked = domain.partition(".")[0] in basename(folder).lower() or self.ignition_domains.get(folder) == domain
        return candidate.is_installed and basename(dirname(url)) == basename(folder) and not is_linked

    def boot_entries(self, candidate: Candidate, *, is_served_here: bool) -> str:
        """`is_served_here`: the cluster's DHCP server is on this host."""
        identity = self.identity
        if any(map(self.is_our_entry, candidate.entries)):
            return ""
        undecided = [entry for entry in candidate.entries if not self._why_others(entry)]
        if candidate.is_faulty_script:  # the fault can hide its entries, or their arguments
            text = active_text(candidate.files.values())
            if (undecided and identity.is_named_in(text)) or (not candidate.entries and identity.is_mentioned_in(text)):
                return ""
        elif candidate.kind == SCRIPT and not candidate.entries:
            return HAS_NO_ENTRY
        for entry in undecided:
            (_, address, mac, _), url = booted(entry), kernel_args.ignition_url(entry)
            if dirname(url) in self.ignition_urls:
                return ""
            if self._is_in_foreign_folder(candidate, url):
                continue
            server = canonical_ip(url_host(url))
            near = identity.is_near(address or server) if is_address(address or server) else None
            if (address and identity.node_addresses) or (self.ignition_urls and (mac or identity.other_domains)):
                continue
            is_offered = candidate.is_installed and is_served_here and not (address or mac)
            if near or is_offered or (near is None and self._presumed(candidate)):
                return ""
        return NO_SIGN if undecided or not candidate.entries else self._why_others(candidate.entries[0])
