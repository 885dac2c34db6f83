"""The configuration that the running name server on the vantage host has loaded."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email.utils import mktime_tz, parsedate_tz
from glob import escape

from ...model.finding import MissingEvidence
from ...model.openshift4.dns.name_servers import local_name_servers
from ...model.openshift4.dns.views import split_zones
from ...model.openshift4.site import Site4
from ...readers.dns.access import NameServerConfig
from ...readers.dns.dnsmasq import read_dnsmasq
from ...readers.dns.named_conf import read_named_conf
from ...readers.source import Line
from ..facts import FACTS_SECONDS
from ..processes import Process, changed_since, processes, started_at
from ..vantage import Vantage
from .process_files import ProcessFiles

_PROGRAMS = r"named(?:-pkcs11|-sdb)?|dnsmasq"
# Without -s, rndc.conf may send it to another machine.
_STATUS = {"op": "run", "argv": ["rndc", "-s", "127.0.0.1", "status"], "match": r"^(?:boot time|last configured): .*"}
_STARTUP_SECONDS = 10
_NAMED_CONFS = ("/etc/named.conf", "/etc/bind/named.conf")
_DNSMASQ_CONF = "/etc/dnsmasq.conf"
_SHORT_WITH_VALUE = {
    "C": "conf-file",
    "7": "conf-dir",
    "i": "interface",
    "I": "except-interface",
    "a": "listen-address",
    "p": "port",
}


def running_name_servers(site: Site4, vantage: Vantage) -> list[NameServerConfig]:
    """Only if this host is the nodes' name server. A configuration that cannot be located for certain is left out."""
    with suppress(MissingEvidence):  # dns.access reports it
        if local_name_servers(site) and site.topology.needs_dns:
            found = (_config(vantage, each) for each in processes(vantage, "name server processes", _PROGRAMS))
            return [replace(each, zones_in_other_view=split_zones(site, each)) for each in found if each]
    return []


def _config(vantage: Vantage, process: Process) -> NameServerConfig | None:
    config = (_dnsmasq if process.program == "dnsmasq" else _named)(vantage, process)
    return replace(config, pid=process.pid) if config else None


def _named(vantage: Vantage, process: Process) -> NameServerConfig | None:
    paths = [named] if (named := _flag(process, "c")) else _NAMED_CONFS
    roots = {
        path: ProcessFiles(vantage, process.pid, path, _flag(process, "t"), all_or_none=True)
        for path in paths
        if path.startswith("/")
    }
    found = [(top, files.read) for path, files in roots.items() if (top := files.read(escape(path)))]
    if len(found) != 1:
        return None
    conf, started = read_named_conf(*found[0]), started_at(vantage, process)
    if started and changed_since(vantage, started, conf.files):
        conf.access.changed = changed_since(vantage, _last_reload(vantage, started), conf.files)
    return conf.access


def _flag(process: Process, letter: str) -> str:
    found = re.search(rf" -[46fg]*{letter} ?(\S+)", " ".join(process.words))
    return found[1] if found else ""


def _last_reload(vantage: Vantage, started: float) -> float:
    """named records the time of each successful reload. rndc may be disabled, or reach another named."""
    status = vantage.run({"rndc status": _STATUS}, FACTS_SECONDS)["rndc status"].get("text", "")
    dates = (parsedate_tz(line.partition(": ")[2]) for line in sorted(status.splitlines()))
    times = [mktime_tz(date) for date in dates if date]
    is_this_one = len(times) == 2 and abs(times[0] - started) < _STARTUP_SECONDS
    return max(started, times[1]) if is_this_one else started


def _dnsmasq(vantage: Vantage, process: Process) -> NameServerConfig | None:
    options = list(_dnsmasq_options(process.words[1:]))
    confs = [each.partition("=")[2] for each in options if each.partition("=")[0] == "conf-file"]
    main = next((each for each in confs or [_DNSMASQ_CONF] if each not in ("", "/dev/null")), "")
    files = ProcessFiles(vantage, process.pid, main or _DNSMASQ_CONF, all_or_none=True)
    source = f"the command line of dnsmasq (pid {process.pid})"
    # NetworkManager starts it without a file.
    if not (top := files.read(escape(main)) if main else {source: ""}):
        return None
    handled = ("conf-file", "conf-file=", "conf-file=/dev/null", f"conf-file={main}")
    arguments = [Line(each, source) for each in options if each not in handled]
    dnsmasq = read_dnsmasq(top, files.read, arguments, is_copy=False)
    config, on_disk = dnsmasq.access, [file for file in dnsmasq.read_once if file != source]
    config.changed = changed_since(vantage, started_at(vantage, process), on_disk)
    config.options.unread += (Line(problem.reason, problem.file) for problem in files.problems)
    return config


def _dnsmasq_options(words: list[str]) -> Iterator[str]:
    for word, following in zip(words, [*words[1:], "-"]):
        if word.startswith("--"):
            takes_next = word[2:] in _SHORT_WITH_VALUE.values() and not following.startswith("-")
            yield f"{word[2:]}={following}" if takes_next else word[2:]
        elif found := re.fullmatch(r"-([bdkDEhnqRz]*)(?:([C7iIap])(.*))?", word):
            yield from ["bind-interfaces"] * ("z" in found[1])
            yield from [f"{_SHORT_WITH_VALUE[found[2]]}={found[3] or following}"] if found[2] else []
