"""Reading the files of BIND and dnsmasq."""

from __future__ import annotations

import re

from ...model.openshift4 import config
from ...model.openshift4.contents import Contents
from ...model.openshift4.given import Given
from ...readers import zone_origin
from ...readers.dns_data import DnsData
from ...readers.dnsmasq import looks_like_dnsmasq, read_dnsmasq
from ...readers.hosts_file import read_hosts_file
from ...readers.source import Problem
from ...readers.zone_file import ZoneText, build_zone, looks_like_zone, read_zone_text
from .texts import Texts


class DnsFiles:
    def __init__(self, texts: Texts, contents: Contents, given: Given) -> None:
        self._texts, self.contents, self._given = texts, contents, given

    def read(self, files: dict[str, str]) -> None:
        origins: dict[str, str] = {}
        zone_files: dict[str, str] = {}
        masq_files = {}
        for file, text in files.items():
            if zone_origin.looks_like_named_conf(text):
                self._texts.note_kind([file], "BIND configuration")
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
                self._texts.note_foreign(
                    file, text, "a BIND zone, named.conf, or a file of dnsmasq", self.contents.dns_problems
                )
        if masq_files:
            self.contents.dns.append(self.read_dnsmasq(masq_files))
        zones = [
            read_zone_text(text, file, self._texts.includer(file, files, self.contents.dns_problems))
            for file, text in zone_files.items()
        ]
        included = {entry.place.file for zone in zones for entry in zone.entries if entry.place.file != zone.file}
        self._build_zones([zone for zone in zones if zone.file not in included], origins)

    def read_dnsmasq(self, files: dict[str, str]) -> DnsData:
        main = max(files, key=lambda file: looks_like_dnsmasq(files[file]))
        include = self._texts.includer(main, files, self.contents.dns_problems)
        files = {main: files[main], **files}
        if self._texts.is_installed(main) and not any(re.search(r"(?m)^[^\S\n]*no-hosts", t) for t in files.values()):
            files |= include("/etc/hosts")
        for file, text in files.items():
            self._texts.note_kind([file], "dnsmasq configuration" if looks_like_dnsmasq(text) else "hosts file")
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
                self._texts.note_kind([zone.file], "DNS zone")
                self.contents.dns.append(build_zone(zone, origin, guessed=not stated))
            else:
                self._texts.note_unused([zone.file], "the zone's name is not known")
                fix = "Give named.conf in shiftready_dns_files too, or add an $ORIGIN line."
                self.contents.dns_problems.append(
                    Problem(zone.file, 0, "the zone's name is not known", fix, fatal=False)
                )
