"""Choosing the cluster's files among those that a search has found."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from posixpath import dirname

from ....evidence.site_files import SiteFiles
from ....knowledge.places import BIND, DHCPD, DNSMASQ, HAPROXY, NGINX
from ....knowledge.site4 import API, API_INT, APPS, DEFAULT_NETWORKS
from ....model.finding import MissingEvidence
from ....model.openshift4 import agent_hosts, ownership
from ....model.openshift4.boot import kernel_args
from ....model.openshift4.inputs import SiteInputs
from ....model.openshift4.ownership import Identity, active_text
from ....model.openshift4.site import Site4
from .belonging import Belonging
from .candidates import MENU, SCRIPT, ZONE, Candidate
from .search import KINDS, Search
from .versions import Versions

_API_INT = re.compile(r"(?<![\w.-])api-int\.((?:[\w-]+\.)+[a-z][\w-]*)")


def _only_domain(candidates: list[Candidate]) -> str:
    """For a folder without an install directory."""
    texts = (active_text(each.files.values()) for each in candidates if each.kind in KINDS["dns_files"])
    domains = {found for text in texts for found in _API_INT.findall(text)}
    return domains.pop() if len(domains) == 1 else ""


class Selection:
    def __init__(self, search: Search, site: SiteInputs) -> None:
        """The site has its install directory, and the DNS files that the user named."""
        self._search = search
        self.chosen: dict[str, list[Candidate]] = {option: [] for option in KINDS}
        self.reasons: dict[Candidate, str] = {}  # why each would not be chosen
        search.add_site_folder(site.known_domain)
        self.versions = Versions(tuple(search.earlier_attempts))
        # The samples have the default network, and admins leave it in place.
        networks = [each for each in site.machine_networks if each != DEFAULT_NETWORKS["machineNetwork"]]
        identity = Identity(site.known_domain or _only_domain(search.candidates), networks)
        identity.own = {key for node in site.options.nodes for key in ownership.machine(node.name, node.address).keys}
        identity.endpoints = {*site.options.lb_addresses, *site.vips}
        identity.other_domains = {each.domain for each in search.folders if not each.is_template}
        identity.other_domains -= {"", identity.domain}
        others = (identity.other_cluster(active_text(each.files.values()), each.machines) for each in search.candidates)
        self.belonging = Belonging(identity, is_alone=not identity.other_domains and not any(others))
        hosts = (each for node in agent_hosts.first_nodes(site) for each in (node.address, *node.other_addresses))
        self.belonging.backends = {*agent_hosts.hosted_vips(site), *filter(None, hosts)}
        # Without a domain, nothing could show whose a file is.
        self.options = search.wanted if identity.domain else []
        if identity.domain:
            search.add_servers()
        else:
            wanted = (each for each in search.candidates if any(each.kind in KINDS[name] for name in search.wanted))
            self.reasons = dict.fromkeys(wanted, "the cluster's domain is not known")
        if "dns_files" in self.options:
            self.chosen["dns_files"] = self._name_servers()

    def _choose(self, why_not: Callable[[Candidate], str], *kinds: str) -> list[Candidate]:
        """What is installed counts before a copy, and a running server before one that is only installed."""
        reasons = {each: why_not(each) for each in self._search.candidates if each.kind in kinds}
        ours = [each for each, reason in reasons.items() if not reason]
        installed = [each for each in ours if each.is_installed]
        chosen = [each for each in installed if each.file in self._search.installed.in_use] or installed or ours
        outdated = {} if installed else self.versions.outdated(chosen)
        for each, reason in reasons.items():
            self.reasons[each] = reason or f"{outdated.get(each, chosen[0]).file} is checked instead"
        return [each for each in chosen if each not in outdated]

    def _name_servers(self) -> list[Candidate]:
        chosen = self._choose(self.belonging.name_server, *KINDS["dns_files"])
        if any(each.is_installed for each in chosen):
            for each in (each for each in self.reasons if each.kind == ZONE):
                if self.belonging.is_nameless_zone(each, []):
                    self.reasons[each] = f"{chosen[0].file} is checked instead"
            return chosen
        copies = (each for each in self.reasons if not each.is_installed and each not in chosen)
        left = [each for each in copies if self.belonging.name_server(each)]
        for zone in sorted(
            (each for each in left if each.kind == ZONE), key=lambda e: "PTR" in e.texts[e.file].upper()
        ):
            chosen += [zone] if self.belonging.is_nameless_zone(zone, chosen) else []
        # A copy of named.conf may lack the part that declares the zones.
        if not any(each.has_options for each in chosen):
            of_bind = [dirname(each.file) for each in chosen if each.kind != DNSMASQ]
            beside = (each for each in left if dirname(each.file) in (*of_bind, *map(dirname, of_bind)))
            chosen += [each for each in beside if each.kind == BIND and each.has_options and not each.zones][:1]
        return chosen

    def learn_files(self, files: SiteFiles) -> None:
        """From the DNS files, and from the files that the user named."""
        identity = self.belonging.identity
        identity.learn_records(record for source in files.dns for record in source.records)
        for machines in (*map(ownership.reserved, files.dhcp), *map(ownership.balanced, files.load_balancers)):
            identity.learn(machines)
        identity.learn([ownership.booted(each) for each in files.boot_entries if kernel_args.is_coreos(each)])

    def learn_network(self, site: Site4) -> None:
        """From the answers of the DNS servers."""
        identity = self.belonging.identity
        with suppress(MissingEvidence):
            identity.endpoints.update(site.dns.endpoint_addresses(API, API_INT, APPS))
            identity.own.update(
                each for node in site.options.nodes if node.name for each in site.dns.resolve(node.name)
            )
            self.belonging.is_api_host = any(map(site.helper_has, site.dns.endpoint_addresses(API, API_INT)))

    def choose_others(self) -> bool:
        """The files besides those of DNS. Returns whether the choice has changed."""
        before = dict(self.chosen)
        for _ in range(2):  # a file may belong by what a later one shows
            dhcp = self._choose(self.belonging.dhcp_server, DHCPD, DNSMASQ) if "boot_files" in self.options else []
            if "lb_config" in self.options:
                self.chosen["lb_config"] = self._load_balancers()
            for each in (*dhcp, *self.chosen["lb_config"]):
                self.belonging.identity.learn(each.machines)
            if "boot_files" in self.options:
                self.chosen["boot_files"] = [*dhcp, *self._boot_entries(dhcp)]
        return self.chosen != before

    def _load_balancers(self) -> list[Candidate]:
        belonging = self.belonging
        chosen = self._choose(belonging.load_balancer, HAPROXY, NGINX)
        if any(each.is_installed for each in chosen):
            return chosen
        return self._choose(
            lambda e: "" if belonging.receives_the_nodes(e) else belonging.load_balancer(e), HAPROXY, NGINX
        )

    def _boot_entries(self, dhcp: list[Candidate]) -> list[Candidate]:
        belonging, search = self.belonging, self._search
        own_servers = [each.dhcp for each in dhcp if each.dhcp and each.is_installed]
        search.add_served_menus([each.tftp_root for each in own_servers])
        belonging.ignition_domains = {each.path: each.domain for each in search.folders}
        entries = [entry for each in search.candidates for entry in each.entries]
        belonging.add_served({each.path: each.domain for each in search.served_folders}, entries)
        ours = list(filter(belonging.is_our_entry, entries))
        belonging.identity.learn(list(map(ownership.booted, ours)))
        belonging.ignition_urls = {dirname(kernel_args.ignition_url(entry)) for entry in ours} - {""}
        why_not = partial(belonging.boot_entries, is_served_here=bool(own_servers))
        return [*self._choose(why_not, MENU), *self._choose(why_not, SCRIPT)]

    def texts(self, option: str) -> dict[str, str]:
        """Of the files to read as if the option had named a folder with them."""
        texts: dict[str, str] = {}
        for each in self.chosen[option]:
            if each.kind in (BIND, DHCPD) and not each.is_installed:  # a copy may find its parts only by their names
                texts |= each.files
            else:
                texts |= {file: text for file, text in each.texts.items() if file not in each.included}
        return texts
