"""Reading the text of files on the vantage host, and of the files that they include."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache
from glob import escape
from pathlib import PurePosixPath
from posixpath import basename, dirname

from ... import limits
from ...evidence.host import ProbeResult
from ...evidence.inputs import CONTROLLER
from ...readers.file_kinds import unsupported_kind, why_unrelated
from ...readers.includes import Include
from ...readers.installer.agent_config import is_agent_file
from ...readers.source import Problem
from ...readers.text import overlong_line, without_colours
from ..vantage import READ_SECONDS, Vantage
from .input_log import InputLog

_SYSTEM_FOLDERS = ("/etc/", "/usr/", "/var/lib/", "/var/named/")
_MENU_FOLDER = "pxelinux.cfg"  # of a TFTP root
_STRAY_COLOUR = re.compile(r"(?mi)^(?![ \t]*(?:[#;]|(?:say|menu|echo) )).*\x1b")


def _has_bare_returns(text: str) -> bool:
    return "\r" in text.strip() and "\n" not in text.strip()


def _why_unreadable(name: str, file: ProbeResult, for_servers: bool) -> Problem | None:
    if file.get("too_large"):
        fix = "Give a copy with only the cluster's entries."
        return Problem(name, 0, limits.FILE_SIZE.exceeded_by("the file"), fix)
    if "text" not in file:
        return Problem(name, 0, f"cannot be read: {file['error']}", "Check the file and its permissions.")
    if "\0" in file["text"]:
        return Problem(name, 0, "it is not plain text; it may be saved as UTF-16", "Save it as UTF-8.")
    if for_servers and _has_bare_returns(file["text"]):
        fix = "Save it with Unix line endings."
        return Problem(name, 0, "its lines end in a bare carriage return", fix, fatal=not file.get("in_folder"))
    if for_servers and (number := overlong_line(file["text"], limits.SERVER_LINE.maximum)):
        fix = "Split it, or give a copy without it."
        return Problem(name, number, limits.SERVER_LINE.exceeded_by("the line"), fix, fatal=False)  # it may be valid
    return None


def _why_skipped(name: str, file: ProbeResult) -> str:
    """For an unreadable file in a folder. Images and Ignition files (one long line) often share the folder."""
    text = file.get("text", "")
    is_data = file.get("too_large") or "\0" in text or text.lstrip().startswith("{")
    return why_unrelated(name, "") or ("it is too large, or not a text file" if is_data else "")


class FileReader:
    """Files are keyed by the names that findings show."""

    def __init__(
        self, vantage: Vantage, inputs: InputLog | None = None, *, for_servers: bool = False, for_logs: bool = False
    ) -> None:
        """Set `for_servers` for servers' configuration. YAML, JSON and logs may have any line ending and length."""
        self._vantage, self._for_servers, self._for_logs = vantage, for_servers, for_logs
        self.inputs = inputs or InputLog(CONTROLLER)
        self._first_colours: dict[str, int] = {}  # a line number
        self.from_folders: set[str] = set()  # not named by the user, so they may be unrelated
        self.cleaned: set[str] = set()  # their texts are without their colours or bare carriage returns
        self._skipped: dict[str, str] = {}  # in folders, with the reason
        self._subfolders: list[str] = []

    def wrong_kind(self, name: str, text: str, expected: str, problems: list[Problem]) -> None:
        """Record a file that is not of the expected kind. That is a problem only if the user named it."""
        if kind := unsupported_kind(text):
            self.inputs.unsupported(name, kind)
            return
        if is_agent_file(text):
            self.inputs.unused(name, "the agent-based installer's files are read only in the install directory")
            return
        reason = f"this is not {expected}" if text.strip() else "the file is empty"
        self.inputs.unused(name, reason)
        if name not in self.from_folders:
            problems.append(Problem(name, 0, reason, "Give the file that the server reads."))

    def matching(
        self, patterns: list[str], problems: list[Problem], *, broad: Collection[str] = ()
    ) -> list[dict[str, str]]:
        """For each pattern, the matching files and those in matching folders. A `broad` one counts as a folder."""
        requests = {pattern: {"op": "files", "pattern": pattern, "is_log": self._for_logs} for pattern in patterns}
        results = self._vantage.run(requests, READ_SECONDS) if requests else {}
        groups = []
        for pattern in patterns:
            texts: dict[str, str] = {}
            groups.append(texts)
            if "files" not in results[pattern]:
                reason = results[pattern].get("error", "no answer in time")
                name = self._vantage.shown(pattern)
                problems.append(Problem(name, 0, f"cannot be read: {reason}", "Check the path."))
            self._subfolders += results[pattern].get("folders", [])
            for path, file in sorted(results[pattern].get("files", {}).items()):
                name = self._vantage.shown(path)
                file["in_folder"] = file.get("in_folder") or pattern in broad
                if file["in_folder"]:
                    self.from_folders.add(name)
                if self._for_logs and "text" in file:  # their reader cleans them, and knows a journal's binary fields
                    texts[name] = file["text"]
                elif not (problem := _why_unreadable(name, file, self._for_servers)):
                    text = file["text"].replace("\r", "\n") if _has_bare_returns(file["text"]) else file["text"]
                    texts[name] = without_colours(text)
                    self.cleaned.update([name] * (texts[name] != file["text"]))
                    # A boot menu may colour what it shows, and servers skip their comments.
                    stray = _STRAY_COLOUR.search(text) if self._for_servers else re.search("\x1b", text)
                    if stray and texts[name] != text:
                        self._first_colours[name] = text.count("\n", 0, stray.start()) + 1
                elif file["in_folder"] and (reason := _why_skipped(name, file)):
                    self._skipped[name] = reason
                else:
                    problems.append(problem)
        return groups

    def given(self, typed: list[str], problems: list[Problem]) -> dict[str, str]:
        paths = [self._vantage.path(each) for each in typed]
        patterns = [path if "*" in path else escape(path) for path in paths]
        failures: list[Problem] = []
        self._skipped, self._subfolders = {}, []
        groups = self.matching(patterns, failures, broad=[path for path in paths if "*" in path and self._for_servers])
        menus = [escape(folder) for folder in self._subfolders if basename(folder) == _MENU_FOLDER]
        groups += self.matching(menus, failures)
        files = {name: text for texts in groups for name, text in texts.items()}
        for folder in (folder for folder in self._subfolders if escape(folder) not in menus):
            self._skipped[self._vantage.shown(folder)] = "subfolders are read only if they are named"
        for name, texts in zip(map(self._vantage.shown, paths), groups):
            if texts or any(each.startswith(f"{name}/") for each in files):
                continue
            if any(each.startswith(f"{name}/") for each in self._skipped):
                failures.append(Problem(name, 0, "the folder has no file to read", "Name the file or its subfolder."))
            elif not any(failure.file.startswith(name) for failure in failures):
                failures.append(Problem(name, 0, f"there is no such file on {self._vantage.name}", self.path_fix))
        problems += failures
        for name, reason in (*self._skipped.items(), *((each.file, each.reason) for each in failures)):
            self.inputs.unused(name, reason)
        for name in files:
            self.inputs.seen(name)
        return files

    def discovered(self, texts: dict[str, str]) -> dict[str, str]:
        """They count as the files of a folder. Those that were read for another option are left out."""
        new = {name: text for name, text in texts.items() if not self.inputs.is_used(name)}
        self.from_folders.update(new)
        return new

    def related(self, files: dict[str, str], why_unrelated: Callable[[str, str], str]) -> dict[str, str]:
        """Drop the unrelated files of folders, and record why. A file that the user named always stays."""
        reasons = {name: why_unrelated(name, text) for name, text in files.items() if name in self.from_folders}
        for name in filter(reasons.get, reasons):
            self.inputs.unused(name, reasons[name])
        return {name: text for name, text in files.items() if not reasons.get(name)}

    @property
    def path_fix(self) -> str:
        elsewhere = " If it is on another host, check from that host (shiftready_vantage)."
        return "Correct the path." + elsewhere * (self.inputs.host == CONTROLLER)

    def colour_problems(self, names: Iterable[str]) -> list[Problem]:
        """Only warnings, since the file may be a copy from a terminal. The codes are removed from the texts."""
        reason = "the file contains terminal colour codes, which the program that reads it rejects"
        fix = "If this is the file in use, save it again without colours."
        lines = {name: self._first_colours[name] for name in names if name in self._first_colours}
        return [Problem(name, line, reason, fix, fatal=False, partial=False) for name, line in lines.items()]

    def includer(self, main: str, given: dict[str, str], problems: list[Problem]) -> Include:
        """If `main` is a copy, its includes are looked for next to it, and not in this host's /etc."""
        path = self._vantage.path(main)
        folder = escape(dirname(path))

        @cache
        def include(pattern: str) -> dict[str, str]:
            parts = PurePosixPath(pattern).parts[pattern.startswith("/") :]
            # A bare * next to the copy would match every file there.
            beside = [
                "/".join((folder, *parts[start:]))
                for start in range(len(parts))
                if start == 0 or "*" not in parts[start]
            ]
            is_foreign = pattern.startswith(_SYSTEM_FOLDERS) and not path.startswith(_SYSTEM_FOLDERS)
            as_written = [pattern] if pattern.startswith("/") and not is_foreign else []
            unreadable: list[Problem] = []
            found = next(filter(None, self.matching([*as_written, *beside], unreadable)), {})
            if found:  # errors in the other locations do not matter
                unreadable = [each for each in unreadable if dirname(each.file) in map(dirname, found)]
            problems.extend(replace(each, fatal=False) for each in dict.fromkeys(unreadable))
            named = {name: text for name, text in given.items() if parts and fnmatchcase(basename(name), parts[-1])}
            included = {name: text for name, text in (found or named).items() if name != main}
            for name in included:
                self.inputs.included(name)
            return included

        return include

    def path(self, name: str) -> str:
        return self._vantage.path(name)

    def is_installed(self, name: str) -> bool:
        return self._vantage.path(name).startswith("/etc/")
