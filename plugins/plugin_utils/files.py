"""Files on the controller. Those that are written are readable by their owner only."""

from __future__ import annotations

import errno
import json
import os
import tempfile
from collections.abc import Callable, Mapping
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from . import limits
from .errors import InputError


def read_stream(stream: BufferedIOBase, maximum: int) -> bytes:
    """Stops soon after `maximum` bytes. It reads in blocks, because a single read would allocate them all."""
    data = bytearray()
    while len(data) <= maximum and (block := stream.read(2**16)):
        data += block
    return bytes(data)


def read_up_to(path: Path, limit: limits.Limit) -> bytes | None:
    """None if the file is larger. The size of a pipe or a device is known only by reading it."""
    if path.stat().st_size > limit.maximum:
        return None
    with path.open("rb") as file:
        return data if len(data := read_stream(file, limit.maximum)) <= limit.maximum else None


def read_json(path: Path) -> Any:
    try:
        data = read_up_to(path, limits.SAVED_JSON_SIZE)
        if data is not None:
            return json.loads(data)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"{path} is not JSON: {error}") from error
    except RecursionError:
        raise InputError(f"{path} is nested too deeply to be read as JSON") from None
    raise InputError(limits.SAVED_JSON_SIZE.exceeded_by(str(path)))


def json_bytes(data: object, indent: int | None = None) -> bytes:
    return (json.dumps(data, indent=indent) + "\n").encode()


def write_json(path: Path, data: object) -> None:
    write_atomically({path: json_bytes(data)})


def write_atomically(files: Mapping[Path, bytes], make_room: Callable[[], None] = lambda: None) -> None:
    """Nothing is replaced, and `make_room` is not called, until every file has been written in full."""
    temporary: dict[Path, str] = {}
    target = None
    try:
        for target, content in files.items():
            make_folder(target.parent)
            if target.is_dir():
                raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
            descriptor, temporary[target] = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
        target = None
        make_room()
        for target in files:
            os.replace(temporary[target], target)
            del temporary[target]
    except OSError as error:
        raise InputError(f"cannot write {target or error.filename}: {error.strerror}") from error
    finally:
        for name in temporary.values():
            Path(name).unlink(missing_ok=True)


def make_folder(folder: Path) -> None:
    """Path.mkdir would leave the parents open to others."""
    if not folder.exists():
        make_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)
