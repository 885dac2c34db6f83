"""Reading the files of BIND and dnsmasq."""

from __future__ import annotations

import re
from dataclasses import replace

from ...evidence.site_files import SiteFiles
from ...evidence.site_options import SiteOptions
from ...knowledge.site4 import API, API_INT
from ...model.openshift4 import install_config
from ...model.openshift4.dns.views import split_zones, zones_of_nodes
from ...model.openshift4.site import Site4
from ...readers.dns import zone_origin
from ...readers.dns.dnsmasq import Dnsmasq, looks_like_dnsmasq, read_dnsmasq, reads_etc_hosts
from ...readers.dns.named_conf import NamedConf, looks_like_named_conf, read_named_conf
from ...readers.dns.records import DnsData, is_under
from ...readers.dns.zone_file import ZoneText, build_zone, looks_like_zone, read_zone_text
from ...readers.file_kinds import unsupported_kind, why_unrelated_to_dns
from ...readers.host.hosts_file import read_hosts_file
from ...readers.includes import Include
from ...readers.source import Line, Problem
from .file_reader import FileReader

_EXPECTED = "a BIND zone, named.conf, or a file of dnsmasq"


class DnsFiles:
    def __init__(self, reader: FileReader, files: SiteFiles, options: SiteOptions) -> None:
        self._reader, self.files = reader, files
        typed = [install_config.cluster_domain(each) for each in files.directory.configs]
        self._domain = next(filter(None, typed), options.cluster_domain)
        self._used: set[str] = set()
        self._views: dict[tuple[str, str], str] = {}  # by a zone's name and file

    def read(self, files: dict[str, str]) -> None:
        """A file that a configuration refers to is always read, even if it looks unrelated."""
        reader = self._reader
        related = reader.related(files, lambda file, text: why_unrelated_to_dns(file, text, files, self._domain))
        left = {file: text for file, text in related.items() if not unsupported_kind(text)}
        confs = self._read_named({file: text for file, text in left.items() if looks_like_named_conf(text)}, files)
        declared = [zone for conf in confs for zone in self._declared_zones(conf, files)]
        left = {file: text for file, text in left.items() if file not in self._used}
        zones = {file: text for file, text in left.items() if looks_like_zone(text) and not looks_like_dnsmasq(text)}
        left = {file: text for file, text in left.items() if file not in zones}
        if masq := {file: text for file, text in left.items() if looks_like_dnsmasq(text) or read_hosts_file(text)}:
            dnsmasq = self.read_dnsmasq(masq, files)
            self.files.dns.append(dnsmasq.records)
            if self._lacks_hosts_file(masq, dnsmasq.records):
                reason = "dnsmasq also answers from /etc/hosts, and no copy of that file was given or found"
                fix = "Put a copy named hosts beside it, or provide it (shiftready_dns_files)."
                dnsmasq.records.problems.append(Problem(dnsmasq.records.file, 0, reason, fix, fatal=False))
            if any(map(looks_like_dnsmasq, masq.values())):
                self.files.name_servers.append(dnsmasq.access)
        undeclared = {file: self._read_zone(file, text, files) for file, text in zones.items()}
        lacking = {zone.title for conf in confs for zone, _ in conf.zone_files} - {origin for origin, _ in declared}
        all_found = declared and not lacking and not any(view.unread for conf in confs for view in conf.access.views)

        def why_not_loaded(file: str, _text: str) -> str:
            packaged = "it comes with BIND's package" * zone_origin.is_packaged(undeclared[file])
            return "named.conf does not load it" if all_found else packaged

        loaded = [file for file in reader.related(zones, why_not_loaded) if file not in self._used]
        self._build_zones([*declared, *(("", undeclared[file]) for file in loaded)])
        for file in (file for file in files if file not in self._used and file not in zones):
            reader.wrong_kind(file, files[file], _EXPECTED, self.files.dns_problems)

    def _lacks_hosts_file(self, files: dict[str, str], data: DnsData) -> bool:
        """A copy that expands the names in /etc/hosts, and has no record of the API itself."""
        expands = any(re.search(r"(?m)^[^\S\n]*expand-hosts", text) for text in files.values())
        is_whole = self._reader.is_installed(data.file) or not all(map(looks_like_dnsmasq, files.values()))
        has_api = any(each.name.partition(".")[0] in (API, API_INT) for each in data.records)
        return expands and reads_etc_hosts(files.values()) and not (is_whole or has_api)

    def _read_zone(self, file: str, text: str, files: dict[str, str]) -> ZoneText:
        return read_zone_text(text, file, self._includer(file, files, "DNS zone"))

    def _use(self, kind: str, *files: str) -> None:
        self._used.update(files)
        self._reader.inputs.used(kind, *files)

    def _includer(self, main: str, files: dict[str, str], kind: str) -> Include:
        include = self._reader.includer(main, files, self.files.dns_problems)

        def include_and_record(pattern: str) -> dict[str, str]:
            self._use(kind, *(found := include(pattern)))
            return found

        return include_and_record

    def _read_named(self, parts: dict[str, str], files: dict[str, str]) -> list[NamedConf]:
        """Each file with `options` is one server. If there is only one, files that nothing includes belong to it."""

        def read(*names: str) -> NamedConf:
            include = self._includer(names[0], files, "BIND configuration")
            return read_named_conf({name: parts[name] for name in names}, include)

        self._use("BIND configuration", *parts)
        confs = {file: read(file) for file in parts}
        includes = {file: conf.files for file, conf in confs.items()}
        included = {name for file, names in includes.items() for name in names if file not in includes.get(name, ())}
        roots = sorted((f for f in confs if f not in included), key=lambda f: not confs[f].access.options.title)
        is_one = len(roots) > 1 and not confs[roots[1]].access.options.title
        found = [read(*roots)] if is_one else [confs[file] for file in roots]
        self.files.dns_problems += (problem for conf in found for problem in conf.problems)
        self.files.name_servers += (conf.access for conf in found)
        return found

    def _declared_zones(self, conf: NamedConf, files: dict[str, str]) -> list[tuple[str, ZoneText]]:
        """If views have different files for a zone, the one with api-int is used until the nodes' view is known."""
        include = self._includer(conf.access.file, files, "DNS zone")
        versions: dict[str, list[ZoneText]] = {}
        views = {id(zone): view.title for view in conf.access.views for zone in view.zones}
        for clause, path in conf.zone_files:
            found = conf.zone_texts(path, include)
            is_needed = self._domain and is_under(self._domain, clause.title) and clause.title
            if not found and is_needed and self._reader.is_installed(conf.access.file):
                # Only a warning, since named may run in a chroot.
                reason = f"{path}, the file of the zone {clause.title}, was not found"
                fix = "Correct the file's name. named does not answer for a zone that it cannot load."
                self.files.dns_problems.append(Problem.at(clause.location, reason, fix, fatal=False))
            for file, text in found.items():
                zone = self._read_zone(file, text, files)
                versions.setdefault(clause.title, []).append(zone)
                if view := views.get(id(clause)):
                    self._views[clause.title, file] = view
                    built = build_zone(zone, clause.title, guessed=False, is_sure=True)
                    self.files.zones_of_views.append(replace(built, view=view))
        return [(origin, next(filter(_has_api_int, zones), zones[0])) for origin, zones in versions.items()]

    def read_dnsmasq(self, files: dict[str, str], given: dict[str, str]) -> Dnsmasq:
        main = max(files, key=lambda file: looks_like_dnsmasq(files[file]))
        include = self._includer(main, given, "included by dnsmasq")
        files = {main: files[main], **files}
        if self._reader.is_installed(main) and reads_etc_hosts(files.values()):
            files |= include("/etc/hosts")
        dnsmasq = read_dnsmasq(files, include, is_copy=not self._reader.is_installed(main))
        if all("dnsmasq.d/" in file for file, text in files.items() if looks_like_dnsmasq(text)):
            dnsmasq.access.options.unread.append(Line("the file that includes this one was not given", main))
        for file, text in files.items():
            self._use("dnsmasq configuration" if looks_like_dnsmasq(text) else "hosts file", file)
        if self._reader.is_installed(main):
            self.files.leased_by_name_server += dnsmasq.access.offered_to
        dhcp = dnsmasq.dhcp
        if any((dhcp.reservations, dhcp.ranges, dhcp.closed_ranges, dhcp.boot_files, dhcp.serves_tftp, dhcp.problems)):
            self.files.dhcp.append(dhcp)
        return dnsmasq

    def _build_zones(self, zones: list[tuple[str, ZoneText]]) -> None:
        """Each zone comes with its name from named.conf, if any."""
        texts = [zone for _, zone in zones]
        for declared, zone in sorted(zones, key=lambda each: zone_origin.is_reverse(each[1])):
            if stated := declared or zone_origin.stated_origin(zone):
                origin = zone_origin.Origin(stated, is_sure=True)
            elif zone_origin.is_reverse(zone):
                origin = zone_origin.guess_reverse_origin(zone, self.files.dns)
            else:
                origin = zone_origin.guess_forward_origin(zone, texts, self._domain)
            if not origin.name:
                self._reader.inputs.unused(zone.file, "the zone's name is not known")
                fix = "Provide named.conf too (shiftready_dns_files), or add an $ORIGIN line."
                self.files.dns_problems.append(Problem(zone.file, 0, "the zone's name is not known", fix, fatal=False))
            elif original := self._original_of(zone, origin.name):
                self._reader.inputs.unused(zone.file, f"it is a copy of {original}")
            else:
                self._use("DNS zone", zone.file)
                built = build_zone(zone, origin.name, guessed=not stated, is_sure=origin.is_sure)
                self.files.dns.append(replace(built, view=self._views.get((origin.name, zone.file), "")))

    def _original_of(self, zone: ZoneText, origin: str) -> str:
        """Another file for the same zone, whose name is a prefix of this file's name."""
        if zone.file in self._used or zone.file not in self._reader.from_folders:
            return ""
        is_whole = any(entry.type == "SOA" for entry in zone.entries)
        same = (each.file for each in self.files.dns if each.zones == [origin] and is_whole)
        return next((file for file in same if zone.file.startswith(file)), "")


def select_views(site: Site4, files: SiteFiles) -> None:
    """Keep the zones of the nodes' view, which depends on all files and on the name server's interfaces."""
    files.dns, files.zones_of_views = zones_of_nodes(site), []
    for server in files.name_servers:
        server.zones_in_other_view = split_zones(site, server)


def _has_api_int(zone: ZoneText) -> bool:
    return any(entry.owner.partition(".")[0] == API_INT for entry in zone.entries)
