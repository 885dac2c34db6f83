"""The configuration that a name server on the vantage host really runs with."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from glob import escape
from posixpath import basename

from ...model.finding import NotSeen
from ...model.openshift4.dns_access import own_name_servers
from ...model.openshift4.site import Site4
from ...readers.dns_access import NameServerConfig
from ...readers.dnsmasq import read_dnsmasq
from ...readers.includes import Include
from ...readers.named_conf import read_named_conf
from ...readers.source import Line, Problem
from ..survey import SURVEY_SECONDS
from ..vantage import Vantage
from .texts import Texts

PROCESSES = "name server processes"
_REQUEST = {
    "op": "run",
    "argv": ["ps", "-eww", "-o", "pid=,ppid=,args="],
    "match": r"^ *\d+ +\d+ (?:\S*/)?(?:named(?:-pkcs11|-sdb)?|dnsmasq)(?: .*)?$",
}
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
    with suppress(NotSeen):  # the check meets the same gap, and says so
        if own_name_servers(site) and not site.installer_makes_dns:
            listed = vantage.run({PROCESSES: _REQUEST}, SURVEY_SECONDS)[PROCESSES].get("text", "")
            rows = [line.split() for line in listed.splitlines()]
            pids = {row[0] for row in rows}
            # dnsmasq forks for its scripts and for each TCP client.
            servers = (_Process(vantage, int(row[0]), row[2:]) for row in rows if row[1] not in pids)
            return [replace(config, pid=each.pid) for each in servers if (config := each.config())]
    return []


class _Process:
    def __init__(self, vantage: Vantage, pid: int, words: list[str]) -> None:
        self._vantage, self.pid, self._words = vantage, pid, words
        self._texts = Texts(vantage, for_servers=True)
        self._problems: list[Problem] = []

    def config(self) -> NameServerConfig | None:
        return self._dnsmasq() if basename(self._words[0]) == "dnsmasq" else self._named()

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
        return read_named_conf(*found[0]).access if len(found) == 1 else None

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
        config = read_dnsmasq(files, include, arguments, is_copy=False).access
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
