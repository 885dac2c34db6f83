"""The flag of each option."""

from __future__ import annotations

import re

from ..options import OPTIONS, PREFIX

_RENAMED = {"version": "release", "inventory": "offline-inventory"}  # the command has these two flags already
# Not as part of a path or a file name.
_VARIABLE = rf"(?<![\w/.-])(?:{PREFIX}(\w+)|(fail_on))(?![\w/-]|\.\w)"


def flag_of(name: str) -> str:
    return "--" + _RENAMED.get(name, name.replace("_", "-"))


def with_flags(text: str) -> str:
    """Names flags in place of variables, but not in the lines that a report quotes."""

    def flag(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        return flag_of(name) if name in OPTIONS and OPTIONS[name].jobs else found[0]

    return "\n".join(line if line.startswith("  |") else re.sub(_VARIABLE, flag, line) for line in text.split("\n"))
