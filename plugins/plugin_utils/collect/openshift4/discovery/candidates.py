"""The configurations that a search has found, each with the files that it includes and the machines that it names."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from posixpath import basename, dirname, join

from ....knowledge.places import APACHE, BIND, DHCPD, DNSMASQ, HAPROXY, NGINX, SERVERS
from ....model.openshift4.boot import kernel_args
from ....model.openshift4.load_balancer.pools import binds_on
from ....model.openshift4.ownership import Machine, balanced, reserved
from ....readers.boot.apache_files import ApacheFiles
from ....readers.boot.dhcp import Dhcp
from ....readers.boot.dhcpd import looks_like_dhcpd, read_dhcpd
from ....readers.boot.menu import BootEntry, read_boot_menu
from ....readers.boot.nginx_files import NginxFiles
from ....readers.boot.script import looks_like_boot_script, read_boot_script
from ....readers.dns.dnsmasq import looks_like_dnsmasq, read_dnsmasq, reads_etc_hosts
from ....readers.dns.named_conf import looks_like_named_conf, read_named_conf
from ....readers.dns.records import Record
from ....readers.dns.zone_file import looks_like_zone
from ....readers.file_kinds import unsupported_kind
from ....readers.host.hosts_file import read_hosts_file
from ....readers.load_balancer.config import LoadBalancer
from ....readers.load_balancer.haproxy import is_surely_haproxy, read_haproxy
from ....readers.load_balancer.nginx import read_nginx
from ....readers.source import Problem
from ..boot_files import looks_like_dhcp6
from ..file_reader import FileReader
from ..load_balancer_files import looks_like_nginx

ZONE, MENU, SCRIPT, UNSUPPORTED, DHCP6 = "zone", "menu", "script", "unsupported", "DHCPv6"
_HEAD = 20_000  # characters of a zone that show its kind
_KINDS: dict[str, Callable[[str], object]] = {
    SCRIPT: looks_like_boot_script,
    UNSUPPORTED: unsupported_kind,
    MENU: re.compile(r"(?mi)^[^\w\n#]*(?:append|kernel|linux\w*|imgargs|set)\s.*(?:coreos|ignition)\.").search,
    DHCPD: looks_like_dhcpd,
    DHCP6: looks_like_dhcp6,
    BIND: looks_like_named_conf,
    NGINX: looks_like_nginx,
    HAPROXY: is_surely_haproxy,
    APACHE: re.compile(r"(?mi)^[^\w\n#]*(?:DocumentRoot|ServerRoot)\s").search,
    DNSMASQ: looks_like_dnsmasq,
    ZONE: looks_like_zone,
}


def kind_of(text: str) -> str:
    return next((kind for kind, is_it in _KINDS.items() if is_it(text)), "")


@dataclass(eq=False)
class Candidate:
    kind: str
    texts: dict[str, str]  # of the main file, and of the parts that are loaded with it
    is_installed: bool = False  # in a server's usual place, and not a copy in the site's folder
    included: dict[str, str] = field(default_factory=dict)
    unreadable: list[Problem] = field(default_factory=list)  # among the files that it includes
    machines: list[Machine] = field(default_factory=list)
    load_balancer: LoadBalancer | None = None
    web_server: NginxFiles | ApacheFiles | None = None
    dhcp: Dhcp | None = None
    zones: dict[str, list[str]] = field(default_factory=dict)  # the files of each primary zone
    records: list[Record] = field(default_factory=list)  # of dnsmasq
    entries: list[BootEntry] = field(default_factory=list)
    is_faulty_script: bool = False

    @property
    def file(self) -> str:
        return next(iter(self.texts))

    @property
    def files(self) -> dict[str, str]:
        return self.texts | self.included

    @property
    def has_options(self) -> bool:
        """Of BIND: it is a whole configuration."""
        return self.kind == BIND and any(re.search(r"(?m)^\W*options\s*\{", each) for each in self.files.values())

    @property
    def is_name_server(self) -> bool:
        return self.kind in (BIND, ZONE) or any(not each.on_lease for each in self.records)

    @cached_property
    def is_reverse_zone(self) -> bool:
        return self.kind == ZONE and bool(re.search(r"(?mi)^\d\S*[ \t].*PTR[ \t]", self.texts[self.file][:_HEAD]))

    def serves(self, port: int) -> bool:
        return bool(self.load_balancer and any(binds_on(each, port) for each in self.load_balancer.frontends))


def candidates_in(reader: FileReader, texts: dict[str, str]) -> list[Candidate]:
    """For the files of a folder. A file that another one loads is part of that one."""
    kinds = {file: kind_of(text) for file, text in texts.items()}
    found = []
    for file, kind in kinds.items():
        folders = [join(dirname(file), part) for part in SERVERS[kind].parts] if kind in SERVERS else []
        parts = {each: texts[each] for each in texts if dirname(each) in folders and kinds[each] == kind}
        found += [examined(reader, Candidate(kind, {file: texts[file], **parts}), texts)] if kind else []
    loaded_by = {(file, each.file) for each in found for file in each.files if file != each.file}
    parts_of_others = {file for file, main in loaded_by if (main, file) not in loaded_by}
    return [each for each in found if each.file not in parts_of_others]


def examined(reader: FileReader, candidate: Candidate, beside: dict[str, str]) -> Candidate:
    """Reads it as far as needed to see whose it is. Zones can be large, so they are not parsed."""
    file, texts, kind = candidate.file, candidate.texts, candidate.kind
    find = reader.includer(file, _nearest(file, beside) if kind in (BIND, DHCPD) else {}, candidate.unreadable)

    def include(pattern: str) -> dict[str, str]:
        candidate.included |= (found := find(pattern))
        return found

    if kind in (HAPROXY, NGINX):
        candidate.load_balancer = (read_nginx if kind == NGINX else read_haproxy)(texts, include)
        candidate.machines = balanced(candidate.load_balancer)
        candidate.web_server = NginxFiles(texts, include) if kind == NGINX else None
    elif kind == APACHE:
        candidate.web_server = ApacheFiles(texts, include, dirname(reader.path(file)))
    elif kind == BIND:
        conf = read_named_conf(texts, include)
        for zone, path in conf.zone_files:
            candidate.zones.setdefault(zone.title, []).extend(conf.zone_texts(path, include))
    elif kind == DNSMASQ:
        hosts = {}
        if reads_etc_hosts(texts.values()):
            hosts = include("/etc/hosts") if candidate.is_installed else _copy_of_hosts(reader, file)
            texts |= {} if candidate.is_installed else hosts
        dnsmasq = read_dnsmasq(texts | hosts, include, is_copy=not candidate.is_installed)
        candidate.dhcp, candidate.records = dnsmasq.dhcp, dnsmasq.records.records
        candidate.included = {  # conf-dir may leave some out
            each: text
            for each, text in candidate.included.items()
            if each in dnsmasq.read_once or not looks_like_dnsmasq(text)
        }
    elif kind == DHCPD:
        candidate.dhcp = read_dhcpd(texts[file], file, include)
    elif kind in (MENU, SCRIPT):
        text = texts[file]
        entries, problems = read_boot_menu(text, file) if kind == MENU else read_boot_script(text, file, include)
        candidate.is_faulty_script = kind == SCRIPT and bool(problems)
        candidate.entries = list(filter(kernel_args.is_coreos, entries))
    if candidate.dhcp:
        candidate.machines = reserved(candidate.dhcp)
    return candidate


def _copy_of_hosts(reader: FileReader, beside: str) -> dict[str, str]:
    """An inventory often has that name too."""
    found = reader.includer(re.sub(r"dnsmasq\.d/(?=[^/]*$)", "", beside), {}, [])("hosts")
    return {file: text for file, text in found.items() if read_hosts_file(text) and not re.search(r"(?m)^\[", text)}


def shared_start(one: list[str], other: list[str]) -> int:
    """In how many parts two paths begin alike."""
    return [*(first == second for first, second in zip(one, other)), False].index(False)


def _nearest(main: str, texts: dict[str, str]) -> dict[str, str]:
    """Of files with the same name, the one that is closest to `main`."""

    def closeness(file: str) -> tuple[int, int]:
        return shared_start(dirname(file).split("/"), dirname(main).split("/")), -file.count("/")

    return {file: texts[file] for file in {basename(each): each for each in sorted(texts, key=closeness)}.values()}
