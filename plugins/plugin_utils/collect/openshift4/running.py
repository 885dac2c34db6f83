"""The configuration that the running HAProxy and web server on the vantage host have loaded."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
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
from ...readers.source import Line
from ..processes import Process, changed_since, processes, started_at
from ..vantage import Vantage
from .file_reader import FileReader
from .load_balancer_files import HAPROXY_FILE
from .process_files import ProcessFiles

_PACKAGED = {
    "nginx": "/etc/nginx/nginx.conf",
    "httpd": "/etc/httpd/conf/httpd.conf",
    "apache2": "/etc/apache2/apache2.conf",
}
_NAMES_A_PORT = re.compile(rf":(?:{'|'.join(str(service.port) for service in SERVICES)})\b")


def running_servers(site: Site4, vantage: Vantage) -> Running:
    """A configuration that cannot be located for certain is left out."""
    running = Running()
    with suppress(MissingEvidence):  # other checks report it
        if site.run_options.wants("lb.running"):
            running.load_balancers = _load_balancers(site, vantage)
        if site.run_options.wants("boot.access"):
            running.web = list(_web_access(site, vantage))
    return running


def _sockets(site: Site4, address: str, port: int) -> list[Socket]:
    if not site.helper:
        return []
    facts = site.helper.facts
    on_port = (each for each in facts.sockets if (each.listener.port, each.listener.protocol) == (port, "tcp"))
    return [each for each in on_port if each.accepts(address, facts.device_of(address))]


def _listening(found: list[Process], sockets: list[Socket]) -> list[Process]:
    pids = {each.listener.pid for each in sockets}
    return [each for each in found if pids.intersection(one.pid for one in (each, *each.children))]


def _last_loaded(vantage: Vantage, process: Process, program: str) -> float | None:
    """A reload keeps the master, and starts new workers."""
    newest = (process, *process.children[:1], *process.children[-1:])
    return max(filter(None, (started_at(vantage, each._replace(words=[program])) for each in newest)), default=None)


def _directives(text: str) -> list[list[str]]:
    return [words for line in text.splitlines() if (words := line.partition("#")[0].split())]


def _load_balancers(site: Site4, vantage: Vantage) -> list[RunningLoadBalancer]:
    ports = [required for required in helper.required_ports(site) if required.service == helper.LOAD_BALANCER]
    given = [vantage.path(each.file) for each in site.files.inputs if each.kind == HAPROXY_FILE]
    if not ports or not given:
        return []
    groups = FileReader(vantage, for_servers=True).matching([escape(path) for path in given], [])
    texts = [_directives(text) for group in groups for text in group.values()]
    found = [each for each in processes(vantage, "load balancer processes", "haproxy") if each.values("-f")]
    sockets = [each for required in ports for each in _sockets(site, required.address, required.port.number)]
    if listening := _listening(found, sockets):
        return [_load_balancer(vantage, each, given, texts) for each in listening]
    # Only root sees which process owns a port, and it may forward to a container.
    guessed = [_load_balancer(vantage, each, given, texts) for each in found]
    return [each for each in guessed if not each.other_files] or guessed


def _load_balancer(
    vantage: Vantage, process: Process, given: list[str], texts: list[list[list[str]]]
) -> RunningLoadBalancer:
    paths = process.values("-f")
    files = ProcessFiles(vantage, process.pid, paths[0])
    loaded = {
        name: text
        for path in paths
        for name, text in files.read(escape(path)).items()
        if name.endswith((".cfg", f"/{path.rpartition('/')[2]}")) or name == vantage.shown(path)  # of a folder, *.cfg
    }
    ours = [name for name, text in loaded.items() if _directives(text) in texts]
    others = [name for name, text in loaded.items() if name not in ours and _NAMES_A_PORT.search(text)]
    if not ours and not others:  # a daemon leaves the folder that a relative path starts from
        ours = [vantage.shown(each) for each in given for path in paths if each.endswith(normpath(join("/", path)))]
        others = [] if ours else paths
    command = Line(" ".join(["haproxy", *(f"-f {path}" for path in paths)]))
    return RunningLoadBalancer(command, others, changed_since(vantage, _last_loaded(vantage, process, "haproxy"), ours))


def _web_access(site: Site4, vantage: Vantage) -> Iterator[WebAccess]:
    requests = [
        (url, request._replace(address=address))
        for url in dict.fromkeys(each.url for each in boot_urls(site))
        if (request := web_request(url))
        for address in site.dns.addresses_of(request.host)
        if site.helper_has(address) and helper.is_used_family(site, address)
    ]
    for process in processes(vantage, "web server processes", "nginx:|httpd|apache2") if requests else ():
        if served := [(url, r) for url, r in requests if _listening([process], _sockets(site, r.address, r.port))]:
            yield from _web_server_rules(vantage, process, served)


def _web_server_rules(vantage: Vantage, process: Process, served: list[tuple[str, WebRequest]]) -> Iterator[WebAccess]:
    is_nginx = process.words[:3] == ["nginx:", "master", "process"] and len(process.words) > 3
    command = process._replace(words=process.words[3:]) if is_nginx else process
    main = _main_file(command, *(("-c", "-p") if is_nginx else ("-f", "-d")))
    if not main.startswith("/"):
        return
    files = ProcessFiles(vantage, process.pid, main)
    if not (top := files.read(escape(main))):
        return
    config: NginxAccess | ApacheAccess
    if is_nginx:
        config = NginxAccess(top, lambda pattern: files.read(join(escape(dirname(main)), pattern)))
    else:
        config = ApacheAccess(top, files.read, "".join(command.values("-d")[-1:]) or dirname(main))
    # Apache replaces its children all the time, so their age does not show a reload.
    changed = changed_since(vantage, _last_loaded(vantage, process, "nginx"), files.texts) if is_nginx else []
    location = Line(f"configuration of {command.program}", next(iter(top)))
    for url, request in served:
        yield WebAccess(url, request.address, location, config.stages(request, files.problems), changed)


def _main_file(command: Process, file_flag: str, folder_flag: str) -> str:
    """Empty for a program outside the package's paths, whose default file is unknown."""
    folder = "".join(command.values(folder_flag)[-1:])
    if named := command.values(file_flag):
        return join(folder, named[-1])
    is_packaged = not folder and dirname(command.words[0]) in ("", "/usr/sbin", "/sbin")
    return _PACKAGED.get(command.program, "") if is_packaged else ""
