"""Reading a site's files. Each is known by its content, not by its name."""

from __future__ import annotations

import re

from ...model.openshift4 import config
from ...model.openshift4.contents import Contents
from ...model.openshift4.given import Given
from ...readers import zone_origin
from ...readers.boot_menu import BootEntry, read_boot_menu
from ...readers.dhcpd import looks_like_dhcpd, read_dhcpd
from ...readers.dns_data import DnsData
from ...readers.dnsmasq import looks_like_dnsmasq, read_dnsmasq
from ...readers.haproxy import looks_like_haproxy, read_haproxy
from ...readers.hosts_file import read_hosts_file
from ...readers.nginx import read_nginx
from ...readers.source import Problem
from ...readers.text import without_secrets
from ...readers.zone_file import ZoneText, build_zone, looks_like_zone, read_zone_text
from ..secrets import Secrets
from ..vantage import Vantage
from .directory import read_directory
from .texts import Texts

_STARTS_A_BALANCER = re.compile(r"(?m)^[^\w\n]*(?:global[^\S\n]*$|events\s*\{)")
_LOOKS_LIKE_NGINX = re.compile(r"(?m)^[^\w\n]*(?:stream|http|events|server|upstream\s+\S+)\s*\{")
_LEFTOVERS = (".bak", ".orig", ".old", ".rpmnew", ".rpmsave", ".jnl", "~")


class ContentsReader:
    def __init__(self, vantage: Vantage, given: Given) -> None:
        self._vantage, self._given, self._texts = vantage, given, Texts(vantage, for_servers=True)
        self.contents = Contents()
        self.secrets = Secrets()

    def read(self) -> Contents:
        given, contents = self._given, self.contents
        if given.install_dir:
            may_be_absent = bool(given.cluster_domain) or given.may_lack_config
            contents.directory = read_directory(
                self._vantage, given.install_dir, self.secrets, may_be_absent=may_be_absent
            )
        self._read_balancers(self._files(given.lb_config, contents.balancer_problems))
        dns_files = self._files(given.dns_files, contents.dns_problems)
        boot_files = self._files(given.boot_files, contents.boot_problems)
        self._read_dns(dns_files)
        self._read_boot({file: text for file, text in boot_files.items() if file not in dns_files})
        return contents

    def _files(self, typed: list[str], problems: list[Problem]) -> dict[str, str]:
        files = self._texts.given(typed, problems)
        problems += self._texts.colour_problems(file for file in files if file not in self._texts.from_folders)
        return {f: text for f, text in files.items() if not (f in self._texts.from_folders and f.endswith(_LEFTOVERS))}

    def _foreign(self, file: str, text: str, expected: str, problems: list[Problem]) -> None:
        if file not in self._texts.from_folders:
            reason = f"this is not {expected}" if text.strip() else "the file is empty"
            problems.append(Problem(file, 0, reason, "Give the file that the server really reads."))

    def _read_balancers(self, files: dict[str, str]) -> None:
        groups: list[tuple[bool, dict[str, str]]] = []
        for file in sorted(files, key=lambda file: not _STARTS_A_BALANCER.search(files[file])):
            text = files[file]
            is_nginx = bool(_LOOKS_LIKE_NGINX.search(text))
            if not is_nginx and not looks_like_haproxy(text):
                self._foreign(file, text, "a configuration of HAProxy or nginx", self.contents.balancer_problems)
            elif groups and groups[-1][0] == is_nginx and not _STARTS_A_BALANCER.search(text):
                groups[-1][1][file] = text
            else:
                groups.append((is_nginx, {file: text}))
        for is_nginx, group in groups:
            include = self._texts.includer(next(iter(group)), group, self.contents.balancer_problems)
            self.contents.balancers.append(read_nginx(group, include) if is_nginx else read_haproxy(group))

    def _read_dns(self, files: dict[str, str]) -> None:
        origins: dict[str, str] = {}
        zone_files: dict[str, str] = {}
        masq_files = {}
        for file, text in files.items():
            if zone_origin.looks_like_named_conf(text):
                self.contents.dns_problems += zone_origin.named_conf_problems(text, file)
                include = self._texts.includer(file, files, self.contents.dns_problems)
                for name, origin in zone_origin.declared_zones(text).items():
                    found = include(name) or include(f"/var/named/{name}")
                    zone_files |= found
                    origins |= dict.fromkeys(found, origin)
            elif looks_like_zone(text) and not looks_like_dnsmasq(text):
                zone_files[file] = text
            elif looks_like_dnsmasq(text) or read_hosts_file(text):
                masq_files[file] = text
            else:
                self._foreign(file, text, "a BIND zone, named.conf, or a file of dnsmasq", self.contents.dns_problems)
        if masq_files:
            self.contents.dns.append(self._read_dnsmasq(masq_files))
        zones = [
            read_zone_text(text, file, self._texts.includer(file, files, self.contents.dns_problems))
            for file, text in zone_files.items()
        ]
        included = {entry.place.file for zone in zones for entry in zone.entries if entry.place.file != zone.file}
        self._build_zones([zone for zone in zones if zone.file not in included], origins)

    def _read_dnsmasq(self, files: dict[str, str]) -> DnsData:
        main = max(files, key=lambda file: looks_like_dnsmasq(files[file]))
        include = self._texts.includer(main, files, self.contents.dns_problems)
        files = {main: files[main], **files}
        if self._texts.is_installed(main) and not any(re.search(r"(?m)^[^\S\n]*no-hosts", t) for t in files.values()):
            files |= include("/etc/hosts")
        data, dhcp = read_dnsmasq(files, include)
        if dhcp.reservations or dhcp.ranges:
            self.contents.dhcp.append(dhcp)
        return data

    def _build_zones(self, zones: list[ZoneText], origins: dict[str, str]) -> None:
        typed = [config.cluster_domain(each) for each in self.contents.directory.configs]
        domain = next(filter(None, typed), self._given.cluster_domain)
        for zone in sorted(zones, key=zone_origin.is_reverse):
            stated = origins.get(zone.file) or zone_origin.stated_origin(zone)
            if zone_origin.is_reverse(zone):
                origin = stated or zone_origin.guess_reverse_origin(zone, self.contents.dns)
            else:
                origin = stated or zone_origin.guess_forward_origin(zone, zones, domain)
            if origin:
                self.contents.dns.append(build_zone(zone, origin, guessed=not stated))
            else:
                fix = "Give named.conf in shiftready_dns_files too, or add an $ORIGIN line."
                self.contents.dns_problems.append(
                    Problem(zone.file, 0, "the zone's name is not known", fix, fatal=False)
                )

    def _read_boot(self, files: dict[str, str]) -> None:
        contents = self.contents
        for file, text in files.items():
            if looks_like_dhcpd(text):
                contents.dhcp.append(read_dhcpd(text, file))
            elif looks_like_dnsmasq(text) and re.search(r"(?m)^[^\S\n]*dhcp-", text):
                contents.boot_problems += self._read_dnsmasq({file: text}).problems
            else:
                entries, problems = read_boot_menu(text, file)
                contents.boot_entries += map(self._without_secrets, entries)
                contents.boot_problems += problems
                is_menu = re.search(r"(?mi)^[^\w\n]*(?:#!ipxe|label\s|menuentry\s|default\s|configfile\s)", text)
                if not entries and not is_menu:
                    self._foreign(
                        file, text, "a PXELINUX, iPXE or GRUB menu, or a DHCP configuration", contents.boot_problems
                    )

    def _without_secrets(self, entry: BootEntry) -> BootEntry:
        def scrubbed(word: str) -> str:
            if "://" not in word:
                return word
            prefix = re.match(r"[\w.]+=|", word)
            start = prefix.end() if prefix else 0
            self.secrets.add_url(word[start:])
            return word[:start] + without_secrets(word[start:])

        entry.kernel = scrubbed(entry.kernel)
        entry.initrds, entry.arguments = list(map(scrubbed, entry.initrds)), list(map(scrubbed, entry.arguments))
        entry.loaded_names = [name.partition("?")[0] for name in entry.loaded_names]
        return entry
