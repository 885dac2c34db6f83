"""Reads the commands, kernel arguments and menus that a README quotes, as boot entries.

Sample input::

    1. Boot each master from the ISO, and run:
       [core@localhost ~]$ sudo coreos-installer install /dev/sda -I https://192.0.2.5/master.ign
    2. For a worker's first boot, press Tab and add:
       coreos.inst.install_dev=/dev/sda coreos.inst.ignition_url=http://<server>/worker.ign
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import basename

from ...decoding import without_bom
from ..source import Line, Problem
from ..text import split_lines
from .menu import TYPED_IN, BootEntry, read_boot_menu
from .script import kept_arguments, read_boot_script
from .shell_syntax import words_of
from .shell_words import UNKNOWN

_NAME = r"(?i)readme(?:[._-].*)?|.*\.(?:md|markdown|rst|adoc|asciidoc)"
_FENCE = r"(?:```|~~~)[^`]*|-{4}|\.{4}"
_QUOTE_MARKS = r"^\s*(?:>\s?)*\s*"
_PROMPT = r"^(?:[-*]\s+|\d+\.\s+)?(?:(?:\[[^\]]*\]|[\w.-]+@\S*?)\s?[$#]\s*|[$%]\s+)?"
_PLACEHOLDER = (
    r"(?<![<\\])<[A-Za-z][\w .:/-]{0,60}(?<! )>|\{\{[^{}]{1,60}\}\}|(?<!\$)\{[A-Za-z][\w-]{0,60}\}"
    r"|(?<=[/=:])[A-Z]{2,30}(?:_[A-Z]{1,30}){0,5}(?=[/:])|\b(?:\d{1,3}\.){0,3}[xX]{1,3}(?:\.[xX]{1,3}){0,3}(?=[/:])"
)
_COMMAND = r"(?:(?:sudo|ssh|podman|docker)\s.*?)?(?:virt-install\s+-|coreos-installer\S*\s+(?:install|iso|pxe)\s)"
_ASSIGNMENT = r"(?:export\s+)?[A-Za-z_]\w*="
_BLOCK = r"(?m)^(?:for|while|if|case|function)\s|^[\w-]+\s*\(\)"
_ARGUMENTS = r"(?:ip|nameserver|bond|vlan|rd\.neednet|(?:coreos|ignition)\.[\w.-]+)="
_MENU_LINE = r"(?mi)^(?:append|kernel|linux\w*|imgargs)\s.*\bcoreos\.(?:inst|live)"
_IN_A_MENU = r"(?i)(?:label|menuentry|append|kernel|linux\w*|initrd\w*|imgargs|set)\s|:\w"


def looks_like_notes(file: str, text: str) -> bool:
    """A boot menu or a script may be saved as a .txt file too."""
    is_text = file.lower().endswith(".txt") and not re.search(r"(?mi)^\W*(?:#!|label\s|menuentry\s|append\s)", text)
    return bool(is_text or re.fullmatch(_NAME, basename(file)) or re.search(r"(?m)^[ \t]*```", text))


def read_boot_notes(text: str, file: str) -> tuple[list[BootEntry], list[Problem]]:
    lines = [re.sub(_QUOTE_MARKS, "", line).rstrip() for line in split_lines(without_bom(text))]
    lines = [re.sub(_PLACEHOLDER, UNKNOWN, line) for line in lines]
    script, menu, entries = [""] * len(lines), [""] * len(lines), []  # the lines keep their numbers
    for start, block, is_fenced in _blocks(lines):
        if re.search(_MENU_LINE, "\n".join(block)):
            menu[start : start + len(block)] = [each if re.match(_IN_A_MENU, each) else "" for each in _joined(block)]
        statements = [(start + at, each) for at, each in _statements(block)]
        for at, each in _typed(statements):
            arguments = kept_arguments(each.replace("\\\n", " "))
            entries.append(BootEntry("", Line(TYPED_IN, file, at + 1), TYPED_IN, arguments=arguments))
        if is_fenced and _is_script(block):
            script[start : start + len(block)] = ["" if each == "exit" else each for each in block]
            continue
        for at, statement in statements:
            is_assignment = re.match(_ASSIGNMENT, statement) and not re.match(_ARGUMENTS, statement)
            if (is_assignment or _is_command(statement)) and _is_closed(statement):
                script[at : at + statement.count("\n") + 1] = statement.split("\n")
    # In braces, a quoted variable that the notes do not set counts as a placeholder.
    commands, problems = read_boot_script(re.sub(r"\$([A-Za-z_]\w*)", r"${\1}", "\n".join(script)), file)
    entries += commands + read_boot_menu("\n".join(menu), file)[0]
    return sorted(entries, key=lambda each: each.location.line or 0), problems


def _joined(block: list[str]) -> list[str]:
    """Manuals break a menu's long lines with backslashes."""
    lines = [""] * len(block)
    for at, statement in _statements(block):
        lines[at] = statement.replace("\\\n", " ")
    return lines


def _blocks(lines: list[str]) -> Iterator[tuple[int, list[str], bool]]:
    """The text between each fence and the next: the index of its first line, its lines, and whether it is code."""
    fences = [at for at, line in enumerate(lines) if re.fullmatch(_FENCE, line)]
    for number, (before, after) in enumerate(zip([-1, *fences], [*fences, len(lines)])):
        yield before + 1, lines[before + 1 : after], bool(number % 2)


def _is_script(block: list[str]) -> bool:
    """Its loops and functions matter, and it shows no prompts or output."""
    text = "\n".join(block)
    is_pasted = any(re.sub(_PROMPT, "", each) != each for each in block)
    return bool(re.search(_COMMAND, text.replace("\\\n", " ")) and re.search(_BLOCK, text)) and not is_pasted


def _statements(block: list[str]) -> Iterator[tuple[int, str]]:
    """Without prompts. A line goes on after a backslash, and a command also inside quotes."""
    at = 0
    while at < len(block):
        start, parts = at, [_code_of(block[at])]
        is_command = re.match(f"{_COMMAND}|(?:sudo )?virt-install|{_ASSIGNMENT}", parts[0])
        at, quotes = at + 1, parts[0].count('"')
        while at < len(block) and block[at] and (parts[-1].endswith("\\") or (is_command and quotes % 2)):
            parts.append(block[at])
            at, quotes = at + 1, quotes + block[at].count('"')
        statement = "\n".join(parts).removesuffix("\\")
        yield start, statement


def _is_closed(statement: str) -> bool:
    """An open quote would swallow all later commands."""
    return words_of(f"{statement}\nend")[-1:] == ["end"]


def _code_of(line: str) -> str:
    """A # before a command is root's prompt."""
    inline = (each for each in re.findall(r"`([^`]+)`", line) if re.match(f"{_COMMAND}|{_ARGUMENTS}", each))
    code = re.sub(_PROMPT, "", next(inline, line))
    return code[1:].lstrip() if code.startswith("#") and re.match(_COMMAND, code[1:].lstrip()) else code


def _is_command(statement: str) -> bool:
    """Prose names a command without what it needs."""
    joined = statement.replace("\\\n", " ")
    return bool(re.match(_COMMAND, joined, re.DOTALL) and re.search(r"\s-", joined) and re.search("ign|ip=", joined))


def _typed(statements: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Kernel arguments are often printed on several lines, though they are typed as one."""
    groups: list[tuple[int, str]] = []
    is_open = False
    for at, statement in statements:
        first = re.match(_ARGUMENTS, statement)
        if first and is_open and first[0] not in groups[-1][1]:
            groups[-1] = groups[-1][0], f"{groups[-1][1]} {statement}"
        elif first:
            groups.append((at, statement))
        is_open = bool(first)
    return [(at, each) for at, each in groups if re.search(r"coreos\.inst\.ignition_url=\S", each)]
