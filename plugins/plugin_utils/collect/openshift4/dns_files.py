"""Reading the files of BIND and dnsmasq."""

from __future__ import annotations

import re
from dataclasses import replace
from posixpath import join

from ...evidence.site_files import SiteFiles
from ...evidence.site_options import SiteOptions
from ...knowledge.site4 import API_INT
from ...model.openshift4 import install_config
from ...model.openshift4.dns.views import split_zones, zones_of_nodes
from ...model.openshift4.site import Site4
from ...readers.dns import zone_origin
from ...readers.dns.dnsmasq import Dnsmasq, looks_like_dnsmasq, read_dnsmasq
from ...readers.dns.named_conf import NamedConf, looks_like_named_conf, read_named_conf
from ...readers.dns.records import DnsData
from ...readers.dns.unrelated_files import why_not_served
from ...readers.dns.zone_file import ZoneText, build_zone, looks_like_zone, read_zone_text
from ...readers.file_kinds import unsupported_kind
from ...readers.host.hosts_file import read_hosts_file
from ...readers.includes import Include
from ...readers.source import Line, Problem
from .texts import Texts

_EXPECTED = "a BIND zone, named.conf, or a file of dnsmasq"


class DnsFiles:
    def __init__(self, texts: Texts, contents: SiteFiles, given: SiteOptions) -> None:
        self._texts, self.files = texts, contents
        typed = [install_config.cluster_domain(each) for each in contents.directory.configs]
        self._domain = next(filter(None, typed), given.cluster_domain)
        self._used: set[str] = set()
        self._views: dict[tuple[str, str], str] = {}  # by a zone's name and file

    def read(self, files: dict[str, str]) -> None:
        """What a configuration names is read, whatever it looks like. The rest of a folder may be anything."""
        unsupported = {file for file, text in files.items() if unsupported_kind(text)}
        bystanders = {
            file: reason
            for file, text in files.items()
            if file in self._texts.from_folders
            and file not in unsupported
            and (reason := why_not_served(file, text, files, self._domain))
        }
        left = {file: text for file, text in files.items() if file not in bystanders and file not in unsupported}
        confs = self._read_named({file: text for file, text in left.items() if looks_like_named_conf(text)}, files)
        declared = [zone for conf in confs for zone in self._declared_zones(conf, files)]
        left = {file: text for file, text in left.items() if file not in self._used}
        others = {file: text for file, text in left.items() if looks_like_zone(text) and not looks_like_dnsmasq(text)}
        masq = {
            file: text
            for file, text in left.items()
            if file not in others and (looks_like_dnsmasq(text) or read_hosts_file(text))
        }
        if masq:
            dnsmasq = self._read_dnsmasq(masq, files)
            self.files.dns.append(dnsmasq.records)
            if any(map(looks_like_dnsmasq, masq.values())):
                self.files.name_servers.append(dnsmasq.access)
        undeclared = [
            read_zone_text(text, file, self._includer(file, files, "DNS zone")) for file, text in others.items()
        ]
        # A zone that named.conf does not declare is not served.
        lacking = {zone.title for conf in confs for zone, _ in conf.zone_files} - {origin for origin, _ in declared}
        is_listed = bool(declared) and not lacking and not any(v.unread for conf in confs for v in conf.access.views)
        for zone in undeclared:
            if zone.file in self._texts.from_folders and (is_listed or zone_origin.is_packaged(zone)):
                bystanders[zone.file] = "named.conf does not load it" if is_listed else "it comes with BIND's package"
        self._build_zones([*declared, *(("", z) for z in undeclared if z.file not in {*self._used, *bystanders})])
        for file in (file for file in files if file not in self._used):
            if file in bystanders:
                self._texts.note_unused([file], bystanders[file])
            elif file not in others:
                self._texts.note_foreign(file, files[file], _EXPECTED, self.files.dns_problems)

    def _use(self, files: dict[str, str], kind: str) -> None:
        self._used.update(files)
        self._texts.note_kind(files, kind)

    def _includer(self, main: str, files: dict[str, str], kind: str) -> Include:
        include = self._texts.includer(main, files, self.files.dns_problems)

        def noting(pattern: str) -> dict[str, str]:
            self._use(found := include(pattern), kind)
            return found

        return noting

    def _read_named(self, parts: dict[str, str], files: dict[str, str]) -> list[NamedConf]:
        """Each file with options is one server's. With one such, the files that nothing includes belong to it."""

        def read(*names: str) -> NamedConf:
            include = self._includer(names[0], files, "BIND configuration")
            return read_named_conf({name: parts[name] for name in names}, include)

        self._use(parts, "BIND configuration")
        confs = {file: read(file) for file in parts}
        included = {name for file, conf in confs.items() for name in conf.files if file not in _files_of(confs, name)}
        roots = sorted(
            (file for file in confs if file not in included), key=lambda f: not confs[f].access.options.title
        )
        is_one = len(roots) > 1 and not confs[roots[1]].access.options.title
        found = [read(*roots)] if is_one else [confs[file] for file in roots]
        self.files.dns_problems += (problem for conf in found for problem in conf.problems)
        self.files.name_servers += (conf.access for conf in found)
        return found

    def _declared_zones(self, conf: NamedConf, files: dict[str, str]) -> list[tuple[str, ZoneText]]:
        """Of views' different files for a zone, the one with api-int stands in until the nodes' view is known."""
        include = self._includer(conf.access.file, files, "DNS zone")
        versions: dict[str, list[ZoneText]] = {}
        views = {id(zone): view.title for view in conf.access.views for zone in view.zones}
        for clause, path in conf.zone_files:
            for file, text in (include(join(conf.directory or "/var/named", path)) or include(path)).items():
                zone = read_zone_text(text, file, self._includer(file, files, "DNS zone"))
                versions.setdefault(clause.title, []).append(zone)
                if view := views.get(id(clause)):
                    self._views[clause.title, file] = view
                    built = build_zone(zone, clause.title, guessed=False, is_sure=True)
                    self.files.zones_of_views.append(replace(built, view=view))
        return [(origin, next(filter(_is_inner, found), found[0])) for origin, found in versions.items()]

    def read_dnsmasq(self, files: dict[str, str]) -> DnsData:
        return self._read_dnsmasq(files, files).records

    def _read_dnsmasq(self, files: dict[str, str], given: dict[str, str]) -> Dnsmasq:
        main = max(files, key=lambda file: looks_like_dnsmasq(files[file]))
        include = self._includer(main, given, "included by dnsmasq")
        files = {main: files[main], **files}
        if self._texts.is_installed(main) and not any(re.search(r"(?m)^[^\S\n]*no-hosts", t) for t in files.values()):
            files |= include("/etc/hosts")
        dnsmasq = read_dnsmasq(files, include, is_copy=not self._texts.is_installed(main))
        if all("dnsmasq.d/" in file for file, text in files.items() if looks_like_dnsmasq(text)):
            dnsmasq.access.options.unread.append(Line("the file that includes this one was not given", main))
        for file, text in files.items():
            self._use({file: text}, "dnsmasq configuration" if looks_like_dnsmasq(text) else "hosts file")
        if self._texts.is_installed(main):
            self.files.leased_by_name_server += dnsmasq.access.offered_to
        dhcp = dnsmasq.dhcp
        if any((dhcp.reservations, dhcp.ranges, dhcp.closed_ranges, dhcp.boot_files, dhcp.serves_tftp, dhcp.problems)):
            self.files.dhcp.append(dhcp)
        return dnsmasq

    def _build_zones(self, zones: list[tuple[str, ZoneText]]) -> None:
        """Each comes with the name that named.conf gives it, if any."""
        texts = [zone for _, zone in zones]
        for declared, zone in sorted(zones, key=lambda each: zone_origin.is_reverse(each[1])):
            if stated := declared or zone_origin.stated_origin(zone):
                origin = zone_origin.Origin(stated, is_sure=True)
            elif zone_origin.is_reverse(zone):
                origin = zone_origin.guess_reverse_origin(zone, self.files.dns)
            else:
                origin = zone_origin.guess_forward_origin(zone, texts, self._domain)
            if not origin.name:
                self._texts.note_unused([zone.file], "the zone's name is not known")
                fix = "Give named.conf in shiftready_dns_files too, or add an $ORIGIN line."
                self.files.dns_problems.append(Problem(zone.file, 0, "the zone's name is not known", fix, fatal=False))
            elif original := self._original_of(zone, origin.name):
                self._texts.note_unused([zone.file], f"it is a copy of {original}")
            else:
                self._use({zone.file: ""}, "DNS zone")
                built = build_zone(zone, origin.name, guessed=not stated, is_sure=origin.is_sure)
                self.files.dns.append(replace(built, view=self._views.get((origin.name, zone.file), "")))

    def _original_of(self, zone: ZoneText, origin: str) -> str:
        """A file for the same zone, whose name this one's only extends."""
        if zone.file in self._used or zone.file not in self._texts.from_folders:
            return ""
        is_whole = any(entry.type == "SOA" for entry in zone.entries)
        same = (each.file for each in self.files.dns if each.zones == [origin] and is_whole)
        return next((file for file in same if zone.file.startswith(file)), "")


def settle_views(site: Site4, contents: SiteFiles) -> None:
    """Which view the nodes match depends on all the files, and on the interfaces of the name server."""
    contents.dns, contents.zones_of_views = zones_of_nodes(site), []
    for server in contents.name_servers:
        server.seen_otherwise = split_zones(site, server)


def _is_inner(zone: ZoneText) -> bool:
    return any(entry.owner.partition(".")[0] == API_INT for entry in zone.entries)


def _files_of(confs: dict[str, NamedConf], name: str) -> list[str]:
    return confs[name].files if name in confs else []
