"""Reading a site's files. Each is known by its content, not by its name."""

from __future__ import annotations

from ...model.openshift4.contents import Contents
from ...model.openshift4.given import Given
from ...readers.source import Problem
from ..secrets import Secrets
from ..vantage import Vantage
from .balancer_files import BalancerFiles
from .boot_files import BootFiles
from .directory import read_directory
from .dns_files import DnsFiles
from .texts import Texts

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
        BalancerFiles(self._texts, contents).read(self._files(given.lb_config, contents.balancer_problems))
        dns_files = self._files(given.dns_files, contents.dns_problems)
        boot_files = self._files(given.boot_files, contents.boot_problems)
        dns = DnsFiles(self._texts, contents, given)
        dns.read(dns_files)
        BootFiles(self._texts, contents, self.secrets, dns).read(
            {file: text for file, text in boot_files.items() if file not in dns_files}
        )
        return contents

    def _files(self, typed: list[str], problems: list[Problem]) -> dict[str, str]:
        files = self._texts.given(typed, problems)
        problems += self._texts.colour_problems(file for file in files if file not in self._texts.from_folders)
        return {f: text for f, text in files.items() if not (f in self._texts.from_folders and f.endswith(_LEFTOVERS))}
