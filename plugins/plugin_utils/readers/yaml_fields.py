"""Takes typed values from YAML nodes, each with its path and line. A value of the wrong type becomes a problem.

Sample input::

    hosts:
    - {hostname: cp0, role: master}
"""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Annotated

from ..codec import Key
from ..libraries import yaml
from .source import Line, Problem
from .yaml_text import line_of, mapping_entries

_PLAIN_KEY = re.compile(r"[A-Za-z][A-Za-z_.-]{0,30}\d?")


@dataclass(frozen=True)
class Setting:
    value: Annotated[str, Key("value")]
    location: Annotated[Line, Key("place")]

    def __str__(self) -> str:
        return self.value


@dataclass
class Document:
    file: str
    is_generated: bool = False  # its lines mean nothing to the user, and the installer has accepted it
    is_typed: bool = False  # the installer itself refuses a wrong type or a repeated key in it
    ignores_case: bool = True  # in keys, as Go's JSON decoder does
    problems: list[Problem] = field(default_factory=list)
    lines: dict[str, int] = field(default_factory=dict)  # by path, of each field that was read


class Field:
    """False if it is absent or null. Its parts are then absent too."""

    def __init__(self, document: Document, node: yaml.Node | None, path: str = "", line: int = 0) -> None:
        self.document, self.path, self.line = document, path, line or (line_of(node) if node else 0)
        self.node = None if node is None or node.tag.endswith(":null") else node

    def __bool__(self) -> bool:
        return self.node is not None

    def __getitem__(self, key: str) -> Field:
        found = [(name, each) for name, each in self.entries() if self._folded(name) == self._folded(key)]
        path = f"{self.path}.{key}".lstrip(".")
        if not found:
            return Field(self.document, None, path, self.line)
        last = found[-1][1]
        self.document.lines[path] = last.line
        return Field(self.document, last.node, path, last.line)

    def _folded(self, key: str) -> str:
        return key.lower() if self.document.ignores_case else key

    def problem(
        self, reason: str, fix: str, *, fatal: bool = True, partial: bool = False, is_refusal: bool = False
    ) -> None:
        problem = Problem(self.document.file, self.line, reason, fix, fatal, partial, is_refusal)
        if not self.document.is_generated:
            self.document.problems.append(problem)

    def _is(self, kind: type[yaml.Node], what: str, how: str = "") -> bool:
        if self.node is not None and not isinstance(self.node, kind):
            subject = self.path or "the file"
            fix = f"Write {subject} as {what}{how}."
            self.problem(f"{subject} must be {what}", fix, partial=True, is_refusal=self.document.is_typed)
            self.node = None
        return self.node is not None

    def entries(self, *, own_only: bool = False) -> list[tuple[str, Field]]:
        """`own_only` leaves out those that << brings in."""
        if not self._is(yaml.MappingNode, "a mapping", ", without dashes") or not isinstance(
            self.node, yaml.MappingNode
        ):
            return []
        found = []
        for key, item, is_merged in mapping_entries(self.node):
            name = key.value if isinstance(key, yaml.ScalarNode) else ""
            shown = name if _PLAIN_KEY.fullmatch(name) else "..."  # a stray line may be a secret
            if not (is_merged and own_only):
                found.append((name, Field(self.document, item, f"{self.path}.{shown}".lstrip("."), line_of(key))))
        return found

    def other_than(self, known: Collection[str]) -> list[tuple[str, Field]]:
        folded = set(map(self._folded, known))
        return [(name, each) for name, each in self.entries() if self._folded(name) not in folded]

    def refuse_repeated_keys(self) -> None:
        seen = set()
        for name, each in self.entries(own_only=True):
            if name in seen:
                fix = "Keep one. If it starts a new item, put a dash before it."
                each.problem(f"{each.path} is given twice", fix, is_refusal=self.document.is_typed)
            seen.add(name)

    def items(self) -> list[Field]:
        if not self._is(yaml.SequenceNode, "a list", ", with a dash before each item") or not self.node:
            return []
        found = [Field(self.document, item, f"{self.path}.{number}") for number, item in enumerate(self.node.value)]
        self.document.lines |= {each.path: each.line for each in found}
        return list(filter(None, found))

    @property
    def text(self) -> str:
        return str(self.node.value) if self._is(yaml.ScalarNode, "one value") and self.node else ""

    @property
    def flag(self) -> bool | None:
        if not self.text:
            return None
        if self.text.lower() not in ("true", "yes", "on", "y", "1", "false", "no", "off", "n", "0"):
            self.problem(f"{self.path} must be true or false", "Write true or false.", partial=True)
        return self.text.lower() in ("true", "yes", "on", "y", "1")

    @property
    def number(self) -> int | None:
        if re.fullmatch(r"[0-9]{1,10}", self.text):
            return int(self.text)
        if self:
            self.problem(f"{self.path} must be a whole number", "Write only digits.", partial=True)
        return None

    def location(self, text: str = "") -> Line:
        """`text` stands for the value."""
        line = None if self.document.is_generated else self.line
        return Line(f"{self.path}: {text or self.text}", self.document.file, line)

    @property
    def setting(self) -> Setting | None:
        return Setting(self.text, self.location()) if self.text else None

    @property
    def settings(self) -> list[Setting]:
        return [setting for each in self.items() if (setting := each.setting)]
