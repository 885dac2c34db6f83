"""Reading a site's files. Each is recognised by its content, not by its name."""

from __future__ import annotations

from collections.abc import Callable

from ...evidence.inputs import CONTROLLER
from ...evidence.site_files import SiteFiles
from ...evidence.site_options import SiteOptions
from ...readers.file_kinds import why_unrelated
from ...readers.source import Problem
from ..secrets import Secrets
from ..vantage import Vantage
from .boot_files import BootFiles, why_unrelated_to_boot
from .directory import read_directory
from .dns_files import DnsFiles
from .file_reader import FileReader
from .input_log import InputLog
from .load_balancer_files import read_load_balancers


def read_site_files(vantage: Vantage, options: SiteOptions, secrets: Secrets) -> SiteFiles:
    """The secrets in the files go into `secrets`, not into the result."""
    files, inputs = SiteFiles(), InputLog(options.vantage or CONTROLLER)
    reader = FileReader(vantage, inputs, for_servers=True)

    def given(
        paths: list[str], problems: list[Problem], why: Callable[[str, str], str] = why_unrelated
    ) -> dict[str, str]:
        texts = reader.given(paths, problems)
        problems += reader.colour_problems(name for name in texts if name not in reader.from_folders)
        return reader.related(texts, why)

    if options.install_dir:
        files.directory = read_directory(vantage, options, secrets, inputs)
    read_load_balancers(reader, given(options.lb_config, files.lb_problems), files)
    dns_texts = given(options.dns_files, files.dns_problems)
    boot_texts = given(options.boot_files, files.boot_problems, why_unrelated_to_boot)
    dns = DnsFiles(reader, files, options)
    dns.read(dns_texts)
    BootFiles(reader, files, secrets, dns).read({n: text for n, text in boot_texts.items() if n not in dns_texts})
    files.inputs = inputs.all()
    return files
