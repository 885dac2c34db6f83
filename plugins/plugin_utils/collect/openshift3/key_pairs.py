"""Reading the certificates that the inventory names. The installer copies them from this machine."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from ... import limits
from ...evidence.inventory import HIDDEN, Setting
from ...knowledge.variables import KEY_PAIRS
from ...readers.inventory.key_pairs import KeyPair, read_key_pair

_KINDS = ("certfile", "keyfile", "cafile")


def read_key_pairs(settings: Iterable[Setting]) -> list[KeyPair]:
    pairs: dict[str, KeyPair] = {}
    for setting in (each for each in settings if each.name in KEY_PAIRS):
        entries = setting.value if isinstance(setting.value, list) else [setting.value]
        for entry in (each for each in entries if isinstance(each, dict) and each.get("certfile")):
            files = {kind: str(entry[kind]) for kind in _KINDS if entry.get(kind)}
            names = entry["names"] if isinstance(entry.get("names"), list) else []
            pair = KeyPair(setting.name, files, [str(name).lower() for name in names])
            pairs.setdefault(repr(pair), pair)
    for pair in pairs.values():
        read_key_pair(pair, {kind: data for kind in pair.files if (data := _content(pair, kind)) is not None})
    return list(pairs.values())


def _content(pair: KeyPair, kind: str) -> bytes | None:
    if pair.files[kind] == HIDDEN:
        pair.malformed[kind] = "is a file's content instead of its path"
        return None
    try:
        path = Path(pair.files[kind]).expanduser()
        if path.stat().st_size <= limits.KEY_FILE_SIZE.maximum and path.is_file():
            return path.read_bytes()
        pair.malformed[kind] = f"is not a file of at most {limits.KEY_FILE_SIZE}"
    except (OSError, RuntimeError, ValueError) as error:
        pair.unreadable[kind] = getattr(error, "strerror", None) or "not a path"
    return None
