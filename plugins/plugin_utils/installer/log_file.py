"""The installer's log in the report folder. No file of the user's is replaced or moved for it."""

from __future__ import annotations

import hashlib
import io
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import Any, TextIO

from ..decoding import decode
from ..errors import InputError
from ..files import make_folder, write_atomically
from ..readers.known_secrets import KNOWN_SECRETS, KnownSecrets
from ..readers.logs.own_text import LOG_HEADING

HEAD_LINES = 2


def _head(digest: Any) -> bytes:
    note = f"# If you edit this file, later installs keep it. Checksum {digest.hexdigest()[:16]}\n"
    return (LOG_HEADING + note).encode()


_HEAD_BYTES = len(_head(hashlib.sha256()))


class _LogFile(io.FileIO):
    """The checksum is updated on each write, so that it is correct in the log of a killed run too."""

    def __init__(self, path: Path) -> None:
        super().__init__(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w")
        self._digest = hashlib.sha256()
        super().write(_head(self._digest))

    def write(self, data: Any) -> int:
        self.seek(0, os.SEEK_END)  # past a note that was added meanwhile
        written = super().write(data)
        self._digest.update(data[:written])
        os.pwrite(self.fileno(), _head(self._digest), 0)
        return written


def _is_free_or_ours(path: Path) -> bool:
    if path.is_file() and not path.is_symlink():
        with suppress(OSError), path.open("rb") as file:
            return file.read(len(LOG_HEADING)) == LOG_HEADING.encode()
    return not os.path.lexists(path)


def _is_free_or_unedited(path: Path) -> bool:
    if _is_free_or_ours(path):
        with suppress(OSError), path.open("rb") as file:
            head, digest = file.read(_HEAD_BYTES), hashlib.sha256()
            while part := file.read(1 << 20):
                digest.update(part)
            return head == _head(digest)
    return not os.path.lexists(path)


def _first(is_usable: Callable[[Path], bool], folder: Path, names: Iterable[str]) -> Path:
    return next(filter(is_usable, (folder / name for name in names)))


def new_log(folder: Path) -> tuple[Path, TextIO]:
    """For the owner only. The previous log is kept, since a second try often hides the first error."""
    path = folder / "installer.log"
    try:
        make_folder(folder)
        others = (f"installer.shiftready{number if number > 1 else ''}.log" for number in count(1))
        path = _first(_is_free_or_ours, folder, chain([path.name], others))
        if path.exists():
            path.replace(_first(_is_free_or_unedited, folder, (f"{path.name}.{number}" for number in count(1))))
        log = io.TextIOWrapper(io.BufferedWriter(_LogFile(path)), encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. The installer was not started.") from error
    return path, log


def hide_late_secrets(path: Path, known_before: Iterable[str]) -> None:
    """Hides the secrets that became known later. Line by line, so that lines keep their numbers."""
    late = KnownSecrets()
    late.add(KNOWN_SECRETS.values.difference(known_before), KNOWN_SECRETS.names)
    if not (late.values and os.path.exists(path) and _is_free_or_ours(path)):
        return
    data = path.read_bytes()
    head, text = data[:_HEAD_BYTES], decode(data[_HEAD_BYTES:], "surrogateescape")
    if late.hide(text) != text:
        body = "\n".join(map(late.hide, text.split("\n"))).encode(errors="surrogateescape")
        write_atomically({path: (_head(hashlib.sha256(body)) if _is_free_or_unedited(path) else head) + body})
