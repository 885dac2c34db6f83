"""Reading boot menus and the configuration of DHCP."""

from __future__ import annotations

import re

from ...evidence.site_files import SiteFiles
from ...readers.boot.dhcp import Dhcp
from ...readers.boot.dhcpd import looks_like_dhcpd, read_dhcpd
from ...readers.boot.menu import BootEntry, read_boot_menu
from ...readers.dns.dnsmasq import looks_like_dnsmasq
from ...readers.source import Problem
from ...readers.text import without_secrets
from ..secrets import Secrets
from .dns_files import DnsFiles
from .texts import Texts

_EXPECTED = "a PXELINUX, iPXE or GRUB menu, or a DHCP configuration"
_MENU = re.compile(r"(?mi)^[^\w\n#]*(?:#!ipxe|label\s|menuentry\s|default\s|configfile\s)")
_DHCP6 = re.compile(r"(?mi)^[^\w\n#]*(?:subnet6\s|option\s+dhcp6\.)")
_COREOS = re.compile(r"(?i)coreos|ignition\.|rhcos|fcos|scos")
_OTHER_FILES = re.compile(r"(?i)\.(?:txt|log|leases|sh|bash|py|ps1|ya?ml|bu|ks|msg|diff|patch)$")


class BootFiles:
    def __init__(self, texts: Texts, contents: SiteFiles, secrets: Secrets, dns_files: DnsFiles) -> None:
        self._texts, self.files, self.secrets, self._dns_files = texts, contents, secrets, dns_files

    def read(self, files: dict[str, str]) -> None:
        files = {file: text for file, text in files.items() if not self._is_bystander(file, text)}
        of_dhcpd = self._read_dhcpd(files)
        for file, text in files.items():
            if file in of_dhcpd:
                self._texts.note_kind([file], "dhcpd configuration")
            elif looks_like_dnsmasq(text) and re.search(r"(?m)^[^\S\n]*(?:dhcp-|enable-tftp)", text):
                self.files.boot_problems += self._dns_files.read_dnsmasq({file: text}).problems
            elif _DHCP6.search(text):
                self._texts.note_unused([file], "it configures DHCPv6, which is not checked")
            elif (
                file in self._texts.from_folders and text.strip() and not re.search(r"(?m)^[^\S\n]*(?:[^#\s]|#!)", text)
            ):
                self._texts.note_unused([file], "it holds only comments")
            else:
                self._read_menu(file, text)
        for dhcp in self.files.dhcp:
            dhcp.is_installed = self._texts.is_installed(dhcp.file)
            for each in (each for each in dhcp.boot_files if "://" in each.name):
                self.secrets.add_url(each.name)
                each.name = without_secrets(each.name)
                each.location = each.location._replace(text=f"boot file {each.name}")

    def _is_bystander(self, file: str, text: str) -> bool:
        """Notes and playbooks quote entries, and the lease file has hosts."""
        if file in self._texts.from_folders and _OTHER_FILES.search(file) and not text.startswith("#!ipxe"):
            self._texts.note_foreign(file, text, _EXPECTED, self.files.boot_problems)
            return True
        return False

    def _read_dhcpd(self, files: dict[str, str]) -> set[str]:
        """Returns the files that belong to it."""
        included: set[str] = set()

        def read(file: str) -> Dhcp:
            obstacles: list[Problem] = []
            find = self._texts.includer(file, files, obstacles)

            def include(pattern: str) -> dict[str, str]:
                included.update(found := find(pattern))
                return found

            dhcp = read_dhcpd(files[file], file, include)
            dhcp.problems += obstacles
            return dhcp

        found = [read(file) for file, text in files.items() if looks_like_dhcpd(text)]
        self.files.dhcp += [dhcp for dhcp in found if dhcp.file not in included] or found[:1]
        return included.union(dhcp.file for dhcp in found)

    def _read_menu(self, file: str, text: str) -> None:
        contents = self.files
        entries, problems = read_boot_menu(text, file)
        if not entries and not _MENU.search(text):
            self._texts.note_foreign(file, text, _EXPECTED, contents.boot_problems)
        elif file in self._texts.from_folders and not _COREOS.search(text):
            self._texts.note_unused([file], "it is a boot menu without an entry for CoreOS")
        else:
            self._texts.note_kind([file], "boot menu")
            contents.boot_entries += map(self._without_secrets, entries)
            contents.boot_problems += problems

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
