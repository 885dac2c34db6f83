"""Expands the words of a shell script as far as the script itself says. The rest becomes UNKNOWN.

Sample input::

    "ip=192.0.2.$((20 + number))::${GATEWAY}:255.255.255.0:${names[$number]}::none"
    master{0..2}.ign
"""

from __future__ import annotations

import ast
import operator
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from glob import escape

from ... import limits
from .shell_patterns import edited
from .shell_syntax import Unreadable, end_of_nested

UNKNOWN = "${unknown}"
UNKNOWN_VALUE = re.compile(r"\$\{unknown(?:_(\w+))?\}")  # with the name of the variable, if there is one
DOLLAR = "\ue024"  # a $ that quotes or a backslash have kept from being expanded
Variables = dict[str, dict[str, str]]  # each is an array; a plain value is its element "0"

_PIECE = re.compile(r"""\\.?|\$[({]|\$(?:[A-Za-z_]\w*|[\d@*#?$!-])|["'`]|[^\\$"'`]+|\$""", re.DOTALL)
_PARAMETER = re.compile(r"(?P<prefix>[#!]?)(?P<name>\w+|[@*])(?:\[(?P<key>[^\]]*)\])?(?P<rest>.*)", re.DOTALL)
_BRACES = re.compile(r"(?<!\$)\{(?:(\d{1,9})\.\.(\d{1,9})|([\w.-]*(?:,[\w.-]*)+))\}")
_SEQ = re.compile(r"seq(?: (\d{1,9}))? (\d{1,9})")
_OWN_FOLDER = re.compile(r"""(?:cd[ "-]+\$\( ?)?dirname[ "-]+\$\{?(?:0|BASH_SOURCE)\b[^/]*(?:/dev/null[^/]*)*""")
_EDIT = re.compile(r"##?|%%?|/[/#%]?")
_SLICE = re.compile(r":(\d{1,4}| -\d{1,4})(?::(\d{1,4}))?")
_OPERATORS: dict[type, Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
}
_BREAK = "\0"  # between the fields of one word


def is_known(*texts: str) -> bool:
    return not any("$" in text for text in texts)


def is_unknown(word: str) -> bool:
    """Whether nothing of it is known."""
    return bool(UNKNOWN_VALUE.fullmatch(word))


def numbers(first: int, last: int) -> list[str]:
    return [str(each) for each in range(first, last + 1)] if last - first < limits.SCRIPT_LOOP.maximum else [UNKNOWN]


@lru_cache(maxsize=256)
def _pieces(word: str, quotes: str) -> list[str]:
    """Plain text, escapes, quoted parts and substitutions."""
    pieces, position = [], 0
    while found := _PIECE.match(word, position):
        position = end_of_nested(word, position) if found[0] in ("$(", "${", "`", *quotes) else found.end()
        pieces.append(word[found.start() : position])
    return pieces


class Expander:
    def __init__(self, spend: Callable[[int], None]) -> None:
        """`spend` is told the characters that were produced, and raises when there are too many."""
        self.variables: Variables = {}
        self._spend, self._depth = spend, 0

    def fields(self, word: str) -> list[str]:
        """The arguments that a word of a command becomes."""
        if not re.search("[\"']", word) and len(braces := list(_BRACES.finditer(word))) == 1:
            found = braces[0]
            items = found[3].split(",") if found[3] else numbers(int(found[1]), int(found[2]))
            width = len(found[1]) if found[1] and found[1][0] == "0" else 0
            words = [word[: found.start()] + item.zfill(width) + word[found.end() :] for item in items]
        else:
            words = [word]
        fields = [field for each in words for field in self._expand(each, splits=True).split(_BREAK)]
        return fields if word in ('""', "''") else list(filter(None, fields))

    def text(self, word: str) -> str:
        """The value of an assignment, which is not split."""
        return self._expand(word).replace(_BREAK, " ")

    def document(self, text: str) -> str:
        return self._expand(text, is_quoted=True).replace(_BREAK, " ")

    def _expand(self, word: str, *, splits: bool = False, is_quoted: bool = False) -> str:
        if self._depth > limits.BLOCK_DEPTH.maximum:
            return UNKNOWN
        self._depth += 1
        try:
            return "".join(self._parts(word, splits, is_quoted))
        except Unreadable:
            return UNKNOWN
        finally:
            self._depth -= 1

    def _parts(self, word: str, splits: bool, is_quoted: bool) -> Iterator[str]:
        for piece in _pieces(word, "" if is_quoted else "\"'"):
            if piece[0] == "\\":
                part = "" if piece == "\\\n" else piece if is_quoted and piece[1:] not in '$`"\\' else piece[1:]
                part = part.replace("$", DOLLAR)
            elif piece[0] in "\"'" and not is_quoted:
                part = self._quoted(piece[1:-1]) if piece[0] == "'" else self._expand(piece[1:-1], is_quoted=True)
            elif piece[0] in "$`" and piece != "$":
                part = self._substitute(piece)
                part = re.sub(r"\s+", _BREAK, part) if splits else part
            else:
                part = piece
            self._spend(len(part) + len(piece))
            yield part

    def _quoted(self, text: str) -> str:
        """A ${name} that the script does not set may be a placeholder of a template."""
        return re.sub(r"\$(?=\{(\w+)|)", lambda at: "$" if at[1] and at[1] not in self.variables else DOLLAR, text)

    def _substitute(self, piece: str) -> str:
        if piece.startswith("$((") and piece.endswith("))"):
            return self.arithmetic(piece[3:-2])
        if not piece.startswith(("$(", "`")):
            return self._parameter(piece[2:-1] if piece[1] == "{" else piece[1:])
        command = piece.removeprefix("$")[1:-1].strip()
        if command.startswith("seq ") and (found := _SEQ.fullmatch(" ".join(self.text(command).split()))):
            return " ".join(numbers(int(found[1] or 1), int(found[2])))
        return "." if _OWN_FOLDER.fullmatch(command) else UNKNOWN

    def _parameter(self, text: str) -> str:
        if is_unknown(f"${{{text}}}"):  # from an outer shell
            return f"${{{text}}}"
        name = re.match(r"[#!]?(\w{1,60})", text)
        return self._value(text).replace(UNKNOWN, f"${{unknown_{name[1]}}}" if name else UNKNOWN)

    def _value(self, text: str) -> str:
        if not (found := _PARAMETER.fullmatch(text)):
            return UNKNOWN
        prefix, name, key, rest = found.group("prefix", "name", "key", "rest")
        if name.isdecimal() or name in "@*":  # the arguments of a function
            name, key = "@", name
        if (values := self.variables.get(name)) is None:  # the environment may set it, whatever its default
            return UNKNOWN
        if key in ("@", "*"):
            whole = {"": _BREAK.join(values.values()), "!": _BREAK.join(values), "#": str(len(values))}[prefix]
            return UNKNOWN if rest or (prefix and not is_known(*values.values())) else whole
        value = values.get(self.key(key or "0", values), "" if name == "@" and key != "0" else UNKNOWN)
        if not prefix and (default := re.match(r":[-=]", rest)):
            return value or self.text(rest[default.end() :])
        if not prefix and (not rest or rest.startswith((":?", "?"))):
            return value
        return UNKNOWN if prefix or not is_known(value) else self._changed(value, rest)

    def _changed(self, value: str, change: str) -> str:
        if change in (",,", "^^"):
            return value.lower() if change == ",," else value.upper()
        if part := _SLICE.fullmatch(change):
            return value[int(part[1]) :][: int(part[2] or len(value))] if -int(part[1]) <= len(value) else ""
        if not (how := _EDIT.match(change)):
            return UNKNOWN
        pattern, replacement = "", ""
        pieces = _pieces(change[how.end() :], "\"'")
        for at, piece in enumerate(pieces):
            if how[0][0] == "/" and piece[0] not in "\\\"'$`" and "/" in piece:
                last, _, first = piece.partition("/")
                pattern, replacement = pattern + last, self.text("".join([first, *pieces[at + 1 :]]))
                break
            pattern += escape(self.text(piece)) if piece[0] in "\\\"'" else self.text(piece)
        # What & means in a replacement depends on the version of bash.
        is_plain = is_known(pattern) and "&" not in replacement
        result = edited(value, how[0], pattern, replacement, self._spend) if is_plain else None
        return UNKNOWN if result is None else result

    def key(self, written: str, values: dict[str, str]) -> str:
        text = self.text(written)
        return text if text in values or not all(map(str.isdecimal, values)) else self.arithmetic(written)

    def arithmetic(self, text: str) -> str:
        expression = re.sub(r"[A-Za-z_]\w*", lambda name: self._parameter(name[0]), self.document(text)).strip()
        if re.fullmatch(r"[0-9 ()+*-]{1,80}", expression) and not re.search(r"[0-9)] *\(", expression):
            with suppress(SyntaxError, KeyError):
                return str(_calculate(ast.parse(expression, mode="eval").body))
        return UNKNOWN


def _calculate(node: ast.expr) -> int:
    """Raises KeyError for anything but sums and products."""
    if isinstance(node, ast.Constant) and isinstance(node.value, int):
        return node.value
    if isinstance(node, ast.BinOp):
        return _OPERATORS[type(node.op)](_calculate(node.left), _calculate(node.right))
    raise KeyError(node)
