"""Reading a site's files. Each is known by its content, not by its name."""

from __future__ import annotations

from ...evidence.inputs import CONTROLLER
from ...evidence.site_files import SiteFiles
from ...evidence.site_options import SiteOptions
from ...readers.file_kinds import why_bystander
from ...readers.source import Problem
from ..secrets import Secrets
from ..vantage import Vantage
from .boot_files import BootFiles
from .directory import read_directory
from .dns_files import DnsFiles
from .inputs import InputLog
from .load_balancer_files import LoadBalancerFiles
from .texts import Texts


class SiteFilesReader:
    def __init__(self, vantage: Vantage, given: SiteOptions) -> None:
        self._vantage, self._given, self._inputs = vantage, given, InputLog(given.vantage or CONTROLLER)
        self._texts = Texts(vantage, self._inputs, for_servers=True)
        self.files = SiteFiles()
        self.secrets = Secrets()

    def read(self) -> SiteFiles:
        given, contents = self._given, self.files
        if given.install_dir:
            may_be_absent = bool(given.cluster_domain) or given.may_lack_config
            contents.directory = read_directory(
                self._vantage, given.install_dir, self.secrets, self._inputs, may_be_absent=may_be_absent
            )
        LoadBalancerFiles(self._texts, contents).read(self._files(given.lb_config, contents.lb_problems))
        dns_files = self._files(given.dns_files, contents.dns_problems)
        boot_files = self._files(given.boot_files, contents.boot_problems)
        dns = DnsFiles(self._texts, contents, given)
        dns.read(dns_files)
        BootFiles(self._texts, contents, self.secrets, dns).read(
            {file: text for file, text in boot_files.items() if file not in dns_files}
        )
        contents.inputs = self._inputs.all()
        return contents

    def _files(self, typed: list[str], problems: list[Problem]) -> dict[str, str]:
        files = self._texts.given(typed, problems)
        problems += self._texts.colour_problems(file for file in files if file not in self._texts.from_folders)
        for file in self._texts.from_folders.intersection(files):
            if reason := why_bystander(file, files[file]):
                self._inputs.unused(file, reason)
                del files[file]
        return files
