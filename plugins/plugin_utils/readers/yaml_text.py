"""Parses YAML into nodes that keep their line numbers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from .. import limits
from ..decoding import without_bom
from ..libraries import yaml
from .look_alikes import RETYPE, invisible_in
from .source import Problem
from .text import FENCE, FENCE_FIX, FENCE_REASON, SHELL_PROMPT, numbered_lines


class YamlTooLarge(ValueError):
    """The text may be valid. The argument is a Problem."""


@dataclass
class _Size:
    """Of a value with its aliases expanded."""

    values: int = 1
    characters: int = 0
    depth: int = 0


def _loader() -> Any:
    """libyaml is what Ansible uses, and the installer has a port of it. Unlike PyYAML it allows tabs as blanks."""
    return getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def line_of(node: yaml.Node) -> int:
    return int(node.start_mark.line) + 1


def compose(text: str, file: str) -> yaml.Node | None:
    """The first document. Raises ValueError with a Problem as its argument."""
    return next(iter(documents(text, file, first_only=True)), None)


def documents(text: str, file: str, *, first_only: bool = False) -> list[yaml.Node]:
    """Raises ValueError with a Problem as its argument."""
    if "\0" in text:
        raise ValueError(Problem(file, 0, "it is not plain text; it may be saved as UTF-16", "Save it as UTF-8."))
    if control := yaml.reader.Reader.NON_PRINTABLE.search(text):
        what = "a terminal colour code" if control[0] == "\x1b" else f"the control character U+{ord(control[0]):04X}"
        line = text.count("\n", 0, control.start()) + 1
        raise ValueError(Problem(file, line, f"this is not YAML: it contains {what}", "Save it as plain UTF-8 text."))
    line, first = next(numbered_lines(text), (0, ""))
    if SHELL_PROMPT.match(first):
        raise ValueError(Problem(file, line, "this is a shell prompt, pasted with the file", "Delete the line."))
    if FENCE.fullmatch(first):
        raise ValueError(Problem(file, line, FENCE_REASON, FENCE_FIX))
    try:
        _check_limits(text, file, first_only)
        return list(islice(yaml.compose_all(text, Loader=_loader()), 1 if first_only else None))
    except yaml.MarkedYAMLError as error:
        raise ValueError(_located(error, text, file)) from None
    except (yaml.YAMLError, UnicodeError):
        raise ValueError(Problem(file, 0, "this is not YAML text", "Save the file as plain UTF-8 text.")) from None


def undecodable(text: str, file: str) -> list[Problem]:
    """For a file that the installer reads. U+FFFD replaces a byte that could not be decoded."""
    if "\ufffd" not in text:
        return []
    line = text.count("\n", 0, text.index("\ufffd")) + 1
    reason = "a character on this line seems not to be UTF-8, which the installer refuses even in a comment"
    return [Problem(file, line, reason, "Save the file as UTF-8.", fatal=False, partial=False, is_refusal=True)]


def unparsed(error: ValueError) -> Problem:
    """For a file that the installer reads. It has none of the limits that apply here."""
    problem: Problem = error.args[0]
    return replace(problem, is_refusal=not isinstance(error, YamlTooLarge))


def mapping_entries(node: yaml.MappingNode) -> Iterator[tuple[yaml.Node, yaml.Node, bool]]:
    """Each key and value, and whether << brought it in. Of two with one name, the later wins."""
    own = []
    for key, item in node.value:
        sources = item.value if isinstance(item, yaml.SequenceNode) else [item]
        if key.value == "<<" and all(isinstance(source, yaml.MappingNode) for source in sources):
            merged = (entry for source in reversed(sources) for entry in mapping_entries(source))
            yield from ((name, value, True) for name, value, _ in merged)
        else:
            own.append((key, item, False))
    yield from own


def plain_data(node: yaml.Node | None) -> Any:
    """None if a value does not fit its tag."""
    try:
        return node and yaml.SafeLoader("").construct_document(node)
    except (yaml.YAMLError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return None


def _located(error: yaml.MarkedYAMLError, text: str, file: str) -> Problem:
    # An unfinished quote or key is detected only at the end, so report where it began.
    is_unfinished = "scanning" in (error.context or "") and " tab " not in (error.problem or "")
    mark = (error.context_mark if is_unfinished else None) or error.problem_mark
    # After these words PyYAML's own parser quotes the text, which may be a secret.
    problem = (error.problem or "").split(" alias ")[0].split(", but found")[0]
    lines = without_bom(text).splitlines()
    for index, line in enumerate(lines):
        # An indented fence may be part of a block of text.
        if FENCE.fullmatch(line.strip() if mark and index == mark.line else line.rstrip()):
            return Problem(file, index + 1, FENCE_REASON, FENCE_FIX)
    if mark and "".join(lines[mark.line : mark.line + 1]).lstrip(" ").startswith("\t"):
        problem = "the line is indented with a tab"
    for index in range(max(mark.line - 1, 0), min(mark.line + 1, len(lines))) if mark else ():
        if character := invisible_in(lines[index].partition("#")[0]):
            return Problem(file, index + 1, f"this is not valid YAML: the line contains {character}", RETYPE)
    fix = "Fix the indentation or the quotes on this line or the one before."
    return Problem(file, mark.line + 1 if mark else 0, f"this is not valid YAML: {problem}", fix)


def _check_limits(text: str, file: str, first_only: bool) -> None:
    """Uses the parser's events: a tree takes memory, and building a deep one overflows libyaml's stack."""
    total = _Size(values=0)
    opened: list[tuple[str | None, _Size]] = []  # each collection's anchor, and the total at its start
    anchored: dict[str | None, _Size] = {}
    for event in yaml.parse(text, Loader=_loader()):
        size = _Size(values=0)
        if first_only and isinstance(event, yaml.DocumentEndEvent):
            return
        if isinstance(event, yaml.ScalarEvent):
            size = anchored[event.anchor] = _Size(characters=len(event.value))
        elif isinstance(event, yaml.AliasEvent):
            size = anchored.get(event.anchor, size)
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, _Size(total.values, total.characters)))
            anchored[event.anchor] = _Size(depth=limits.YAML_DEPTH.maximum)  # for an alias inside it, which has no end
            size = _Size()
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            size.depth = start.depth + 1
            anchored[anchor] = _Size(total.values - start.values, total.characters - start.characters, size.depth)
        total.values += size.values
        total.characters += size.characters
        if opened:
            opened[-1][1].depth = max(opened[-1][1].depth, size.depth)
        sizes = (total.values, limits.YAML_VALUES), (total.characters, limits.YAML_TEXT)
        depth = len(opened) + size.depth, limits.YAML_DEPTH
        if reason := limits.first_exceeded("with its aliases expanded, the YAML", *sizes, depth):
            line = event.start_mark.line + 1 if event.start_mark else 0
            raise YamlTooLarge(Problem(file, line, reason, "Remove the aliases, or what the install does not need."))
