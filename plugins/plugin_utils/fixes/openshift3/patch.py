"""The inventory's edits as a patch. It has no context lines, since a neighbouring line may contain a password."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path, PurePath

from ...decoding import decode
from ..plan import FixFile
from .edits import Edit
from .inventory_text import InventoryText, NotPatchable

_NO_LINE_END = "\n\\ No newline at end of file\n"


def inventory_patch(edits: list[Edit]) -> tuple[list[FixFile], list[str]]:
    """The patch, if any, and an instruction for each edit that is not in it. Evidence lacks the files' text."""
    texts: dict[Path, InventoryText] = {}
    instructions, checks = [], set()
    # A line is deleted or given a new value under the name that it has now.
    for edit in sorted(edits, key=lambda edit: edit.action.startswith("rename")):
        try:
            path = _resolved(edit.file)
            if path not in texts:
                texts[path] = InventoryText(_read(path), PurePath(edit.file))
            texts[path].apply(edit)
            checks.add(edit.check)
        except NotPatchable as reason:
            instructions.append(f"{edit}. {reason}")
    changed = {path: text for path, text in texts.items() if text.changed}
    if not changed:
        return [], instructions
    # patch refuses absolute paths, and those with two dots.
    is_below = all(path.is_relative_to(Path.cwd()) for path in changed)
    base = Path.cwd() if is_below else Path(os.path.commonpath([path.parent for path in changed]))
    patch = "".join(part for path, text in changed.items() for part in _diff(path.relative_to(base).as_posix(), text))
    command = f"patch -d {shlex.quote(str(base))} -p1 --forward < inventory.patch"
    purpose = "Changes to the inventory. Apply them once, to the files as they were checked."
    return [FixFile("inventory.patch", patch, purpose, frozenset(checks), command)], instructions


def _resolved(file: str) -> Path:
    if not os.path.isfile(file):
        raise NotPatchable("The file is not on this machine.")
    return Path(file).resolve()


def _read(path: Path) -> str:
    try:
        text = decode(path.read_bytes(), "strict")
    except (OSError, UnicodeDecodeError):
        raise NotPatchable("The file cannot be read as UTF-8 text.") from None
    if text.startswith("$ANSIBLE_VAULT"):
        raise NotPatchable("The file is encrypted.")
    return text


def _quoted(name: str) -> str:
    if re.fullmatch(r"[\w./+-]+", name, re.ASCII):
        return name
    plain = (chr(byte) if 32 <= byte < 127 and byte not in b'"\\' else f"\\{byte:03o}" for byte in os.fsencode(name))
    return f'"{"".join(plain)}"'


def _diff(name: str, text: InventoryText) -> Iterator[str]:
    yield f"--- {_quoted(f'a/{name}')}\n+++ {_quoted(f'b/{name}')}\n"
    shift = 0
    for number, lines in sorted(text.changed.items()):
        old = text.lines[number - 1]
        end = "\r\n" if old.endswith("\r\n") else "\n"
        yield f"@@ -{number},1 +{number + shift - (not lines)},{len(lines)} @@\n"
        yield f"-{old}" + ("" if old.endswith("\n") else _NO_LINE_END)
        yield from (f"+{line}{end}" for line in lines)
        shift += len(lines) - 1
