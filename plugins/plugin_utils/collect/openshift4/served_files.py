"""The Ignition files that a web server serves, found through its configuration and without a request."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from glob import escape
from posixpath import basename, dirname, normpath

from ... import limits
from ...decoding import decode
from ...evidence.site_files import ServedFile
from ...knowledge.places import NGINX, NGINX_PREFIX, NGINX_USERS, SERVERS, WEB_ROOTS
from ...model.derived import grouped
from ...model.finding import MissingEvidence
from ...model.names import url_host
from ...model.openshift4.boot.urls import boot_urls
from ...model.openshift4.install_config import cluster_domain
from ...model.openshift4.site import Site4
from ...readers.addresses import canonical_ip, is_address, is_loopback
from ...readers.boot.web_request import Account, Target, WebRequest, web_request
from ...readers.host.iproute import read_addresses
from ...readers.host.permissions import denials
from ...readers.installer.ignition import Ignition, read_ignition
from ...readers.installer.install_config import read_with_secrets
from ...readers.installer.state import CONFIG_MANIFEST, config_in_manifest
from ...readers.source import Line, Problem
from ...readers.yaml_text import YamlTooLarge
from ..facts import VANTAGE_FACTS
from ..vantage import READ_SECONDS
from .discovery.candidates import Candidate, shared_start
from .discovery.search import Search
from .file_reader import FileReader
from .input_log import InputLog

_MANIFEST = f"/opt/openshift/{CONFIG_MANIFEST}"
_USUAL_NAMES = ("bootstrap.ign", "master.ign", "worker.ign")


def _cluster_of(ignition: Ignition, embedded: dict[str, bytes]) -> str:
    """bootstrap.ign holds the install-config, and the other files point at api-int."""
    with suppress(YamlTooLarge):
        if _MANIFEST in embedded and (config := config_in_manifest(decode(embedded[_MANIFEST]), ignition.file)):
            return cluster_domain(read_with_secrets(config, ignition.file)[0])
    names = (url_host(each).partition(".") for each in ignition.sources)
    return next((domain for label, _, domain in names if label in ("api-int", "api")), "")


class ServedFiles:
    def __init__(self, search: Search, site: Site4, inputs: InputLog) -> None:
        self._search, self._vantage, self._site, self._inputs = search, search.vantage, site, inputs
        self._servers = [each for each in search.candidates if each.web_server]
        self._server_of: dict[str, Candidate] = {}  # by file
        self._unread: dict[str, str] = {}  # with the reason
        self._local = [each for each in site.directory.ignitions if each.version]

    def find(self) -> list[ServedFile]:
        urls = list(dict.fromkeys(each.url for each in boot_urls(self._site) if each.is_ignition))
        if urls := [each for each in urls if "$" not in each]:
            found = [each for url in urls[: limits.SERVED_FILES.maximum] if (each := self._at_url(url))]
            self._read(found)
            # If another machine may be the web server, only a file of this cluster shows that it is this one.
            found = [each for each in found if (each.is_certain and not self._is_theirs(each)) or self._is_ours(each)]
        else:
            found = [] if any(each.ignition_file for each in self._site.boot_entries) else self._under_roots()
        self._add_denials(found)
        self._record(found)
        return found

    @cached_property
    def _own_addresses(self) -> set[str]:
        result = self._vantage.run({"ip addr": VANTAGE_FACTS["ip addr"]}, READ_SECONDS)["ip addr"]
        addresses = (each.address for each in read_addresses(result.get("text", "")))
        return {canonical_ip(each) for each in addresses if not is_loopback(each)}

    def _addresses(self, host: str) -> list[str]:
        with suppress(MissingEvidence):
            return [canonical_ip(host)] if is_address(host) else self._site.dns.addresses_of(host)
        return []

    def _targets(self, request: WebRequest) -> Iterator[tuple[Candidate, Target, str]]:
        """Each with the address at which the request arrives."""
        for server in self._servers:
            for address in self._addresses(request.host) or [""]:
                if server.web_server and (target := server.web_server.target(request._replace(address=address))):
                    yield server, target, address

    def _at_url(self, url: str) -> ServedFile | None:
        """What is installed counts before a copy, and a running server before one that is only installed."""
        targets = list(self._targets(request)) if (request := web_request(url)) else []
        found = []
        for server, target, address in targets:
            is_here = address in self._own_addresses
            rivals = [each for each, _, _ in targets if each.is_installed and each is not server]
            path, is_sure = normpath(target.path), is_here and self._is_in_use(server, rivals)
            if not server.is_installed and (copy := self._copy_of(target)):
                path, is_sure = copy, not (is_here and rivals)
            elif not path.startswith("/"):  # from a folder that is compiled into nginx
                path, is_sure = f"{NGINX_PREFIX}/{path}", False
            is_sure &= self._is_whole(server)
            served = ServedFile(self._vantage.shown(path), url, [target.location], is_sure)
            rank = is_sure, self._exists(path), server.is_installed, self._nearness(path)
            found.append((rank, served, server, target))
        if not found:
            return None
        (_, exists, _, _), served, server, target = max(found, key=lambda each: each[0])
        self._server_of[served.file], served.is_missing = server, not exists
        return None if served.is_missing and target.has_fallback else served

    def _exists(self, path: str) -> bool:
        """A pattern matches nothing in a folder that this user may not enter, so the file is then presumed to exist."""
        (found,) = self._vantage.run({path: {"op": "files", "pattern": escape(path)}}, READ_SECONDS).values()
        if found.get("files"):
            return True
        (result,) = self._vantage.run({path: {"op": "read", "path": path, "match": r"\A"}}, READ_SECONDS).values()
        if not result.get("missing"):
            self._unread[self._vantage.shown(path)] = f"cannot be read: {result.get('error', 'no answer in time')}"
        return not result.get("missing")

    def _is_whole(self, server: Candidate) -> bool:
        return bool(server.web_server and not server.web_server.problems and not server.unreadable)

    def _is_in_use(self, server: Candidate, rivals: list[Candidate]) -> bool:
        """An offline run does not look at processes."""
        if not server.is_installed:
            return False
        return server.file in self._search.installed.in_use if self._search.is_live else not rivals

    def _nearness(self, path: str) -> int:
        """To the install directory. The site's folder may hold the copies of several clusters or attempts."""
        return shared_start(path.split("/"), self._vantage.path(self._site.options.install_dir).split("/"))

    def _copy_of(self, target: Target) -> str:
        """The file in the site's folder whose path ends most like the target's, from the name of its root on."""
        wanted = normpath(target.path).split("/")[::-1]
        below = normpath(target.path).removeprefix(normpath(target.root)).count("/") if "$" not in target.root else 1

        def likeness(path: str) -> tuple[int, int]:
            return shared_start(path.split("/")[::-1], wanted), self._nearness(path)

        best = max(self._search.ignition_files(self._search.root), key=likeness, default="")
        return best if likeness(best)[0] > max(below, 1) else ""

    def _read(self, found: list[ServedFile]) -> None:
        wanted = [each for each in found if not each.is_missing]
        problems: list[Problem] = []
        paths = [escape(self._vantage.path(each.file)) for each in wanted]
        reader = FileReader(self._vantage)
        for served, texts in zip(wanted, reader.matching(paths, problems)):
            if served.file in texts:
                is_verbatim = served.file not in reader.cleaned
                ignition, embedded = read_ignition(texts[served.file], served.file, is_verbatim=is_verbatim)
                served.ignitions, served.cluster = [ignition], _cluster_of(ignition, embedded)
        self._unread |= {each.file: each.reason for each in problems}

    def _is_current(self, served: ServedFile) -> bool:
        return any(
            each.digest == own.digest
            or (each.root_ca and own.root_ca and each.root_ca.fingerprint == own.root_ca.fingerprint)
            for each in served.ignitions
            for own in self._local
        )

    def _is_ours(self, served: ServedFile) -> bool:
        return self._is_current(served) or served.cluster == (self._site.known_domain or None)

    def _is_theirs(self, served: ServedFile) -> bool:
        """A copy of the web root of another cluster in the site's folder."""
        others = {each.domain for each in self._search.folders if each.is_install_dir} - {"", self._site.known_domain}
        return served.cluster in others and not self._server_of[served.file].is_installed

    def _listed(self) -> Iterator[tuple[float, ServedFile]]:
        """The Ignition files under each web root, with their times."""
        search, shown = self._search, self._vantage.shown
        search.add_web_roots()
        for server in sorted(self._servers, key=lambda each: not each.is_installed):
            for root in server.web_server.roots() if server.web_server else ():
                folder = normpath(root.path)
                files = search.ignition_files(folder if server.is_installed else search.root)
                for path, time in files.items():
                    if server.is_installed or f"/{basename(folder)}/" in path.removeprefix(dirname(search.root)):
                        is_sure = not server.is_installed or self._is_in_use(server, [])
                        self._server_of.setdefault(shown(path), server)
                        yield time, ServedFile(shown(path), "", [root.location], is_sure)
        for usual in WEB_ROOTS:  # a server in a container may serve them
            yield from ((time, ServedFile(shown(path))) for path, time in search.ignition_files(usual).items())

    def _under_roots(self) -> list[ServedFile]:
        """Of this cluster's files with one name, the current one counts, or else the newest."""
        listed = {each.file: (time, each) for time, each in reversed(list(self._listed()))}
        newest = [each for _, each in sorted(listed.values(), key=lambda pair: -pair[0])]
        for each in newest[limits.SERVED_FILES.maximum :]:
            self._inputs.passed_over(each.file, limits.SERVED_FILES.exceeded_by("the number of Ignition files"))
        self._read(newest := newest[: limits.SERVED_FILES.maximum])
        own = {each.file for each in self._local}
        names = set(map(basename, own))
        names.update(() if own and names.isdisjoint(_USUAL_NAMES) else _USUAL_NAMES)  # a single node needs none of them
        ours = list(filter(self._is_ours, newest))
        folders = {dirname(each.file) for each in ours}
        for each in (each for each in newest if each not in ours):
            if not each.cluster and dirname(each.file) in folders and basename(each.file) in names:
                ours.append(each)  # damaged or unreadable
            else:
                reason = f"it is for the cluster {each.cluster}" if each.cluster else "it does not name this cluster"
                self._inputs.passed_over(each.file, self._unread.get(each.file, reason))
        chosen = []
        is_generated = bool(self._local) or not self._site.directory.configs
        for name, group in grouped((basename(each.file), each) for each in ours).items():
            # If the install directory lies in a web root too, the nodes may fetch either.
            best = max(group, key=lambda each: (each.file not in own, self._is_current(each)))
            is_ambiguous = best.file not in own and any(each.file in own for each in group)
            best.is_certain &= name in names and is_generated and not is_ambiguous
            chosen.append(best)
            for other in (each for each in group if each is not best):
                self._inputs.passed_over(other.file, f"{best.file} is checked instead")
        return sorted(chosen, key=lambda each: each.file)

    def _accounts(self, server: Candidate | None) -> list[Account]:
        """The server runs as one of these. The modes of a copy say nothing."""
        if not (server and server.web_server and server.is_installed):
            return []
        if account := server.web_server.account():
            return [account]
        is_packaged = self._vantage.path(server.file) in SERVERS[NGINX].main_files
        return [Account(user) for user in NGINX_USERS] if is_packaged else []

    def _add_denials(self, found: list[ServedFile]) -> None:
        accounts = {e.file: self._accounts(self._server_of.get(e.file)) for e in found if e.is_certain}
        requests = {
            file: {"op": "permissions", "path": self._vantage.path(file), "accounts": list(map(list, each))}
            for file, each in accounts.items()
            if each
        }
        results = self._vantage.run(requests, READ_SECONDS) if requests else {}
        for each in (each for each in found if not each.is_missing):
            for path, mode in denials(results.get(each.file, {})):
                users = accounts[each.file]
                who = users[0].user if len(users) == 1 else "its default user"
                each.denials.append(Line(f"mode {mode:04o}; the web server runs as {who}", self._vantage.shown(path)))

    def _record(self, found: list[ServedFile]) -> None:
        inputs = self._inputs
        for each in found:
            server = self._server_of.get(each.file)
            kinds = {each.file: "served Ignition file"} if each.ignitions else {}
            if server and server.web_server:
                configs = (server.file, *(line.file for line in each.directives if line.file))
                kinds |= dict.fromkeys(configs, f"{server.web_server.program} configuration")
            for file, kind in kinds.items():
                if not inputs.is_used(file):
                    inputs.found.add(file)
                    inputs.used(kind, file)
            if each.file in self._unread:
                inputs.passed_over(each.file, self._unread[each.file])
