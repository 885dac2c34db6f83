"""Reading a site's files. Each is recognised by its content, not by its name."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from ...evidence.document import Evidence, Site4Evidence
from ...evidence.inputs import CONTROLLER
from ...evidence.site_files import MirrorFiles, SiteFiles
from ...evidence.site_options import SiteOptions
from ...model.openshift4.inputs import SiteInputs
from ...model.openshift4.site import Site4
from ...readers.file_kinds import why_unrelated
from ...readers.source import Problem
from ..secrets import Secrets
from ..vantage import Vantage
from .boot_files import BootFiles, why_unrelated_to_boot
from .directory import read_additions, read_directory
from .discovery import outcome
from .discovery.search import Search
from .discovery.selection import Selection
from .dns_files import DnsFiles
from .file_reader import FileReader
from .input_log import InputLog
from .load_balancer_files import read_load_balancers
from .mirror_files import MirrorReader
from .served_files import ServedFiles


class SiteReader:
    """The secrets in the files go into `secrets`, not into the result."""

    def __init__(self, vantage: Vantage, options: SiteOptions, secrets: Secrets, *, is_live: bool = False) -> None:
        self._search = search = Search(vantage, options, is_live=is_live) if options.discover else None
        self._selection: Selection | None = None
        self._vantage: Vantage = search.vantage if search else vantage
        self._options = replace(options, install_dir=(search and search.install_dir) or options.install_dir)
        self._secrets = secrets

    def read(self) -> SiteFiles:
        options, search = self._options, self._search
        files, inputs = SiteFiles(), InputLog(options.vantage or CONTROLLER)
        reader = FileReader(self._vantage, inputs, for_servers=True)

        def given(
            paths: list[str], problems: list[Problem], why: Callable[[str, str], str] = why_unrelated
        ) -> dict[str, str]:
            texts = reader.given(paths, problems)
            problems += reader.colour_problems(name for name in texts if name not in reader.from_folders)
            return reader.related(texts, why)

        if options.install_dir:
            files.directory = read_directory(self._vantage, options, self._secrets, inputs)
            inputs.found.update(each.file for each in inputs.all() if search and search.install_dir)
        if search:
            additions = search.additions(inputs, is_wanted=options.add_nodes)
            read_additions(self._vantage, options, additions, files.directory, inputs)
        files.mirrors = self._read_mirrors(files, inputs)
        read_load_balancers(reader, given(options.lb_config, files.lb_problems), files)
        dns_texts = given(options.dns_files, files.dns_problems)
        boot_texts = given(options.boot_files, files.boot_problems, why_unrelated_to_boot)
        dns = DnsFiles(reader, files, options)
        dns.read(dns_texts)
        if search and not self._selection:
            self._selection = Selection(search, SiteInputs(Evidence(openshift4=Site4Evidence(options, files))))
        if selection := self._selection:
            dns_texts |= (found := reader.discovered(selection.texts("dns_files")))
            dns.read(found)
        boot = BootFiles(reader, files, self._secrets, dns)
        boot.read({name: text for name, text in boot_texts.items() if name not in dns_texts})
        if search and selection:
            selection.learn_files(files)
            selection.choose_others()
            read_load_balancers(reader, reader.discovered(selection.texts("lb_config")), files)
            boot.read(reader.discovered(selection.texts("boot_files")))
            outcome.leave_out_others(selection, files, inputs)
            site = Site4(Evidence(openshift4=Site4Evidence(options, replace(files))))
            files.served = ServedFiles(search, site, inputs).find() if site.known_domain else []
            files.found = outcome.record(search, selection, inputs)
        files.inputs = inputs.all()
        return files

    def _read_mirrors(self, files: SiteFiles, inputs: InputLog) -> MirrorFiles:
        options, reader = self._options, MirrorReader(self._vantage, inputs, files.directory)
        if options.install_dir:
            reader.read_directory(options.install_dir, self._secrets)
        if options.mirror_files:
            reader.read_given(options.mirror_files)
        elif self._search:
            reader.read_found(self._search.mirror_outputs())
        return reader.files

    def finds_more(self, site: Site4) -> bool:
        """Whether the answers of DNS change which files are the cluster's. If so, read them again."""
        if not self._selection:
            return False
        self._selection.learn_network(site)
        return self._selection.choose_others()
