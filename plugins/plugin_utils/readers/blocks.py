"""Statements that end in `;` and blocks in braces, as nginx, named and dhcpd read them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from .. import limits
from ..decoding import without_bom
from .look_alikes import character_problems
from .source import Line, Problem

_QUOTED = r""""(?:[^"\\]|\\.)*\""""
_RECORD_TYPE = r"=\s*(?:array\s+of\s*)?\{[^{};]*\}"  # in dhcpd's definition of an option; it is not a block
_TOKENS = {
    "nginx": rf"""(?P<comment>\#[^\n]*)|{_QUOTED}|'(?:[^'\\]|\\.)*'|[{{}};"']|(?:\$\{{\w+\}}|[^\s{{}};])+""",
    "named": rf"""(?P<comment>(?:\#|//)[^\n]*|/\*.*?(?:\*/|\Z))|{_QUOTED}|[{{}};"]|[^\s{{}};"\#]+""",
    "dhcpd": rf"""(?P<comment>\#[^\n]*|,)|{_QUOTED}|{_RECORD_TYPE}|[{{}};"=]|[^\s{{}};"=,\#]+""",
}


@dataclass
class Statement:
    words: list[str]
    file: str
    line: int
    body: list[Statement] = field(default_factory=list)
    is_block: bool = False
    last_line: int = 0  # of its words
    unterminated_at: int = 0  # the line of its closing brace, if no semicolon follows that

    @property
    def name(self) -> str:
        return self.words[0] if self.words else ""

    def location(self, text: str = "") -> Line:
        return Line(text or " ".join(self.words[:2]), self.file, self.line)

    def problem(self, reason: str, fix: str, **details: bool) -> Problem:
        return Problem(self.file, self.line, reason, fix, **details)


def named(statements: Iterable[Statement], *names: str) -> list[Statement]:
    return [each for each in statements if each.name in names]


def with_value(statements: Iterable[Statement], name: str) -> list[Statement]:
    return [each for each in named(statements, name) if each.words[1:]]


def walk(statements: list[Statement]) -> Iterator[Statement]:
    for statement in statements:
        yield statement
        yield from walk(statement.body)


def read_blocks(text: str, file: str, syntax: str) -> tuple[list[Statement], list[Problem]]:
    """The statements before the first syntax error, and the problems found."""
    problems, text = character_problems(text, file, syntax), without_bom(text)
    root = Statement([], file, 0)
    opened, current, line, position = [root], Statement([], file, 0), 1, 0
    closed: Statement | None = None

    def stop(at: int, reason: str, fix: str) -> tuple[list[Statement], list[Problem]]:
        return root.body, [*problems, Problem(file, at, reason, fix)]

    for found in re.finditer(_TOKENS[syntax], text, re.DOTALL):
        line, position, token = line + text.count("\n", position, found.start()), found.start(), found[0]
        if found["comment"]:
            continue
        if closed and token == ";":
            closed.unterminated_at = 0
        closed = None
        if token in ('"', "'"):
            return stop(line, "a quote is never closed", "Close the quote.")
        if token == "}":
            if current.words:
                return stop(current.last_line, "a statement does not end in a semicolon", "Add the semicolon.")
            closed = opened.pop()
            closed.unterminated_at = line
            if closed is root:
                return stop(line, "a closing brace has no opening one", "Delete it, or add the opening brace.")
        elif token in (";", "{"):
            current.is_block = token == "{"
            if current.words or current.is_block:
                opened[-1].body.append(current)
            if current.is_block:
                opened.append(current)
            if len(opened) - 1 > limits.BLOCK_DEPTH.maximum:
                return stop(line, limits.BLOCK_DEPTH.exceeded_by("the nesting of blocks"), "Close each block.")
            current = Statement([], file, 0)
        else:
            current.line, current.last_line = current.line or line, line
            current.words.append(token[1:-1] if token[0] in "\"'" and token[0] == token[-1] else token)
    if current.words:
        return stop(current.last_line, "the last statement does not end in a semicolon", "Add the semicolon.")
    if opened[-1] is not root:
        return stop(opened[-1].line, "the block that starts here is never closed", "Add the closing brace.")
    return root.body, problems
