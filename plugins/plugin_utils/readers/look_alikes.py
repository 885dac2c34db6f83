"""Invisible and typographic characters that editors and web pages put in place of ASCII."""

from __future__ import annotations

import re
import unicodedata

from ..decoding import BOM, without_bom
from .source import Problem

RETYPE = "Retype the line."
REMOVE_BOM = "Save the file as UTF-8 without a BOM."
_INVISIBLE = "\xa0\xad\u2000-\u200f\u202f\u2060\u3000\ufeff"
_TYPOGRAPHIC = "\u2010-\u2015\u2018-\u201f\u2212"
_ANY_INVISIBLE = re.compile(f"[{_INVISIBLE}]")
_DOUBLE_QUOTED = r'"(?:[^"\\]|\\.)*"?'
# Settings whose value may be any text, also without quotes.
_PROSE = (
    r"(?<![\w-])(?:acl|add_header|auth_basic|description|http-re\w+|location|log-format|pxe-prompt|pxe-service"
    r"""|return|stats|txt-record|user)[ \t=][^\n"';]*"""
)
_FREE_IN_LINES = rf"""\#[^\n]*|"[^"\n]*"?|'[^'\n]*'?|{_PROSE}"""
# Comments and quoted text, by program.
_FREE_TEXT = {
    "BIND": rf";[^\n]*|{_DOUBLE_QUOTED}|[ \t](?i:TXT)[ \t][^\n]*",
    "Ignition": _DOUBLE_QUOTED,
    "named": rf"(?:\#|//)[^\n]*|/\*.*?(?:\*/|\Z)|{_DOUBLE_QUOTED}",
    "nginx": rf"\#[^\n]*|{_DOUBLE_QUOTED}|'(?:[^'\\]|\\.)*'?|{_PROSE}",
}


def _first(text: str, program: str = "") -> re.Match[str] | None:
    if text.isascii():
        return None
    pattern = f"{_FREE_TEXT.get(program, _FREE_IN_LINES)}|([{_INVISIBLE}{_TYPOGRAPHIC}])"
    return next((found for found in re.finditer(pattern, text, re.DOTALL) if found[1]), None)


def _name_of(found: re.Match[str] | None) -> str:
    return f"the character U+{ord(found[0]):04X} ({unicodedata.name(found[0]).lower()})" if found else ""


def invisible_in(text: str) -> str:
    """The name of the first one; empty if there is none."""
    return _name_of(_ANY_INVISIBLE.search(text))


def look_alike_in(line: str) -> str:
    """The name of the first one outside comments and quotes; empty if there is none."""
    return _name_of(_first(line))


def character_problems(text: str, file: str, program: str) -> list[Problem]:
    """A byte order mark, and the first look-alike. A pasted file has one on every line."""
    problems = []
    if text.startswith(BOM):
        reason = f"the file starts with a byte order mark, which {program} refuses"
        problems.append(Problem(file, 1, reason, REMOVE_BOM, partial=False))
    if found := _first(without_bom(text), program):
        reason = f"the line contains {_name_of(found)}, which {program} does not read as ASCII"
        fix = f"{RETYPE} Find others with: grep -nP '[^\\x00-\\x7f]' FILE"
        problems.append(Problem(file, found.string.count("\n", 0, found.start()) + 1, reason, fix))
    return problems
