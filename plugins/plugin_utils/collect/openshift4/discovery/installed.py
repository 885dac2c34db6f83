"""The configuration of the servers that are installed on the vantage host."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from glob import escape
from posixpath import basename, dirname

from ....knowledge.places import DNSMASQ, HAPROXY, SERVERS, UNREAD_FILES
from ....readers.file_kinds import why_not_in_use
from ....readers.source import Problem
from ...facts import Requests
from ...processes import Process, processes
from ...vantage import READ_SECONDS, Vantage
from ..file_reader import FileReader
from .candidates import Candidate, examined

_PROGRAM_FOLDERS = ("/usr/sbin", "/usr/local/sbin")
PROGRAMS = "programs of servers"


def _patterns(kind: str, main: str) -> list[str]:
    ending = "*.cfg" if kind == HAPROXY else "*"
    return [escape(main), *(f"{escape(dirname(main))}/{folder}/{ending}" for folder in SERVERS[kind].parts)]


def _names_its_folder(main: str, text: str) -> bool:
    return bool(re.search(rf"(?m)^[^\S\n]*conf-dir[^\S\n]*=[^\S\n]*{re.escape(dirname(main))}/dnsmasq\.d\b", text))


def usual_requests() -> Requests:
    """Sent with the search, to save a round trip."""
    patterns = (each for kind in SERVERS for main in SERVERS[kind].main_files for each in _patterns(kind, main))
    programs = [f"{folder}/{kind}" for folder in _PROGRAM_FOLDERS for kind in SERVERS]
    return {
        **{each: {"op": "files", "pattern": each} for each in (*patterns, *UNREAD_FILES)},
        PROGRAMS: {"op": "find", "patterns": programs},
    }


class Installed:
    def __init__(self, vantage: Vantage, reader: FileReader, *, is_live: bool) -> None:
        """Only a live run looks at processes, whose command lines may name other files."""
        self._vantage, self._reader = vantage, reader
        programs = "|".join([*(each.programs for each in SERVERS.values()), r"in\.tftpd"])
        self._processes = processes(vantage, "server processes", programs) if is_live else []
        self._unreadable: dict[str, list[Problem]] = {kind: [] for kind in SERVERS}
        self._seen: set[str] = set()
        self.in_use: set[str] = set()  # the main files of running servers

    def _running(self, programs: str) -> Iterator[Process]:
        return (each for each in self._processes if re.fullmatch(programs, each.program))

    def main_files(self, kind: str) -> list[str]:
        server, named = SERVERS[kind], []
        for process in self._running(server.programs):
            paths = process.values(server.file_flag) + re.findall(r"--conf-file[= ](\S+)", " ".join(process.words))
            # libvirt writes the files of its own dnsmasq, which an admin cannot edit.
            own = [
                path
                for path in paths[:1]
                if path.startswith("/") and not path.startswith(("/dev/", "/var/lib/libvirt/"))
            ]
            named += own
            self.in_use.update(map(self._vantage.shown, own if paths else server.main_files))
        return list(dict.fromkeys([*named, *server.main_files]))

    def candidates(self, kinds: Collection[str]) -> Iterator[Candidate]:
        for kind, main in [(each, file) for each in kinds for file in self.main_files(each)]:
            problems: list[Problem] = []
            top, *parts = self._reader.matching(_patterns(kind, main), problems)
            texts = top | {f: text for part in parts for f, text in part.items() if not why_not_in_use(f, text, part)}
            self._unreadable[kind] += problems
            if kind == DNSMASQ and any(_names_its_folder(main, text) for text in top.values()):
                texts = top  # the option may leave some files out
            if texts and (top or kind == DNSMASQ):
                self._seen.add(kind)
                candidate = Candidate(kind, texts, is_installed=True)
                yield examined(self._reader, candidate, {})
                self._unreadable[kind] += candidate.unreadable

    def unreadable(self, kind: str, programs: Collection[str]) -> list[Problem]:
        """The files of an installed server that this user may not read."""
        if self._unreadable[kind] or kind in self._seen or kind not in map(basename, programs):
            return self._unreadable[kind]
        # A pattern matches nothing in a folder that the user may not enter.
        requests = {main: {"op": "read", "path": main, "match": r"\A"} for main in SERVERS[kind].main_files}
        results = self._vantage.run(requests, READ_SECONDS).items()
        denied = {main: each["error"] for main, each in results if each.get("missing") is False}
        return [Problem(main, 0, f"cannot be read: {error}", "") for main, error in denied.items()]

    def tftp_roots(self) -> list[str]:
        return [
            each.words[-1] for each in self._running(r"in\.tftpd") if each.words[-1].startswith("/") and each.words[1:]
        ]
