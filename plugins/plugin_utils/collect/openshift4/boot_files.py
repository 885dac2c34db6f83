"""Reading boot menus and the configuration of DHCP."""

from __future__ import annotations

import re

from ...model.openshift4.contents import Contents
from ...readers.boot_menu import BootEntry, read_boot_menu
from ...readers.dhcpd import looks_like_dhcpd, read_dhcpd
from ...readers.dnsmasq import looks_like_dnsmasq
from ...readers.text import without_secrets
from ..secrets import Secrets
from .dns_files import DnsFiles
from .texts import Texts


class BootFiles:
    def __init__(self, texts: Texts, contents: Contents, secrets: Secrets, dns_files: DnsFiles) -> None:
        self._texts, self.contents, self.secrets, self._dns_files = texts, contents, secrets, dns_files

    def read(self, files: dict[str, str]) -> None:
        contents = self.contents
        for file, text in files.items():
            if looks_like_dhcpd(text):
                self._texts.note_kind([file], "dhcpd configuration")
                contents.dhcp.append(read_dhcpd(text, file))
            elif looks_like_dnsmasq(text) and re.search(r"(?m)^[^\S\n]*dhcp-", text):
                contents.boot_problems += self._dns_files.read_dnsmasq({file: text}).problems
            else:
                entries, problems = read_boot_menu(text, file)
                contents.boot_entries += map(self._without_secrets, entries)
                contents.boot_problems += problems
                is_menu = re.search(r"(?mi)^[^\w\n]*(?:#!ipxe|label\s|menuentry\s|default\s|configfile\s)", text)
                if entries or is_menu:
                    self._texts.note_kind([file], "boot menu")
                else:
                    self._texts.note_foreign(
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
