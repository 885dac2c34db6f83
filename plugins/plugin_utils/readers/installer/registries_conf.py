"""Reads the registries.conf of an agent-based install.

Sample input::

    [[registry]]
      location = "quay.io/openshift-release-dev/ocp-release"
      mirror-by-digest-only = true

      [[registry.mirror]]
        location = "mirror.example.com:8443/openshift/release-images"
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from ...decoding import without_bom
from ..look_alikes import RETYPE, look_alike_in
from ..source import Line, Problem
from ..text import FENCE, FENCE_FIX, FENCE_REASON
from .images import mask_credentials
from .mirror_sets import MirrorRule

_EFFECT = "so podman rejects the file and pulls no image"
_FOLLOW_MANUAL = "Follow containers-registries.conf(5)."


def read_registries_conf(text: str, file: str) -> tuple[list[MirrorRule], list[Problem]]:
    try:
        toml = import_module("tomllib" if sys.version_info >= (3, 11) else "tomli")
    except ImportError:  # few sites have this file, so no run stops for the package
        reason = "it was not read, since Python before 3.11 needs the package tomli for that"
        return [], [Problem(file, 0, reason, "Run: pip install tomli", fatal=False)]
    text = without_bom(text)
    # The parser keeps no positions.
    quoted = (
        (number, re.findall(r"""["']([^"']*)["']""", line.partition("#")[0]))
        for number, line in enumerate(text.split("\n"), 1)
    )
    lines = {value: number for number, values in reversed(list(quoted)) for value in values}
    try:
        tables = toml.loads(text).get("registry", [])
        problems = [
            Problem(file, lines.get(_prefix(table), 0), f"{fault}, {_EFFECT}", _FOLLOW_MANUAL, partial=False)
            for table in tables
            for fault in _faults(table)
        ]
        used: dict[str, dict[str, Any]] = {}
        for table in tables:
            used.setdefault(_prefix(table).rstrip("/"), table)  # a later one for the same prefix has no effect
        return [rule for table in used.values() for rule in _rules(table, file, lines)], problems
    except (RecursionError, ValueError) as error:  # its message may quote the text
        found = re.search(r"at line (\d+)", str(error))
        problem = _syntax_problem(text, file, int(found[1]) if found else 0)
    except (AttributeError, KeyError, TypeError):
        reason = "each [[registry]] and [[registry.mirror]] needs a location in quotes"
        problem = Problem(file, 0, reason, _FOLLOW_MANUAL)
    return [], [problem]


def _syntax_problem(text: str, file: str, number: int) -> Problem:
    line = "".join(text.split("\n")[number - 1 : number])
    if FENCE.fullmatch(line.strip()):
        return Problem(file, number, FENCE_REASON, FENCE_FIX)
    if character := look_alike_in(line):
        return Problem(file, number, f"this is not valid TOML: the line contains {character}", RETYPE)
    return Problem(file, number, "this is not valid TOML", "Fix the syntax of this line.")


def _prefix(table: dict[str, Any]) -> str:
    prefix: str = table.get("prefix") or table["location"]
    return prefix


def _faults(table: dict[str, Any]) -> Iterator[str]:
    """Source: postProcessRegistries in containers/image. The installer itself only parses the file."""
    mirrors, location = table.get("mirror", []), table.get("location", "")
    names = [_prefix(table), location, *(each["location"] for each in mirrors)]
    pulls = [each["pull-from-mirror"] for each in mirrors if each.get("pull-from-mirror")]
    if any(name.startswith(("http://", "https://")) for name in names):
        yield "a name in this [[registry]] starts with http:// or https://"
    if not (location or _prefix(table).startswith("*.")) or not all(each["location"] for each in mirrors):
        yield "this [[registry]] or one of its mirrors has no location"
    if table.get("pull-from-mirror"):
        yield "pull-from-mirror is set for this [[registry]] instead of its mirrors"
    if pulls and table.get("mirror-by-digest-only"):
        yield "this [[registry]] has both mirror-by-digest-only and pull-from-mirror"
    if any(each not in ("all", "digest-only", "tag-only") for each in pulls):
        yield "a pull-from-mirror of this [[registry]] is not all, digest-only or tag-only"


def _rules(table: dict[str, Any], file: str, lines: dict[str, int]) -> Iterator[MirrorRule]:
    source, line = _prefix(table).rstrip("/"), lines.get(_prefix(table))
    default = "digest-only" if table.get("mirror-by-digest-only") else "all"
    mirrors = [(each["location"], each.get("pull-from-mirror") or default) for each in table.get("mirror", [])]
    location = table.get("location", "").rstrip("/")
    if is_relocated := location not in ("", source):  # it takes the source's place
        mirrors.append((location, "all"))
    for written, pulls in mirrors or [("", "all")]:
        name, mirror = mask_credentials(source), mask_credentials(written.rstrip("/"))
        place = Line(f"{name} -> {mirror or 'no mirror'}", file, line)
        by_digest, by_tag, is_blocked = pulls != "tag-only", pulls != "digest-only", table.get("blocked") is True
        yield MirrorRule(name, mirror, place, by_digest, by_tag, is_blocked, is_relocated=is_relocated)
