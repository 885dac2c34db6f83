"""Reads the configuration of yum and dnf.

Sample input::

    [base]
    baseurl=http://mirror.example.com/$releasever/os
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from ..text import split_lines


class Section(NamedTuple):
    name: str
    file: str
    line: int
    options: dict[str, str]


def read_sections(text: str, file: str) -> list[Section]:
    """configparser would give no line numbers, and stop at the first line that it cannot read."""
    sections: list[Section] = []
    key = ""
    for number, line in enumerate(split_lines(text), 1):
        stripped = line.strip()
        if not stripped or stripped[0] in "#;":
            continue
        option = re.match(r"([\w.]+)\s*(?:=|:(?!//))\s*(.*)", stripped)
        if header := re.match(r"\[([^\]]+)\]", stripped):
            sections.append(Section(header[1].strip(), file, number, {}))
            key = ""
        elif sections and option:
            key = option[1].lower()
            sections[-1].options[key] = option[2]
        elif key and line[0].isspace():
            sections[-1].options[key] += f" {stripped}"
    return sections


def with_variables(text: str, variables: Mapping[str, str]) -> str:
    """yum leaves an unknown variable as it is."""
    return re.sub(r"\$\{(\w+)\}|\$(\w+)", lambda found: variables.get(found[1] or found[2], found[0]), text)
