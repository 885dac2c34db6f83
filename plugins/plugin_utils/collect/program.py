"""Selects the parts of the probe that one run needs, because a host must compile all that it is sent."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..decoding import decode

_PLUGINS = Path(__file__).parents[2]
_PLACEHOLDER = "<<INCLUDE_ANSIBLE_MODULE_JSON_ARGS>>"
_SOURCES = {file.stem: decode(file.read_bytes()) for file in (_PLUGINS / "plugin_utils/probe").glob("*.py")}
_IMPORTS = {part: re.findall(r"(?m)^from \.(\w+) import", source) for part, source in _SOURCES.items()}
_PART_OF = {op: part for part, source in _SOURCES.items() for op in re.findall(r'(?m)^@operation\("(\w+)"', source)}


def login_timeout(facts_seconds: float) -> float:
    """How long a later run may take to start, on a host whose facts took this long."""
    return round(15 + 2 * facts_seconds, 1)


def _with_imports(parts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(each for part in parts for each in (*_with_imports(_IMPORTS[part]), part)))


def with_parts(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of the probe module."""
    needed = sorted({_PART_OF[request["op"]] for request in arguments.get("requests", {}).values()})
    entry = next((mode for mode in ("detach", "collect") if mode in arguments), "job")
    return {**arguments, "parts": [[part, _SOURCES[part]] for part in _with_imports([*needed, entry])]}


def probe_program(**arguments: Any) -> str:
    """What Ansible would send to a host's Python."""
    module = decode((_PLUGINS / "modules/probe.py").read_bytes())
    return module.replace(_PLACEHOLDER, json.dumps(with_parts(arguments)))
