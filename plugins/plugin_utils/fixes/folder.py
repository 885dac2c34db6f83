"""Rewriting fixes/. Stale files of an earlier run are deleted, and the user's files are kept."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from ..errors import InputError
from ..files import json_bytes, read_json
from ..readers.own_output import RECORD_FILE
from ..wording import listing


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class FixesFolder:
    def __init__(self, folder: Path, contents: Mapping[str, bytes]) -> None:
        self._folder, self._contents = folder, contents
        self._renamed: list[str] = []

    def files(self) -> dict[Path, bytes]:
        record = {name: _digest(content) for name, content in self._contents.items()}
        contents = {**self._contents, RECORD_FILE: json_bytes(record, indent=2)} if record else {}
        return {self._folder / name: content for name, content in contents.items()}

    def make_room(self) -> None:
        """Delete stale files, and rename those that the user changed or that are in the way."""
        record = self._record()
        for path in self._present():
            name = path.relative_to(self._folder).as_posix()
            if name not in record and name not in self._contents:
                continue
            content = None if path.is_symlink() or not path.is_file() else path.read_bytes()
            if content is None or (_digest(content) != record.get(name) and content != self._contents.get(name)):
                self._keep(path)
            elif name not in self._contents:
                path.unlink()
                self._remove_if_empty(path.parent)
        if record and not self._contents:
            (self._folder / RECORD_FILE).unlink()
            self._remove_if_empty(self._folder)

    def remarks(self) -> list[str]:
        return [f"Your own or edited files in fixes/ were kept as {listing(self._renamed)}."] * bool(self._renamed)

    def _record(self) -> dict[str, str]:
        with suppress(InputError):
            if isinstance(record := read_json(self._folder / RECORD_FILE), dict):
                return record
        return {}

    def _present(self) -> list[Path]:
        """Listed from disk, not from the record, so that a damaged record cannot point into other folders."""
        wanted = (self._folder / name for name in self._contents)  # these may be behind a symlink
        found = (Path(folder, name) for folder, _, names in os.walk(self._folder) for name in names)
        return sorted({*found, *filter(os.path.lexists, wanted)})

    def _keep(self, path: Path) -> None:
        names = (path.with_name(f"{path.name}.kept{number if number > 1 else ''}") for number in count(1))
        kept = path.rename(next(name for name in names if not os.path.lexists(name)))
        self._renamed.append(kept.relative_to(self._folder).as_posix())

    def _remove_if_empty(self, folder: Path) -> None:
        with suppress(OSError):
            while folder.is_relative_to(self._folder):
                folder.rmdir()
                folder = folder.parent
