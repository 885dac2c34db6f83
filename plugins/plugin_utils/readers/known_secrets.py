"""Hides known secret values wherever they appear.

A distinctive secret is hidden everywhere, a short one only as a whole word, and a common word or one of the site's
names only in base64. Hiding "redhat" in registry.redhat.io would spoil the finding and reveal the password.
"""

from __future__ import annotations

import base64
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from itertools import groupby
from typing import Any, NamedTuple

from ..codec import FORMAT_KEYS
from ..decoding import decode
from .logs.words import ordinary_words

HIDDEN = "[hidden]"
_SHORTEST, _SHORTEST_IN_BASE64 = 4, 8
_DISTINCTIVE = re.compile(r"(?s).{12,}|(?=.{8})(?:.*[^\w.-].*|(?=.*[a-z])(?=.*[A-Z]).*\d.*)")
# A word may follow an option such as -p, or an escaped character. A dot or a dash makes it part of a name.
_WORD = r"(?:(?<![\w-])(?<!\w\.)|(?<=\W-[a-zA-Z])|(?<=\\[nrt])|(?<=%[0-9A-Fa-f]{{2}})){}(?![\w-]|\.\w)"
_BYTES_KEY = "reply"  # what a server sent, in base64, which must stay readable


class _Form(NamedTuple):
    literal: str  # part of every match, so most texts need no regex
    pattern: str
    word: str = ""  # the secret, if it is short


def _escaped(char: str, count: int) -> str:
    """A run of one character, as a URL, JSON, Python, HTML or a shell may escape it, once or twice."""
    data, units = char.encode(errors="replace"), char.encode("utf-16-be", "replace").hex()
    spellings = [
        "".join(f"%(?:25)?(?i:{byte:02x})" for byte in data),
        "".join(rf"\\{{1,4}}u(?i:{units[at : at + 4]})" for at in range(0, len(units), 4)),
        "".join(rf"\\{{1,4}}x{byte:02x}" for byte in data),
        f"&#{ord(char)};",
    ]
    if not char.isascii():  # Python's u'\xfc' or u'\U0001f511', and bytes in octal
        code = decode(char.encode("unicode_escape"))[1:]
        spellings += [] if code.startswith("u") else [rf"\\{{1,4}}{code}"]
        spellings.append("".join(rf"\\{{1,4}}{byte:o}" for byte in data))
    if char == "\\":
        return rf"(?:\\|{spellings[0]}){{{count},{8 * count}}}"
    if char.isspace():
        return rf"(?:[\s+]|\\{{1,4}}[nrt]|{spellings[0]}){{1,{count}}}"
    spellings += [escape(char)] * (escape(char) != char) + [r"""'\\?"'\\?"'|'\\{1,2}''|''"""] * (char == "'")
    return rf"(?:{'|'.join(spellings)}|\\{{0,7}}{re.escape(char)}){{{count}}}"


def _pattern(secret: str) -> str:
    runs = ((char, len(list(run))) for char, run in groupby(secret))
    return "".join(char * count if char.isascii() and char.isalnum() else _escaped(char, count) for char, count in runs)


def _in_base64(secret: str) -> Iterator[_Form]:
    """Alone, and at each of the three offsets that it may have in a longer text."""
    data = secret.encode(errors="replace")
    parts = (data, *(data[start:][: (len(data) - start) // 3 * 3] for start in range(3)))
    spellings = {decode(encode(part)) for part in parts for encode in (base64.b64encode, base64.urlsafe_b64encode)}
    for letters in spellings:
        if len(letters) >= _SHORTEST_IN_BASE64:  # the letters at either end contain bits of the secret too
            yield _Form(letters, rf"[A-Za-z0-9+/]{{0,3}}{re.escape(letters)}[A-Za-z0-9+/]{{0,3}}={{0,2}}")


def _texts(data: Any) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, (Mapping, list, tuple)):
        for item in data.items() if isinstance(data, Mapping) else data:
            yield from _texts(item)


class KnownSecrets:
    def __init__(self) -> None:
        self.values: set[str] = set()
        self.names: set[str] = set()  # of the site's hosts, domains and folders
        self._forms: list[_Form] | None = None

    def add(self, values: Iterable[str] = (), names: Iterable[str] = ()) -> None:
        new_values = {value.strip() for value in values if len(value.strip()) >= _SHORTEST} - self.values
        new_names = {name.lower() for name in names} - self.names
        if new_values or any(value.lower() in name for name in new_names for value in self.values):
            self._forms = None
        self.values |= new_values
        self.names |= new_names

    def clear(self) -> None:
        self.values, self.names, self._forms = set(), set(), None

    def hide(self, text: str, *, short_ones: bool = True) -> str:
        return _hidden(text, (form for form in self._all_forms() if short_ones or not form.word))

    def may_be_in(self, json_text: str) -> bool:
        return any(form.literal in json_text for form in self._all_forms())

    def hide_in(self, data: Any) -> Any:
        """Plain data, keys included. A short secret that is also a name in the data is kept, so names still match."""
        whole = json.dumps(data) if self.values else ""
        forms = [form for form in self._all_forms() if form.literal in whole]
        if any(form.word for form in forms):
            texts = set(_texts(data))
            forms = [f for f in forms if not (f.word and (f.word in texts or _is_label(f.word, whole)))]

        def copy(item: Any) -> Any:
            if isinstance(item, Mapping):
                keys = (key if key in FORMAT_KEYS else copy(key) for key in item)
                return dict(zip(keys, (value if key == _BYTES_KEY else copy(value) for key, value in item.items())))
            if isinstance(item, (list, tuple)):
                return list(map(copy, item))
            return _hidden(item, forms) if isinstance(item, str) else item

        return copy(data) if forms else data

    def _all_forms(self) -> list[_Form]:
        if self._forms is None:
            names = "\n".join(self.names)
            self._forms = [form for value in self.values for form in _forms_of(value, names)]
        return self._forms


def _is_label(word: str, text: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(word)}\.[a-z][\w-]*\.[a-z]|[a-z\d]\.{re.escape(word)}\.[a-z]", text))


def _forms_of(secret: str, names: str) -> Iterator[_Form]:
    yield from _in_base64(secret)
    plain = secret.lower()
    is_name = plain in names and re.search(rf"(?<![^\W_]){re.escape(plain)}(?![^\W_])", names)
    if is_name or plain in ordinary_words() or (re.fullmatch(r"\d{1,5}|\W+", secret, re.ASCII) and secret.isascii()):
        return
    literal = max(re.findall("[A-Za-z0-9]*", secret), key=len)
    if _DISTINCTIVE.fullmatch(secret):
        yield _Form(literal, _pattern(secret))
    else:
        yield _Form(literal, _WORD.format(_pattern(secret)), secret)


def _hidden(text: str, forms: Iterable[_Form]) -> str:
    """Overlapping secrets get one placeholder."""
    spans = sorted(found.span() for form in forms if form.literal in text for found in re.finditer(form.pattern, text))
    parts, done = [], 0
    for start, end in spans:
        if start >= done:
            parts += [text[done:start], HIDDEN]
        done = max(done, end)
    return "".join([*parts, text[done:]]) if spans else text


# One per process, so that all code that quotes text has it.
KNOWN_SECRETS = KnownSecrets()
