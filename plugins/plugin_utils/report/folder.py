"""Where a run's files go: none takes the place of a file of the user's, or of a diagnosis from the same playbook."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import json_bytes, read_json
from ..readers.own_output import HEAD_BYTES, RECORD_FILE, is_our_output
from ..wording import listing
from .document import Report

_BESIDE_A_DIAGNOSIS = "postflight"
_EDITABLE = (".md", ".html")  # people add notes to these


def _read_record(folder: Path) -> dict[str, Any]:
    with suppress(InputError):
        if isinstance(record := read_json(folder / RECORD_FILE), dict) and isinstance(record.get("digests"), dict):
            return record
    return {"digests": {}}


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class ReportFolder:
    """`run_id` is the same for all roles of one playbook run."""

    def __init__(self, given: Path, report: Report, run_id: str = "") -> None:
        self._run_id, self._is_diagnosis = run_id, report.stage is not None
        self._given = self.folder = given
        if run_id and report.title == "Postflight" and _read_record(given).get("diagnosed_in") == run_id:
            self.folder = given / _BESIDE_A_DIAGNOSIS
        self._digests: dict[str, str] = _read_record(self.folder)["digests"]
        self._paths: dict[str, Path] = {}

    def path(self, name: str) -> Path:
        """For report.md that name, or else report.shiftready.md."""
        if name not in self._paths:
            usual = self.folder / name
            others = (usual.with_suffix(f".shiftready{n if n > 1 else ''}{usual.suffix}") for n in count(1))
            self._paths[name] = usual if self._is_free(usual) else next(filter(self._is_free, others))
        return self._paths[name]

    def holds_our(self, name: str) -> bool:
        return (self.folder / name).is_file() and self._is_free(self.folder / name)

    def _is_free(self, path: Path) -> bool:
        if not os.path.lexists(path) or (path.is_dir() and not path.is_symlink()):
            return True  # the write says what is wrong with a folder
        try:
            if not path.is_file():
                return False
            if path.suffix in _EDITABLE:
                return self._is_unchanged(path)
            with path.open("rb") as file:
                head = file.read(HEAD_BYTES)
        except OSError:
            return False
        return not head or is_our_output(head)

    def _is_unchanged(self, path: Path) -> bool:
        """Without a recorded digest, it must be no newer than the report.json that was written with it."""
        content = path.read_bytes()
        if path.name in self._digests:
            return _digest(content) == self._digests[path.name]
        age = path.with_suffix(".json").stat().st_mtime - path.stat().st_mtime
        return is_our_output(content) and age >= 0

    def files(self, contents: Mapping[str, bytes]) -> dict[Path, bytes]:
        """With the record by which the next run knows them."""
        files = {self.path(name): content for name, content in contents.items()}
        digests = {path.name: _digest(content) for path, content in files.items() if path.suffix in _EDITABLE}
        kept = {name: "" for name in contents if self.path(name).name != name}  # no digest matches these
        diagnosed_in = self._run_id if self._is_diagnosis else ""
        record = {"diagnosed_in": diagnosed_in, "digests": kept | self._digests | digests}
        return {self.folder / RECORD_FILE: json_bytes(record, indent=2), **files}

    def remarks(self) -> Iterator[str]:
        if moved := {name: path.name for name, path in self._paths.items() if path.name != name}:
            kept, written = listing(moved), listing(moved.values())
            yield f"Not overwritten, because you wrote or edited them: {kept}. This run wrote {written}."
        if self.folder != self._given:
            yield "The diagnosis from this playbook run stays in the folder above."
        elif os.path.exists(self.folder / _BESIDE_A_DIAGNOSIS / RECORD_FILE):
            yield f"{_BESIDE_A_DIAGNOSIS}/ is from an earlier run."
