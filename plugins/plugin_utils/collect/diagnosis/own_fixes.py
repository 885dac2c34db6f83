"""Recognising the files that a run has put into fixes/. They contain lines that look like those of a log."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path

from ...errors import InputError
from ...files import read_json
from ...readers.own_output import RECORD_FILE

_DEEPEST = 3  # as in dns/zones/NAME
_NAME = re.compile(
    r"(?:^|/)(?:\.written\.json|fixes/(?:README\.md|haproxy\.cfg|inventory\.patch|network-request\.md|hosts/[^/]+\.sh"
    r"|dns/.+)(?:\.kept\d*)?)$"
)
_START = re.compile(
    rb"# [^\n]*, OpenShift [^\n]*: (?:fixes\n\nThese files use your site's |network request\n)"
    rb"|# Fixes\n\n(?:These files use your|Written from this) site's |# Network request for an OpenShift"  # older
)


def is_recorded_fix(path: Path) -> bool:
    """Whatever its folder is called now."""
    for folder in list(path.parents)[:_DEEPEST]:
        with suppress(InputError, OSError):
            record = read_json(folder / RECORD_FILE) if (folder / RECORD_FILE).is_file() else {}
            if isinstance(record, dict) and path.relative_to(folder).as_posix() in record:
                return True
    return False


def looks_like_fix(name: str, head: bytes) -> bool:
    """In an archive, or in a copy without the record."""
    return bool(_NAME.search(name) or _START.match(head))
