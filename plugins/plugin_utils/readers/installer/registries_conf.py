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
from ..source import Line, Problem
from .images import mask_credentials
from .mirror_sets import MirrorRule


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
        return [rule for table in toml.loads(text).get("registry", []) for rule in _rules(table, file, lines)], []
    except (RecursionError, ValueError) as error:  # its message may quote the text
        found = re.search(r"at line (\d+)", str(error))
        problem = Problem(file, int(found[1]) if found else 0, "this is not valid TOML", "Fix the syntax of this line.")
    except (AttributeError, KeyError, TypeError):
        reason = "each [[registry]] and [[registry.mirror]] needs a location in quotes"
        problem = Problem(file, 0, reason, "Follow containers-registries.conf(5).")
    return [], [problem]


def _rules(table: dict[str, Any], file: str, lines: dict[str, int]) -> Iterator[MirrorRule]:
    source = (table.get("prefix") or table["location"]).rstrip("/")
    line = lines.get(table.get("prefix") or table["location"])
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
