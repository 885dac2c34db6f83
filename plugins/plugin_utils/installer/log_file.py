"""The installer's log in the report folder. No file of the user's is replaced or moved for it."""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import TextIO

from ..errors import InputError
from ..files import make_folder
from ..readers.logs.own_text import LOG_HEADING


def _is_free_or_ours(path: Path) -> bool:
    if path.is_file() and not path.is_symlink():
        with suppress(OSError), path.open("rb") as file:
            return file.read(len(LOG_HEADING)) == LOG_HEADING.encode()
    return not os.path.lexists(path)


def _first_usable(folder: Path, names: Iterable[str]) -> Path:
    return next(filter(_is_free_or_ours, (folder / name for name in names)))


def new_log(folder: Path) -> tuple[Path, TextIO]:
    """For the owner only. The log of the run before is kept, since a second try often hides the first error."""
    path = folder / "installer.log"
    try:
        make_folder(folder)
        others = (f"installer.shiftready{number if number > 1 else ''}.log" for number in count(1))
        path = _first_usable(folder, chain([path.name], others))
        if path.exists():
            path.replace(_first_usable(folder, (f"{path.name}.{number}" for number in count(1))))
        log = open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8")  # noqa: SIM115
        log.write(LOG_HEADING)
        log.flush()
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. The installer was not started.") from error
    return path, log
