"""Takes typed values from YAML nodes, each with its path and line. A value of the wrong type becomes a problem.

Sample input::

    hosts:
    - {hostname: cp0, role: master}
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Annotated

from ..codec import Key
from ..libraries import yaml
from .source import Line, Problem
from .yaml_text import line_of, mapping_entries

MAPPING, LIST = "a mapping, without dashes", "a list, with a dash before each item"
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
    plain_key: re.Pattern[str] = _PLAIN_KEY  # a path shows no other key: a stray line may be a secret
    problems: list[Problem] = field(default_factory=list)
    lines: dict[str, int] = field(default_factory=dict)  # by path, of each field that was read


class Field:
    """False if it is absent or null. Its parts are then absent too.

    `children`, `elements` and `scalar` are empty for another type. `entries`, `items` and `text` also report it.
    """

    key, is_merged = "", False  # in a mapping: its key as written, and whether << brought it in

    def __init__(self, document: Document, node: yaml.Node | None, path: str = "", line: int = 0) -> None:
        self.document, self.path, self.line = document, path, line or (line_of(node) if node else 0)
        self.written = node  # also if it is null
        self.node = None if node is None or node.tag.endswith(":null") else node

    def __bool__(self) -> bool:
        return self.node is not None

    def __getitem__(self, key: str) -> Field:
        found = [each for name, each in self.entries() if self._folded(name) == self._folded(key)]
        return self.take(found[-1], key) if found else Field(self.document, None, self._path_of(key), self.line)

    def take(self, child: Field, name: str) -> Field:
        """The child under that name, whatever its spelling in the file. Its line is recorded."""
        self.document.lines[self._path_of(name)] = child.line
        return Field(self.document, child.node, self._path_of(name), child.line)

    def _path_of(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path else key

    def _child(self, key: yaml.Node, node: yaml.Node, is_merged: bool = False) -> Field:
        name = key.value if isinstance(key, yaml.ScalarNode) else ""
        shown = name if self.document.plain_key.fullmatch(name) else "..."
        child = Field(self.document, node, self._path_of(shown), line_of(key))
        child.key, child.is_merged = name, is_merged
        return child

    def children(self) -> list[Field]:
        """Of two with one key, the later wins."""
        found = mapping_entries(self.written) if isinstance(self.written, yaml.MappingNode) else ()
        return [self._child(*entry) for entry in found]

    def elements(self) -> list[Field]:
        """With those that are null."""
        found = self.written.value if isinstance(self.written, yaml.SequenceNode) else ()
        return [Field(self.document, item, f"{self.path}.{number}") for number, item in enumerate(found)]

    @property
    def scalar(self) -> str:
        return str(self.node.value) if isinstance(self.node, yaml.ScalarNode) else ""

    def repeated_keys(self, *, at_any_depth: bool = False) -> Iterator[Field]:
        for each in self.elements() if at_any_depth else ():
            yield from each.repeated_keys(at_any_depth=True)
        seen = set()
        for key, item in self.written.value if isinstance(self.written, yaml.MappingNode) else ():
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen and key.value != "<<":
                    yield self._child(key, item)
                seen.add(key.value)
                if at_any_depth:
                    yield from self._child(key, item).repeated_keys(at_any_depth=True)

    def _folded(self, key: str) -> str:
        return key.lower() if self.document.ignores_case else key

    def problem(
        self, reason: str, fix: str, *, fatal: bool = True, partial: bool = False, is_refusal: bool = False
    ) -> None:
        problem = Problem(self.document.file, self.line, reason, fix, fatal, partial, is_refusal)
        if not self.document.is_generated:
            self.document.problems.append(problem)

    def refuse_type(self, what: str, fix: str = "", *, partial: bool = True) -> None:
        """`what` it must be, and after a comma how that is written."""
        subject = self.path or "the file"
        reason, fix = f"{subject} must be {what.partition(',')[0]}", fix or f"Write {subject} as {what}."
        self.problem(reason, fix, partial=partial, is_refusal=self.document.is_typed)
        self.node = None

    def _is(self, kind: type[yaml.Node], what: str) -> bool:
        if self and not isinstance(self.node, kind):
            self.refuse_type(what)
        return bool(self)

    def entries(self) -> list[tuple[str, Field]]:
        return [(each.key, each) for each in self.children()] if self._is(yaml.MappingNode, MAPPING) else []

    def other_than(self, known: Collection[str]) -> list[tuple[str, Field]]:
        folded = set(map(self._folded, known))
        return [(name, each) for name, each in self.entries() if self._folded(name) not in folded]

    def refuse_repeated_keys(self) -> None:
        for each in self.repeated_keys() if self._is(yaml.MappingNode, MAPPING) else ():
            fix = "Keep one. If it starts a new item, put a dash before it."
            each.problem(f"{each.path} is given twice", fix, is_refusal=self.document.is_typed)

    def items(self, *, with_null: bool = False) -> list[Field]:
        found = self.elements() if self._is(yaml.SequenceNode, LIST) else []
        self.document.lines |= {each.path: each.line for each in found}
        return [each for each in found if each or with_null]

    @property
    def text(self) -> str:
        return self.scalar if self._is(yaml.ScalarNode, "one value") else ""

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
