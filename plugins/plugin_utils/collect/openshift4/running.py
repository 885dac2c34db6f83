"""Finding the files that HAProxy and the web server on the vantage host run with."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from glob import escape
from posixpath import dirname, join, normpath

from ...evidence.running import Running, RunningLoadBalancer, WebAccess
from ...knowledge.site4 import SERVICES
from ...model.finding import MissingEvidence
from ...model.openshift4 import helper
from ...model.openshift4.boot.urls import boot_urls
from ...model.openshift4.site import Site4
from ...readers.boot.apache import ApacheAccess
from ...readers.boot.nginx_access import NginxAccess
from ...readers.boot.web_request import WebRequest, web_request
from ...readers.host.listeners import Socket
from ...readers.source import Line, Problem
from ..processes import Process, changed_since, processes, started_at
from ..vantage import Vantage
from .load_balancer_files import HAPROXY_FILE
from .texts import Texts

LOAD_LBS, WEB_SERVERS = "load balancer processes", "web server processes"
_PACKAGED = {
    "nginx": "/etc/nginx/nginx.conf",
    "httpd": "/etc/httpd/conf/httpd.conf",
    "apache2": "/etc/apache2/apache2.conf",
}
_NAMES_A_PORT = re.compile(rf":(?:{'|'.join(str(service.port) for service in SERVICES)})\b")


def running_servers(site: Site4, vantage: Vantage) -> Running:
    """What cannot be found with certainty is left out."""
    running = Running()
    with suppress(MissingEvidence):  # other checks meet the same gap, and say so
        if site.run_options.wants("lb.running"):
            running.load_balancers = _load_balancers(site, vantage)
        if site.run_options.wants("boot.access"):
            running.web = list(_web_access(site, vantage))
    return running


def _sockets(site: Site4, address: str, port: int) -> list[Socket]:
    if not site.helper:
        return []
    survey = site.helper.survey
    on_port = (each for each in survey.sockets if (each.listener.port, each.listener.protocol) == (port, "tcp"))
    return [each for each in on_port if each.hears(address, survey.device_of(address))]


def _holding(found: list[Process], sockets: list[Socket]) -> list[Process]:
    pids = {each.listener.pid for each in sockets}
    return [each for each in found if pids.intersection(one.pid for one in (each, *each.children))]


def _last_loaded(vantage: Vantage, process: Process, program: str) -> float | None:
    """A reload keeps the master, and starts new workers."""
    newest = (process, *process.children[:1], *process.children[-1:])
    return max(filter(None, (started_at(vantage, each._replace(words=[program])) for each in newest)), default=None)


class _Files:
    """As a process sees them. In a container they are not the host's."""

    def __init__(self, vantage: Vantage, pid: int, sample: str) -> None:
        self._texts, self._pid = Texts(vantage, for_servers=True), pid
        self.problems: list[Problem] = []
        self._root = f"/proc/{pid}/root"
        inside, outside = self._texts.matching([self._root + escape(sample), escape(sample)], [])
        if not inside or [*inside.values()] == [*outside.values()]:  # HAProxy enters its chroot after reading
            self._root = ""

    def read(self, pattern: str) -> dict[str, str]:
        whole = self._root + pattern if pattern.startswith("/") else f"/proc/{self._pid}/cwd/{pattern}"
        return self._texts.matching([whole], self.problems)[0]


def _meaning(text: str) -> list[list[str]]:
    return [words for line in text.splitlines() if (words := line.partition("#")[0].split())]


def _load_balancers(site: Site4, vantage: Vantage) -> list[RunningLoadBalancer]:
    duties = [duty for duty in helper.required_ports(site) if duty.service == helper.LOAD_BALANCER]
    judged = [vantage.path(each.file) for each in site.files.inputs if each.kind == HAPROXY_FILE]
    if not duties or not judged:
        return []
    groups = Texts(vantage, for_servers=True).matching([escape(path) for path in judged], [])
    texts = [_meaning(text) for group in groups for text in group.values()]
    found = [each for each in processes(vantage, LOAD_LBS, "haproxy") if each.values("-f")]
    sockets = [each for duty in duties for each in _sockets(site, duty.address, duty.port.number)]
    if holding := _holding(found, sockets):
        return [_load_balancer(vantage, each, judged, texts) for each in holding]
    # Only root sees who holds a port, and a container may lie behind it.
    guessed = [_load_balancer(vantage, each, judged, texts) for each in found]
    return [each for each in guessed if not each.other_files] or guessed


def _load_balancer(
    vantage: Vantage, process: Process, judged: list[str], texts: list[list[list[str]]]
) -> RunningLoadBalancer:
    paths = process.values("-f")
    files = _Files(vantage, process.pid, paths[0])
    loaded = {
        name: text
        for path in paths
        for name, text in files.read(escape(path)).items()
        if name.endswith((".cfg", f"/{path.rpartition('/')[2]}")) or name == vantage.shown(path)  # of a folder, *.cfg
    }
    ours = [name for name, text in loaded.items() if _meaning(text) in texts]
    others = [name for name, text in loaded.items() if name not in ours and _NAMES_A_PORT.search(text)]
    if not ours and not others:  # a daemon leaves the folder that a relative path starts from
        ours = [vantage.shown(each) for each in judged for path in paths if each.endswith(normpath(join("/", path)))]
        others = [] if ours else paths
    command = Line(" ".join(["haproxy", *(f"-f {path}" for path in paths)]))
    return RunningLoadBalancer(command, others, changed_since(vantage, _last_loaded(vantage, process, "haproxy"), ours))


def _web_access(site: Site4, vantage: Vantage) -> Iterator[WebAccess]:
    requests = {
        (url, address): request
        for url in dict.fromkeys(each.url for each in boot_urls(site))
        if (request := web_request(url))
        for address in site.dns.addresses_of(request.host)
        if site.helper_has(address) and helper.is_used_family(site, address)
    }
    found = processes(vantage, WEB_SERVERS, "nginx:|httpd|apache2") if requests else []
    servers: dict[int, _WebServer] = {}
    for (url, address), request in requests.items():
        for process in _holding(found, _sockets(site, address, request.port)):
            if process.pid not in servers:
                servers[process.pid] = _WebServer(vantage, process)
            yield from servers[process.pid].access(url, request._replace(address=address))


class _WebServer:
    def __init__(self, vantage: Vantage, process: Process) -> None:
        self._config: NginxAccess | ApacheAccess | None = None
        self._changed: list[Line] = []
        is_nginx = process.words[:3] == ["nginx:", "master", "process"] and len(process.words) > 3
        command = process._replace(words=process.words[3:]) if is_nginx else process
        main = _main_file(command, *(("-c", "-p") if is_nginx else ("-f", "-d")))
        if not main.startswith("/"):
            return
        files, names = _Files(vantage, process.pid, main), {}

        @cache
        def include(pattern: str) -> dict[str, str]:
            found = files.read(pattern)
            names.update(dict.fromkeys(found))
            return found

        if not (top := include(escape(main))):
            return
        self._location, self._problems = Line(f"configuration of {command.program}", next(iter(top))), files.problems
        if is_nginx:
            self._config = NginxAccess(top, lambda pattern: include(join(escape(dirname(main)), pattern)))
            # Apache replaces its children all the time, so their age shows no reload.
            self._changed = changed_since(vantage, _last_loaded(vantage, process, "nginx"), names)
        else:
            self._config = ApacheAccess(top, include, "".join(command.values("-d")[-1:]) or dirname(main))

    def access(self, url: str, request: WebRequest) -> Iterator[WebAccess]:
        if self._config:
            stages = self._config.stages(request, self._problems)
            yield WebAccess(url, request.address, self._location, stages, self._changed)


def _main_file(command: Process, file_flag: str, folder_flag: str) -> str:
    """A program that was built elsewhere than its package has a default of its own."""
    folder = "".join(command.values(folder_flag)[-1:])
    if named := command.values(file_flag):
        return join(folder, named[-1])
    is_packaged = not folder and dirname(command.words[0]) in ("", "/usr/sbin", "/sbin")
    return _PACKAGED.get(command.program, "") if is_packaged else ""
