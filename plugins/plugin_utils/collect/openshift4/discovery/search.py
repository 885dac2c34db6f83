"""What lies in the site's folder and in the servers' usual places, whichever cluster it belongs to."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from glob import escape
from posixpath import basename, dirname, normpath

from ....evidence.host import ProbeResults
from ....evidence.site_options import SiteOptions
from ....knowledge.agent_config import NODES_CONFIG_FILE
from ....knowledge.places import (
    APACHE,
    BIND,
    DHCPD,
    DNSMASQ,
    FOLDERS,
    HAPROXY,
    NGINX,
    SERVERS,
    TFTP_ROOTS,
    UNREAD_FILES,
    WEB_ASSETS,
    WEB_ROOTS,
)
from ....model.derived import grouped
from ....readers.file_kinds import (
    A_SCRIPT,
    NO_SERVERS_FILE,
    why_not_in_use,
    why_unrelated_to_dns,
)
from ....readers.source import Problem
from ...facts import Requests
from ...install_secrets import learn_install_secrets
from ...vantage import READ_SECONDS, Vantage
from ..file_reader import FileReader
from ..input_log import InputLog
from . import install_dirs
from .candidates import MENU, SCRIPT, ZONE, Candidate, candidates_in, kind_of
from .installed import PROGRAMS, Installed, usual_requests
from .requests import MIRROR_NAMES, CachedFiles, search_request, why_incomplete, why_skipped

KINDS = {
    "lb_config": (HAPROXY, NGINX),
    "dns_files": (BIND, DNSMASQ, ZONE),
    "boot_files": (DHCPD, DNSMASQ, MENU, SCRIPT),
}
_ABOUT_A_CLUSTER = re.compile(r"(?i)22623|6443|api-int|coreos[.-]inst|bootstrap")


def is_about_a_cluster(text: str) -> bool:
    """Only then does the report say why a file is not used. Every host has some packaged configuration."""
    return bool(_ABOUT_A_CLUSTER.search(text))


class Search:
    def __init__(self, vantage: Vantage, options: SiteOptions, *, is_live: bool) -> None:
        """Finds the install directory. The rest waits for the cluster's domain."""
        self.vantage, self.is_live = CachedFiles(vantage), is_live
        self.wanted = [name for name in KINDS if not getattr(options, name)]
        self.candidates: list[Candidate] = []
        self.unused: dict[str, str] = {}  # files and folders, each with the reason
        self.gaps: list[Problem] = []  # what may hide a file of the site
        self.served_folders: list[install_dirs.Folder] = []  # those with Ignition files, under the servers' roots
        self.earlier_attempts: list[str] = []  # the cluster's other install directories
        self._reader = FileReader(self.vantage, for_servers=True)
        self.root = vantage.path(options.install_dir) if options.install_dir else ""
        self._searched: set[str] = set()
        roots = [self.root, *(TFTP_ROOTS + WEB_ROOTS if "boot_files" in self.wanted else ())]
        self._results: ProbeResults = {}
        self._search(roots, usual_requests())
        self.folders = install_dirs.folders_in(self._results.get(self.root, {}))
        chosen = install_dirs.choose(self.vantage, self.root, self.folders, options.cluster_domain)
        self._install_dir = chosen.path if chosen else self.root
        self.install_dir = vantage.shown(self._install_dir) if self._install_dir != self.root else ""
        if self.install_dir:
            learn_install_secrets(self.vantage, [escape(self._install_dir)])

    def _search(self, roots: Iterable[str], more: Requests | None = None) -> None:
        """Each folder is searched once."""
        searches = {root: search_request(root) for root in roots if root and root not in self._results}
        self._results |= self.vantage.run({**searches, **(more or {})}, READ_SECONDS)

    def additions(self, inputs: InputLog, *, is_wanted: bool) -> list[str]:
        """For new nodes: the given folder's worker.ign, and the newest nodes-config.yaml under it."""
        files = self._results.get(self.root, {}).get("files", {})
        lists = sorted(
            (each.get("modified", 0), path) for path, each in files.items() if basename(path) == NODES_CONFIG_FILE
        )
        chosen = [*(path for _, path in lists[-1:]), f"{self.root}/worker.ign"] if is_wanted else []
        reason = "a newer one is used" if is_wanted else "it is read only when adding nodes (shiftready_add_nodes)"
        for path in (path for _, path in lists if path not in chosen and dirname(path) != self._install_dir):
            inputs.passed_over(self.vantage.shown(path), reason)
        return [path for path in chosen if path in files and dirname(path) != self._install_dir]

    def add_site_folder(self, domain: str) -> None:
        if not self.root:
            return
        result, shown = self._results[self.root], self.vantage.shown
        for folder in result.get("skipped", ()):
            if reason := why_skipped(folder):
                self.unused[shown(folder)] = reason
        for folder, error in result.get("unreadable", {}).items():
            self.unused[shown(folder)] = f"cannot be read: {error}"
        texts = self._texts(self.root, self._other_install_dirs(domain))
        for each in candidates_in(self._reader, texts):
            text = texts[each.file]
            if each.kind not in KINDS["dns_files"] or not (reason := why_unrelated_to_dns(each.file, text, (), domain)):
                self.candidates.append(each)
            elif is_about_a_cluster(text):
                self.unused[each.file] = reason

    def _other_install_dirs(self, domain: str) -> tuple[str, ...]:
        """Notes each. Returns those of other clusters, since all that lies in them is theirs."""
        theirs = []
        for each in (each for each in self.folders if each.is_install_dir and each.path != self._install_dir):
            is_above = self._install_dir.startswith(f"{each.path}/")
            name = self.vantage.shown(f"{each.path}/install-config.yaml" if is_above or each.is_template else each.path)
            if each.is_template:
                self.unused[name] = "it is a template"
            elif each.domain in ("", domain):
                self.unused[name] = f"the install directory is {self.vantage.shown(self._install_dir)}"
                self.earlier_attempts += [] if is_above else [f"{name}/"]
            else:
                self.unused[name] = f"it is for the cluster {each.domain}"
                theirs += [] if is_above else [f"{each.path}/"]
        return tuple(theirs)

    def add_servers(self) -> None:
        kinds = {NGINX, APACHE}.union(*(KINDS[name] for name in self.wanted))
        self.installed = Installed(self.vantage, self._reader, is_live=self.is_live)
        self._add(list(self.installed.candidates([kind for kind in SERVERS if kind in kinds])))
        for texts in self._reader.matching(list(UNREAD_FILES) if "boot_files" in self.wanted else [], []):
            self._add([Candidate(kind_of(text), {file: text}, is_installed=True) for file, text in texts.items()])

    def strays(self, server: Candidate) -> dict[str, str]:
        """The files in an installed server's folders that no server loads."""
        folders = FOLDERS.get(server.kind, ())
        self._search(folders)
        loaded = {file for each in self.candidates if each.is_installed for file in each.files}
        found = (each for folder in folders if "files" in self._results[folder] for each in self._texts(folder).items())
        return {file: text for file, text in found if file not in loaded}

    def add_served_menus(self, tftp_roots: list[str]) -> None:
        roots = dict.fromkeys([*tftp_roots, *self.installed.tftp_roots(), *TFTP_ROOTS, *self._web_roots()])
        new = [each for each in roots if each not in self._searched and each.startswith("/") and each != "/"]
        self._searched.update(new)
        self._search(new)
        for root in new:
            texts = {file: text for file, text in self._texts(root).items() if kind_of(text) == MENU}
            if menus := candidates_in(self._reader, texts):
                self._add([replace(each, is_installed=True) for each in menus])
        if any(each.entries for each in self.candidates):
            served = [folder for root in new for folder in install_dirs.folders_in(self._results[root])]
            install_dirs.read_domains(self.vantage, served)
            self.served_folders += served

    def _web_roots(self) -> list[str]:
        """The usual ones, and those that the installed web servers name."""
        servers = (each.web_server for each in self.candidates if each.web_server and each.is_installed)
        named = (normpath(root.path) for server in servers for root in server.roots())
        own = (each for each in named if each.startswith("/") and each != "/" and not each.startswith(WEB_ASSETS))
        return list(dict.fromkeys([*own, *WEB_ROOTS]))

    def add_web_roots(self) -> None:
        self._search(self._web_roots())

    def ignition_files(self, root: str) -> dict[str, float]:
        """The time of each, under a folder that has been searched."""
        files = self._results.get(root, {}).get("files", {}).items()
        return {path: file["modified"] for path, file in files if path.endswith(".ign") and "modified" in file}

    def mirror_outputs(self) -> list[str]:
        """The files in the given folder with the names that oc-mirror gives, outside other install directories."""
        others = (each.path for each in self.folders if each.is_install_dir)
        theirs = tuple(f"{path}/" for path in others if not f"{self._install_dir}/".startswith(f"{path}/"))
        files = self._results.get(self.root, {}).get("files", {})
        return [path for path in files if re.fullmatch(MIRROR_NAMES, basename(path)) and not path.startswith(theirs)]

    def unreadable_servers(self, option: str) -> list[Problem]:
        programs = self._results[PROGRAMS].get("paths", [])
        return [each for kind in KINDS[option] if kind in SERVERS for each in self.installed.unreadable(kind, programs)]

    def _add(self, installed: list[Candidate]) -> None:
        files = {file for each in installed for file in each.files}
        self.candidates = [each for each in self.candidates if each.file not in files] + installed

    def _texts(self, root: str, left_out: tuple[str, ...] = ()) -> dict[str, str]:
        """Of the files that a server may read."""
        result, is_given = self._results[root], root == self.root
        if (reason := why_incomplete(result)) and (is_given or root not in self._web_roots()):
            fix = "Give a folder with only this site's files, or name each file."
            self.gaps.append(Problem(self.vantage.shown(root), 0, reason, fix))
        files = result.get("files", {}).items()
        patterns = [escape(path) for path, file in files if "modified" not in file and not path.startswith(left_out)]
        problems: list[Problem] = []
        texts = {file: text for group in self._reader.matching(patterns, problems) for file, text in group.items()}
        self.gaps += (each for each in problems if is_given and not why_not_in_use(each.file, ""))
        beside, usable = grouped((dirname(file), file) for file in texts), {}
        for file, text in texts.items():
            kind = kind_of(text)
            if not (reason := why_not_in_use(file, text, beside[dirname(file)], is_script=kind == SCRIPT)):
                usable[file] = text
            elif is_given and kind and reason not in (A_SCRIPT, NO_SERVERS_FILE) and is_about_a_cluster(text):
                self.unused[file] = reason
        return usable
