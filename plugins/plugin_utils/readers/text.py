"""Lines of text as people save and paste them."""

from __future__ import annotations

import re
from collections.abc import Iterator

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-9;?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|\([0AB])")
SHELL_PROMPT = re.compile(r"\[[\w.-]+@[^\]\n]*\] ?[#$]|[\w.-]+@[\w.-]+:[~/]\S*[#$] |\$ \w")
_LINE_END = re.compile(r"\r{0,2}\n|\r")
# The user may be a mail address, and a token may stand alone. An image's digest follows no login.
_LOGIN = re.compile(r"(^|//|,)(?:[^/\s,:]*:(?!//)\S*|(?<=//)[^/\s]*)@(?!sha256:)")
_QUERY = re.compile(r"(://[^\s?]*)\?\S*")


def without_colours(text: str) -> str:
    return _ESCAPE_SEQUENCE.sub("", text)


def split_lines(text: str) -> list[str]:
    """str.splitlines would also end a line at a form feed or a Unicode separator in a comment."""
    return _LINE_END.split(without_colours(text).removeprefix("\ufeff"))


def overlong_line(text: str, most: int) -> int:
    """The number of the first line with more characters; 0 if there is none."""
    return next((number for number, line in enumerate(_LINE_END.split(text), 1) if len(line) > most), 0)


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that holds something, stripped, with its number."""
    for number, line in enumerate(split_lines(text), 1):
        if stripped := line.strip():
            yield number, stripped


def without_secrets(text: str) -> str:
    """The text without the login and the query of any URL in it."""
    return _QUERY.sub(r"\1", _LOGIN.sub(r"\1", text))


def without_login(url: str) -> str:
    """For a value that is one URL. Whatever stands before the last @ goes, however it is spelt."""
    return without_secrets(re.sub(r"(?s)^(\s*\w+://|).*@", r"\1", url))
