"""Reading boot menus and DHCP configuration."""

from __future__ import annotations

import re

from ...evidence.site_files import SiteFiles
from ...readers.boot.dhcp import Dhcp
from ...readers.boot.dhcpd import looks_like_dhcpd, read_dhcpd
from ...readers.boot.menu import VIRT_INSTALL, BootEntry, read_boot_menu
from ...readers.boot.notes import looks_like_notes, read_boot_notes
from ...readers.boot.script import looks_like_boot_script, read_boot_script
from ...readers.dns.dnsmasq import looks_like_dnsmasq
from ...readers.file_kinds import why_unrelated
from ...readers.source import Problem
from ...readers.text import without_secrets
from ..secrets import Secrets
from .dns_files import DnsFiles
from .file_reader import FileReader

HAS_NO_ENTRY = "it is a script, and none of its commands shows how CoreOS is installed"
IS_DHCP6 = "it configures DHCPv6, which is not checked"
_EXPECTED = "a PXELINUX, iPXE or GRUB menu, a virt-install or coreos-installer script, or a DHCP configuration"
_MENU = re.compile(r"(?mi)^[^\w\n#]*(?:#!ipxe|label\s|menuentry\s|default\s|configfile\s)")
_DHCP6 = re.compile(r"(?mi)^[^\w\n#]*(?:subnet6\s|option\s+dhcp6\.)")
_COREOS = re.compile(r"(?i)coreos|ignition\.|rhcos|fcos|scos")
_NOT_A_COMMENT = re.compile(r"(?m)^[^\S\n]*(?:[^#\s]|#!)")
# Notes and playbooks quote boot entries, and a lease file looks like reservations.
_OTHER_FILES = re.compile(
    r"(?i)\.(?:(?<!\.conf\.)(?<!\.cfg\.)txt|log|leases|sh|bash|py|ps1|ya?ml|bu|ks|msg|diff|patch)$"
)
_SHELL_FILE = re.compile(r"(?i)\.(?:ba)?sh$")


def looks_like_dhcp6(text: str) -> bool:
    return bool(_DHCP6.search(text))


def why_unrelated_to_boot(path: str, text: str) -> str:
    """Why a file in a folder of boot files is skipped. A script that installs machines is not."""
    return why_unrelated(path, "" if looks_like_boot_script(text) else text)


class BootFiles:
    def __init__(self, reader: FileReader, files: SiteFiles, secrets: Secrets, dns_files: DnsFiles) -> None:
        self._reader, self.files, self.secrets, self._dns_files = reader, files, secrets, dns_files

    def read(self, files: dict[str, str]) -> None:
        files = {file: text for file, text in files.items() if not self._read_commands(file, text)}
        listed = self._reader.from_folders.intersection(files)
        unrelated = {file for file in listed if _OTHER_FILES.search(file) and not files[file].startswith("#!ipxe")}
        of_dhcpd = self._read_dhcpd({file: text for file, text in files.items() if file not in unrelated})
        for file, text in files.items():
            if file in unrelated:
                self._reader.wrong_kind(file, text, _EXPECTED, self.files.boot_problems)
            elif file in of_dhcpd:
                self._reader.inputs.used("dhcpd configuration", file)
            elif looks_like_dnsmasq(text) and re.search(r"(?m)^[^\S\n]*(?:dhcp-|enable-tftp)", text):
                self.files.boot_problems += self._dns_files.read_dnsmasq({file: text}, {file: text}).records.problems
            elif looks_like_dhcp6(text):
                self._reader.inputs.unused(file, IS_DHCP6)
            elif file in listed and text.strip() and not _NOT_A_COMMENT.search(text):
                self._reader.inputs.unused(file, "it contains only comments")
            else:
                self._read_menu(file, text)
        for dhcp in self.files.dhcp:
            dhcp.is_installed = self._reader.is_installed(dhcp.file)
            for each in (each for each in dhcp.boot_files if "://" in each.name):
                self.secrets.add_url(each.name)
                each.name = without_secrets(each.name)
                each.location = each.location._replace(text=f"boot file {each.name}")

    def _read_commands(self, file: str, text: str) -> bool:
        """False if the file is of another kind. Notes count only if the user named them."""
        if file in self._reader.from_folders or not looks_like_notes(file, text):
            return self._read_script(file, text)
        entries, problems = read_boot_notes(text, file)
        if not entries:
            return self._read_script(file, text)
        self._reader.inputs.used("install notes", file)
        self.files.boot_entries += map(self._without_secrets, entries)
        self.files.boot_problems += problems
        return True

    def _read_script(self, file: str, text: str) -> bool:
        may_be_notes = file in self._reader.from_folders and _OTHER_FILES.search(file) and not _SHELL_FILE.search(file)
        # It may create machines that boot from the network, and so never mention CoreOS.
        is_named_script = file not in self._reader.from_folders and _SHELL_FILE.search(file) and VIRT_INSTALL in text
        if may_be_notes or not (is_named_script or looks_like_boot_script(text)):
            return False
        entries, problems = read_boot_script(text, file, self._reader.includer(file, {}, []))
        if entries or problems:
            self._reader.inputs.used("boot script", file)
        elif _MENU.search(text):
            return False
        else:
            self._reader.inputs.unused(file, HAS_NO_ENTRY)
        self.files.boot_entries += map(self._without_secrets, entries)
        self.files.boot_problems += problems
        return True

    def _read_dhcpd(self, files: dict[str, str]) -> set[str]:
        """Returns the files that belong to dhcpd."""
        included: set[str] = set()

        def read(file: str) -> Dhcp:
            unreadable: list[Problem] = []
            find = self._reader.includer(file, files, unreadable)

            def include(pattern: str) -> dict[str, str]:
                included.update(found := find(pattern))
                return found

            dhcp = read_dhcpd(files[file], file, include)
            dhcp.problems += unreadable
            return dhcp

        found = [read(file) for file, text in files.items() if looks_like_dhcpd(text)]
        self.files.dhcp += [dhcp for dhcp in found if dhcp.file not in included] or found[:1]
        return included.union(dhcp.file for dhcp in found)

    def _read_menu(self, file: str, text: str) -> None:
        entries, problems = read_boot_menu(text, file)
        if not entries and not _MENU.search(text):
            self._reader.wrong_kind(file, text, _EXPECTED, self.files.boot_problems)
        elif file in self._reader.from_folders and not _COREOS.search(text):
            self._reader.inputs.unused(file, "it is a boot menu without an entry for CoreOS")
        else:
            self._reader.inputs.used("boot menu", file)
            self.files.boot_entries += map(self._without_secrets, entries)
            self.files.boot_problems += problems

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
