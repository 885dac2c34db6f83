"""Choosing the install directory in a folder that may hold several, or copies of its files."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field
from glob import escape
from posixpath import join, split

from ....decoding import without_bom
from ....errors import InputError
from ....evidence.host import ProbeResult
from ....evidence.site_options import SiteOptions
from ....knowledge.cluster import ADMIN_KUBECONFIG_4
from ....knowledge.site4 import IN_PLACE_FILE
from ....model.names import is_dns_name
from ....model.openshift4.install_config import cluster_domain
from ....readers.installer.install_config import read_with_secrets
from ....readers.installer.state import (
    CONFIG_FILE,
    CONFIG_MANIFEST,
    LOG_FILE,
    STATE_FILE,
    config_in_manifest,
    read_state,
)
from ....readers.yaml_text import YamlTooLarge
from ....rendering import some
from ...install_secrets import learn_install_secrets
from ...vantage import READ_SECONDS, Vantage
from .requests import search_request

_NAMING_THE_API = ("master.ign", "arbiter.ign", "worker.ign", ADMIN_KUBECONFIG_4, STATE_FILE, LOG_FILE)
_API = r"//api(?:-int)?\.[\w.-]+:(?:6443|22623)"
_SAME_TIME = 60  # seconds; a copy or a clone gives all files nearly the same time


@dataclass
class Folder:
    """It has at least one file that the installer reads or writes."""

    path: str
    times: dict[str, float] = field(default_factory=dict)  # of those files
    domain: str = ""
    is_template: bool = False

    @property
    def is_generated(self) -> bool:
        """A call of the installer without --dir can leave a state file that describes no cluster."""
        return bool(self.domain) and not self.times.keys().isdisjoint((STATE_FILE, CONFIG_MANIFEST))

    @property
    def is_install_dir(self) -> bool:
        """False for a stray log, and for a web server's copies of the Ignition files."""
        has_ignition = self._has_bootstrap_file and not self.times.keys().isdisjoint((LOG_FILE, ADMIN_KUBECONFIG_4))
        return self.is_generated or has_ignition or CONFIG_FILE in self.times

    @property
    def has_output(self) -> bool:
        return self.is_generated or self._has_bootstrap_file

    @property
    def _has_bootstrap_file(self) -> bool:
        return "bootstrap.ign" in self.times or IN_PLACE_FILE in self.times

    @property
    def time(self) -> float:
        return max(self.times.values()) + _SAME_TIME * self.has_output

    @property
    def rank(self) -> tuple[bool, float, int]:
        return self.is_install_dir, self.time, -len(self.path)


def folders_in(result: ProbeResult) -> list[Folder]:
    """From the result of a search."""
    folders: dict[str, Folder] = {}
    for path, file in result.get("files", {}).items():
        nested = next((each for each in (CONFIG_MANIFEST, ADMIN_KUBECONFIG_4) if path.endswith(f"/{each}")), "")
        folder, name = (path.removesuffix(f"/{nested}"), nested) if nested else split(path)
        if "modified" in file and (name in (CONFIG_FILE, CONFIG_MANIFEST, *_NAMING_THE_API) or name.endswith(".ign")):
            folders.setdefault(folder, Folder(folder)).times[name] = file["modified"]
    return list(folders.values())


def read_domains(vantage: Vantage, folders: list[Folder]) -> None:
    requests = {
        join(folder.path, name): {"op": "read", "path": join(folder.path, name)}
        | ({"match": _API} if name in _NAMING_THE_API else {})
        for folder in folders
        for name in (CONFIG_FILE, CONFIG_MANIFEST, *_NAMING_THE_API)
        if name in folder.times
    }
    results = vantage.run(requests, READ_SECONDS) if requests else {}
    for folder in folders:
        texts = {name: without_bom(results.get(join(folder.path, name), {}).get("text", "")) for name in folder.times}
        with suppress(YamlTooLarge):  # install_config.file reports it
            if config := texts.get(CONFIG_FILE) or config_in_manifest(texts.get(CONFIG_MANIFEST, "")):
                folder.domain = cluster_domain(read_with_secrets(config, CONFIG_FILE)[0])
                has_placeholder = re.search(r"(?m)^[ \t]*(?:baseDomain|name):[ \t\"']*(?:\{\{|[$<%@])", config)
                folder.is_template = bool(has_placeholder) and STATE_FILE not in folder.times
        if not is_dns_name(folder.domain):
            named = (re.findall(r"//[^.]+\.(.+):", texts.get(name, "")) for name in _NAMING_THE_API)
            folder.domain = next(filter(None, named), [""])[-1].lower()
    _read_saved_domains(vantage, [each for each in folders if STATE_FILE in each.times and not each.domain])


def _read_saved_domains(vantage: Vantage, folders: list[Folder]) -> None:
    """The agent-based installer may leave no file that names the API. A state file is large, so it comes last."""
    requests = {each.path: {"op": "read", "path": join(each.path, STATE_FILE)} for each in folders}
    results = vantage.run(requests, READ_SECONDS) if requests else {}
    for folder in folders:
        with suppress(ValueError):
            _, saved = read_state(without_bom(results[folder.path].get("text", "")), STATE_FILE)
            if saved.is_for_agent:
                folder.domain = cluster_domain(read_with_secrets(saved.install, STATE_FILE, recovered=True)[0])


def choose(vantage: Vantage, root: str, folders: list[Folder], wanted: str) -> Folder | None:
    """`wanted` is the cluster's domain, if the user gave it. Raises InputError if there are several clusters."""
    top = next((each for each in folders if each.path == root), None)
    if len(folders) == bool(top):
        return top
    read_domains(vantage, folders)
    usable = [each for each in folders if not each.is_template]
    if top and wanted and top.domain != wanted and any(each.domain == wanted for each in usable):
        top = None
    if top and top.is_generated:
        return top
    if top and top.is_install_dir and (not top.is_template or not usable):
        # The installer consumes install-config.yaml, so admins keep it above the directory that they generate.
        below = (each for each in usable if each.has_output and each.domain == top.domain)
        best = max(below, key=lambda each: each.rank, default=top)
        return top if top.has_output or top.time > best.time else best
    usable = [each for each in usable if each.is_install_dir] or ([top] if top else usable)
    usable = [each for each in usable if wanted and each.domain == wanted] or usable
    domains = {each.domain: each for each in sorted(usable, key=lambda each: each.rank) if each.domain}
    if len(domains) > 1:
        clusters = some([f"{domain} in {vantage.shown(each.path)}" for domain, each in sorted(domains.items())], 6)
        raise InputError(
            f"{vantage.shown(root)} holds several clusters{f', and none is {wanted}' if wanted else ''}: {clusters}. "
            "Give the folder of one, or name it in shiftready_cluster_domain"
        )
    return max(usable, key=lambda each: each.rank, default=None)


def install_dir_of(vantage: Vantage, options: SiteOptions) -> str:
    """For a job that reads the install directory before the site. Its secrets are hidden from then on."""
    if not (options.discover and options.install_dir):
        return options.install_dir
    root = vantage.path(options.install_dir)
    result = vantage.run({"search": search_request(root, with_texts=False)}, READ_SECONDS)["search"]
    chosen = choose(vantage, root, folders_in(result), options.cluster_domain)
    if not chosen or chosen.path == root:
        return options.install_dir
    learn_install_secrets(vantage, [escape(chosen.path)])
    return vantage.shown(chosen.path)
