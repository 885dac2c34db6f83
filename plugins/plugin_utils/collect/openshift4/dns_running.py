"""The configuration that a name server on the vantage host really runs with."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from email.utils import mktime_tz, parsedate_tz
from functools import cache
from glob import escape

from ...model.finding import MissingEvidence
from ...model.openshift4.dns.name_servers import local_name_servers
from ...model.openshift4.dns.views import split_zones
from ...model.openshift4.site import Site4
from ...readers.dns.access import NameServerConfig
from ...readers.dns.dnsmasq import read_dnsmasq
from ...readers.dns.named_conf import read_named_conf
from ...readers.includes import Include
from ...readers.source import Line, Problem
from ..processes import Process, changed_since, processes, started_at
from ..survey import SURVEY_SECONDS
from ..vantage import Vantage
from .texts import Texts

PROCESSES = "name server processes"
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
    """Only where the nodes' name server is this host. What cannot be found with certainty is left out."""
    with suppress(MissingEvidence):  # the check meets the same gap, and says so
        if local_name_servers(site) and site.topology.needs_dns:
            found = (_Server(vantage, each).config() for each in processes(vantage, PROCESSES, _PROGRAMS))
            return [replace(each, seen_otherwise=split_zones(site, each)) for each in found if each]
    return []


class _Server:
    def __init__(self, vantage: Vantage, process: Process) -> None:
        self._vantage, self._process, self.pid, self._words = vantage, process, process.pid, process.words
        self._texts = Texts(vantage, for_servers=True)
        self._problems: list[Problem] = []

    def config(self) -> NameServerConfig | None:
        config = self._dnsmasq() if self._process.program == "dnsmasq" else self._named()
        return replace(config, pid=self.pid) if config else None

    def _last_configured(self, started: float) -> float:
        """named notes the time of each reload that succeeds. rndc may be off, or reach another named."""
        status = self._vantage.run({"rndc status": _STATUS}, SURVEY_SECONDS)["rndc status"].get("text", "")
        dates = (parsedate_tz(line.partition(": ")[2]) for line in sorted(status.splitlines()))
        times = [mktime_tz(date) for date in dates if date]
        is_this_one = len(times) == 2 and abs(times[0] - started) < _STARTUP_SECONDS
        return max(started, times[1]) if is_this_one else started

    def _flag(self, letter: str) -> str:
        found = re.search(rf" -[46fg]*{letter} ?(\S+)", " ".join(self._words))
        return found[1] if found else ""

    def _read(self, pattern: str) -> dict[str, str]:
        """Empty unless every file that matches could be read."""
        problems: list[Problem] = []
        (found,) = self._texts.matching([pattern], problems)
        self._problems += problems
        return {} if problems else found

    def _includer(self, main: str, chroot: str = "") -> Include:
        """In a chroot or a container the process sees other files than this host."""
        inside, outside = self._read(f"/proc/{self.pid}/root{escape(main)}"), self._read(escape(chroot + main))
        root = f"/proc/{self.pid}/root" if inside and [*inside.values()] != [*outside.values()] else escape(chroot)

        @cache
        def include(pattern: str) -> dict[str, str]:
            return self._read(root + pattern if pattern.startswith("/") else f"/proc/{self.pid}/cwd/{pattern}")

        return include

    def _named(self) -> NameServerConfig | None:
        paths = [self._flag("c")] if self._flag("c") else _NAMED_CONFS
        readers = [(path, self._includer(path, self._flag("t"))) for path in paths if path.startswith("/")]
        found = [(files, include) for path, include in readers if (files := include(escape(path)))]
        if len(found) != 1:
            return None
        conf, started = read_named_conf(*found[0]), started_at(self._vantage, self._process)
        if started and changed_since(self._vantage, started, conf.files):
            conf.access.changed = changed_since(self._vantage, self._last_configured(started), conf.files)
        return conf.access

    def _dnsmasq(self) -> NameServerConfig | None:
        options = list(self._dnsmasq_options())
        confs = [each.partition("=")[2] for each in options if each.partition("=")[0] == "conf-file"]
        main = next((each for each in confs or [_DNSMASQ_CONF] if each not in ("", "/dev/null")), "")
        include = self._includer(main or _DNSMASQ_CONF)
        source = f"the command line of dnsmasq (pid {self.pid})"
        # NetworkManager starts it without a file.
        if not (files := include(escape(main)) if main else {source: ""}):
            return None
        others = [each for each in options if each not in ("conf-file", "conf-file=", "conf-file=/dev/null")]
        arguments = [Line(each, source) for each in others if each != f"conf-file={main}"]
        self._problems.clear()
        dnsmasq = read_dnsmasq(files, include, arguments, is_copy=False)
        config, on_disk = dnsmasq.access, [file for file in dnsmasq.read_once if file != source]
        config.changed = changed_since(self._vantage, started_at(self._vantage, self._process), on_disk)
        config.options.unread += (Line(problem.reason, problem.file) for problem in self._problems)
        return config

    def _dnsmasq_options(self) -> Iterator[str]:
        words = self._words[1:]
        for word, following in zip(words, [*words[1:], "-"]):
            if word.startswith("--"):
                takes_next = word[2:] in _SHORT_WITH_VALUE.values() and not following.startswith("-")
                yield f"{word[2:]}={following}" if takes_next else word[2:]
            elif found := re.fullmatch(r"-([bdkDEhnqRz]*)(?:([C7iIap])(.*))?", word):
                yield from ["bind-interfaces"] * ("z" in found[1])
                yield from [f"{_SHORT_WITH_VALUE[found[2]]}={found[3] or following}"] if found[2] else []
