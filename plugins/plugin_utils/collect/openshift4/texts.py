"""Getting the text of files, and of the files that they include."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache
from glob import escape
from pathlib import PurePosixPath
from posixpath import basename, dirname
from typing import Any

from ... import limits
from ...evidence.inputs import CONTROLLER
from ...readers.file_kinds import unsupported_kind, why_bystander
from ...readers.includes import Include
from ...readers.source import Problem
from ...readers.text import overlong_line, without_colours
from ..vantage import READ_SECONDS, Vantage
from .inputs import InputLog

_SYSTEM_FOLDERS = ("/etc/", "/usr/", "/var/lib/", "/var/named/")
_MENU_FOLDER = "pxelinux.cfg"  # of a TFTP root
_STRAY_COLOUR = re.compile(r"(?mi)^(?![ \t]*(?:[#;]|(?:say|menu|echo) )).*\x1b")


def _has_bare_returns(text: str) -> bool:
    return "\r" in text.strip() and "\n" not in text.strip()


def _obstacle(name: str, file: dict[str, Any], for_servers: bool) -> Problem | None:
    """Why the file cannot be used."""
    if file.get("too_large"):
        fix = "Give a copy with only what concerns the cluster."
        return Problem(name, 0, limits.FILE_SIZE.passed_by("the file"), fix)
    if "text" not in file:
        return Problem(name, 0, f"cannot be read: {file['error']}", "Check the file and its permissions.")
    if "\0" in file["text"]:
        return Problem(name, 0, "it is not plain text; it may be saved as UTF-16", "Save it as UTF-8.")
    if for_servers and _has_bare_returns(file["text"]):
        fix = "Save it with Unix line ends."
        return Problem(name, 0, "its lines end in a bare carriage return", fix, fatal=not file.get("in_folder"))
    if for_servers and (number := overlong_line(file["text"], limits.SERVER_LINE.most)):
        fix = "Split it, or give a copy without it."
        return Problem(name, number, limits.SERVER_LINE.passed_by("the line"), fix, fatal=False)  # it may be valid
    return None


def _is_bystander(file: dict[str, Any]) -> bool:
    """Images and Ignition files, which are one long line, often share a folder with what is looked for."""
    if not file.get("in_folder") or "text" not in file:
        return bool(file.get("in_folder") and file.get("too_large"))
    return "\0" in file["text"] or file["text"].lstrip().startswith("{")


class Texts:
    """Files go by the names that findings show."""

    def __init__(self, vantage: Vantage, inputs: InputLog | None = None, *, for_servers: bool = False) -> None:
        """Unlike servers' files, YAML, JSON and logs may have any line end, and lines of any length."""
        self._vantage, self._for_servers = vantage, for_servers
        self.inputs = inputs or InputLog(CONTROLLER)
        self._first_colours: dict[str, int] = {}  # a line number
        self.from_folders: set[str] = set()  # not named by the user, so they may be about something else
        self._passed_over: dict[str, str] = {}  # in folders, with the reason
        self._subfolders: list[str] = []

    def note_kind(self, names: Iterable[str], kind: str) -> None:
        """For the report's inputs: these files were used, and as what."""
        for name in names:
            self.inputs.used(name, kind)

    def note_unused(self, names: Iterable[str], reason: str) -> None:
        for name in names:
            self.inputs.unused(name, reason)

    def note_foreign(self, name: str, text: str, expected: str, problems: list[Problem]) -> None:
        """Not what was looked for. That is a problem only if the user named the file."""
        if kind := unsupported_kind(text):
            self.inputs.unjudged(name, kind)
            return
        reason = f"this is not {expected}" if text.strip() else "the file is empty"
        self.note_unused([name], reason)
        if name not in self.from_folders:
            problems.append(Problem(name, 0, reason, "Give the file that the server really reads."))

    def matching(
        self, patterns: list[str], problems: list[Problem], *, broad: Collection[str] = ()
    ) -> list[dict[str, str]]:
        """For each pattern, the files that match and those in the folders that match.

        A `broad` pattern takes in bystanders, as a folder does.
        """
        requests = {pattern: {"op": "files", "pattern": pattern} for pattern in patterns}
        results = self._vantage.run(requests, READ_SECONDS) if requests else {}
        groups = []
        for pattern in patterns:
            texts: dict[str, str] = {}
            groups.append(texts)
            if "files" not in results[pattern]:
                reason = results[pattern].get("error", "no answer in time")
                problems.append(
                    Problem(self._vantage.shown(pattern), 0, f"cannot be read: {reason}", "Check the path.")
                )
            self._subfolders += results[pattern].get("folders", [])
            for path, file in sorted(results[pattern].get("files", {}).items()):
                name = self._vantage.shown(path)
                file["in_folder"] = file.get("in_folder") or pattern in broad
                if file["in_folder"]:
                    self.from_folders.add(name)
                if not (obstacle := _obstacle(name, file, self._for_servers)):
                    text = file["text"].replace("\r", "\n") if _has_bare_returns(file["text"]) else file["text"]
                    texts[name] = without_colours(text)
                    # A boot menu may colour what it shows, and servers skip their comments.
                    stray = _STRAY_COLOUR.search(text) if self._for_servers else re.search("\x1b", text)
                    if stray and texts[name] != text:
                        self._first_colours[name] = text.count("\n", 0, stray.start()) + 1
                elif _is_bystander(file) or (file.get("in_folder") and why_bystander(name, "")):
                    self._passed_over[name] = why_bystander(name, "") or "it is too large, or is no text file"
                else:
                    problems.append(obstacle)
        return groups

    def given(self, typed: list[str], problems: list[Problem]) -> dict[str, str]:
        paths = [self._vantage.path(each) for each in typed]
        patterns = [path if "*" in path else escape(path) for path in paths]
        failures: list[Problem] = []
        self._passed_over, self._subfolders = {}, []
        groups = self.matching(patterns, failures, broad=[path for path in paths if "*" in path and self._for_servers])
        menus = [escape(folder) for folder in self._subfolders if basename(folder) == _MENU_FOLDER]
        groups += self.matching(menus, failures)
        files = {name: text for texts in groups for name, text in texts.items()}
        for folder in (folder for folder in self._subfolders if escape(folder) not in menus):
            self._passed_over[self._vantage.shown(folder)] = "subfolders are read only if they are named"
        for name, texts in zip(map(self._vantage.shown, paths), groups):
            if texts or any(each.startswith(f"{name}/") for each in files):
                continue
            if any(each.startswith(f"{name}/") for each in self._passed_over):
                failures.append(
                    Problem(name, 0, "the folder holds no file to read", "Name the file, or its subfolder.")
                )
            elif not any(failure.file.startswith(name) for failure in failures):
                failures.append(Problem(name, 0, f"there is no such file on {self._vantage.name}", self.path_fix))
        problems += failures
        for name, reason in (*self._passed_over.items(), *((each.file, each.reason) for each in failures)):
            self.inputs.unused(name, reason)
        for name in files:
            self.inputs.seen(name)
        return files

    @property
    def path_fix(self) -> str:
        elsewhere = " If it is on another host, name that host in shiftready_vantage."
        return "Correct the path." + elsewhere * (self.inputs.host == CONTROLLER)

    def colour_problems(self, names: Iterable[str]) -> list[Problem]:
        """The colours are gone from the texts. They are no failure, as the file may be a copy made from a screen."""
        reason = "the file holds a terminal's colour codes, which the program that reads it refuses"
        fix = "If this is the file in use, save it again without colours."
        lines = {name: self._first_colours[name] for name in names if name in self._first_colours}
        return [Problem(name, line, reason, fix, fatal=False, partial=False) for name, line in lines.items()]

    def includer(self, main: str, given: dict[str, str], problems: list[Problem]) -> Include:
        """A configuration may be a copy. Then its includes lie beside it, and this host's /etc is not meant."""
        path = self._vantage.path(main)
        folder = escape(str(PurePosixPath(path).parent))

        @cache
        def include(pattern: str) -> dict[str, str]:
            parts = PurePosixPath(pattern).parts[pattern.startswith("/") :]
            # A bare * beside the copy would take in every file there.
            beside = [
                "/".join((folder, *parts[start:]))
                for start in range(len(parts))
                if start == 0 or "*" not in parts[start]
            ]
            is_meant = pattern.startswith("/") and (
                path.startswith(_SYSTEM_FOLDERS) or not pattern.startswith(_SYSTEM_FOLDERS)
            )
            obstacles: list[Problem] = []
            found = next(filter(None, self.matching([*[pattern][:is_meant], *beside], obstacles)), {})
            if found:  # then the other places were not meant
                obstacles = [each for each in obstacles if dirname(each.file) in map(dirname, found)]
            problems.extend(replace(each, fatal=False) for each in dict.fromkeys(obstacles))
            named = {
                name: text for name, text in given.items() if parts and fnmatchcase(PurePosixPath(name).name, parts[-1])
            }
            included = {name: text for name, text in (found or named).items() if name != main}
            for name in included:
                self.inputs.included(name)
            return included

        return include

    def is_installed(self, name: str) -> bool:
        return self._vantage.path(name).startswith("/etc/")
