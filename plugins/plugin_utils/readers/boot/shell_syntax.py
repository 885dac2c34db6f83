"""Reads the structure of a shell script. Words keep their quotes, and are expanded later.

Sample input::

    for number in 0 1 2; do
        virt-install --name "master$number" --extra-args "coreos.inst.install_dev=/dev/vda"
    done
"""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from ... import limits

_GAP = re.compile(r"(?:[^\S\n]|\\\n)*(?:#[^\n]*)?")
_OPERATOR = re.compile(r"\n|;;&?|;&|&&|\|[|&]?|;|\d{0,2}(?:<<<|<<-?|[<>]&|>[>|]|[<>](?!\())|&>>?|&|\((?!\()|\)")
_PLAIN = re.compile(r"""(?:[^\s;&|()<>\\'"`$]|\$(?![({])|\\.?)+""", re.DOTALL)
_NESTED = re.compile(r"""\\.|\$[({]|[(){}'"`]""", re.DOTALL)
_STRAY_BACKSLASH = re.compile(r"""(?<!\\)\\[ \t](#[^"']{0,200})?\Z""")
_CLOSERS = {"(": ")", "$(": ")", "${": "}", '"': '"', "'": "'", "`": "`"}
# What opens a nested part, by the closer of the part around it.
_OPENS_IN = {"'": (), "`": (), '"': ("$(", "${", "`"), "}": ("$(", "${", "`", '"'), ")": tuple(_CLOSERS)}
_ENDS = ("then", "elif", "else", "fi", "do", "done", "esac", "}")
_CASE_ENDS = (";;", ";&", ";;&")


class Unreadable(Exception):
    """A quote that is never closed, or blocks that are nested too deep."""


@dataclass
class Node:
    """A command or a block.

    kind      words                 parts
    command   its words
    list                            what runs in order; each has the operator before it in `after`
    subshell                        one list
    if                              condition, body, ..., and the body of else
    for       the name, the values  the body
    while                           condition, body
    case      the subject           the bodies; each has its patterns in `words`
    function  the name              the body
    """

    kind: str
    line: int = 0
    words: list[str] = field(default_factory=list)
    parts: list[Node] = field(default_factory=list)
    after: str = ""
    documents: list[Document] = field(default_factory=list)  # the input of a command or of a while loop
    last_line: int = 0  # of a command
    cuts: tuple[Cut, ...] = ()


class Cut(NamedTuple):
    """Where a command ends although it is meant to go on."""

    line: int
    has_backslash: bool  # with a space after it


@dataclass
class Document:
    """A here-document, or a here-string, whose text is one word."""

    delimiter: str  # as written; empty for a here-string
    line: int = 0
    text: str = ""
    strips_tabs: bool = False


class _Token(NamedTuple):
    text: str
    line: int
    is_word: bool = True
    document: Document | None = None


def end_of_nested(text: str, start: int) -> int:
    """The position after the quote, substitution or parenthesis that opens at `start`."""
    closers: list[str] = []
    position = start
    while found := _NESTED.search(text, position):
        token, position = found[0], found.end()
        if closers[-1:] == ["'"] and token[0] == "\\":
            position -= 1
        elif closers[-1:] == [token]:
            closers.pop()
            if not closers:
                return position
        elif not closers or token in _OPENS_IN[closers[-1]]:
            closers.append(_CLOSERS[token])
    raise Unreadable


def _end_of_word(text: str, start: int) -> int:
    position = start
    while True:
        if plain := _PLAIN.match(text, position):
            position = plain.end()
        elif text.startswith(("'", '"', "`", "$(", "${"), position):
            position = end_of_nested(text, position)
        elif text.startswith(("<(", ">("), position):
            position = end_of_nested(text, position + 1)
        elif text.startswith("(", position) and (position == start or text[position - 1] == "="):
            position = end_of_nested(text, position)  # arithmetic, or an array
        else:
            return position


def _tokens(text: str, line: int) -> list[_Token]:
    """Without redirections. The line with a quote that is never closed is left out, with all that follows."""
    tokens: list[_Token] = []
    pending: list[Document] = []
    position = counted = complete = 0
    redirection = ""
    with suppress(Unreadable):
        while (gap := _GAP.match(text, position)) and (start := gap.end()) < len(text):
            line, counted = line + text.count("\n", counted, start), start
            operator = _OPERATOR.match(text, start)
            position = operator.end() if operator else _end_of_word(text, start)
            token = text[start:position]
            if operator and ("<" in token or ">" in token):
                redirection = token.lstrip("0123456789")
                continue
            if operator or not redirection:
                tokens.append(_Token(token, line, not operator))
            elif redirection in ("<<", "<<-"):
                pending.append(Document(token, strips_tabs=redirection == "<<-"))
                tokens.append(_Token("", line, document=pending[-1]))
            elif redirection == "<<<":
                tokens.append(_Token("", line, document=Document("", line, token)))
            redirection = ""
            if token == "\n":
                complete = len(tokens)
                for document in pending:
                    line, counted = line + text.count("\n", counted, position), position
                    position = _read_document(document, text, position, line)
                pending = []
        return tokens
    return tokens[:complete]


def _read_document(document: Document, text: str, start: int, line: int) -> int:
    delimiter = re.escape(re.sub(r"""['"\\]""", "", document.delimiter))
    end = re.compile(rf"(?m)^[ \t]*{delimiter}[ \t]*$").search(text, start)
    document.line, document.text = line, text[start : end.start() if end else None]
    if document.strips_tabs:
        document.text = re.sub(r"(?m)^\t+", "", document.text)
    return end.end() if end else len(text)


def words_of(text: str) -> list[str]:
    return [token.text for token in _tokens(text, 1) if token.is_word and token.text]


def parse_shell(text: str, line: int = 1) -> Node:
    """Skips what it does not understand."""
    parser, script = _Parser(_tokens(text, line)), Node("list")
    with suppress(Unreadable):
        while parser.read_list(script, 0).next.text:
            parser.take()
    return script


class _Parser:
    def __init__(self, tokens: list[_Token]) -> None:
        self._tokens = [_Token("", 0, is_word=False), *reversed(tokens)]

    @property
    def next(self) -> _Token:
        return self._tokens[-1]

    def take(self) -> _Token:
        return self._tokens.pop() if len(self._tokens) > 1 else self.next

    def _accept(self, *texts: str) -> bool:
        return self.next.text in texts and bool(self.take())

    def _skip(self, *texts: str) -> None:
        while self._accept(*texts):
            pass

    def _words(self) -> list[str]:
        words = []
        while self.next.is_word:
            words.append(self.take().text)
        return words

    def read_list(self, into: Node, depth: int) -> _Parser:
        if depth > limits.BLOCK_DEPTH.maximum:
            raise Unreadable
        after = ""
        while len(self._tokens) > 1 and self.next.text not in (*_ENDS, *_CASE_ENDS, ")"):
            if self.next.is_word or self.next.text == "(":
                into.parts.append(self._item(depth + 1))
                into.parts[-1].after, after = after, ""
            elif (operator := self.take().text) in ("&&", "||", "|", "|&"):
                after = operator
        return self

    def _list(self, depth: int, *closers: str) -> Node:
        self.read_list(found := Node("list"), depth)._accept(*closers)
        return found

    def _item(self, depth: int) -> Node:
        line = self.next.line
        if self._accept("{"):
            return self._list(depth, "}")
        if self._accept("("):
            return Node("subshell", line, parts=[self._list(depth, ")")])
        if self._accept("if"):
            parts = [self._list(depth, "then"), self._list(depth)]
            while self._accept("elif"):
                parts += [self._list(depth, "then"), self._list(depth)]
            parts += [self._list(depth)] if self._accept("else") else []
            self._accept("fi")
            return Node("if", line, parts=parts)
        if self._accept("while", "until", "select"):
            loop = Node("while", line, parts=[self._list(depth, "do"), self._list(depth, "done")])
            while document := self.next.document:
                loop.documents.append(document)
                self.take()
            return loop
        if self._accept("for"):
            words = self._words()
            self._skip(";", "\n", "do")
            return Node("for", line, words, [self._list(depth, "done")])
        if self._accept("case"):
            return self._case(line, depth)
        if self._accept("function") or [token.text for token in self._tokens[-3:-1]] == [")", "("]:
            name = self.take().text
            self._skip("(", ")", "\n")
            return Node("function", line, [name], [self._list(depth, "}") if self._accept("{") else Node("list")])
        return self._command(line)

    def _case(self, line: int, depth: int) -> Node:
        node = Node("case", line, [self.take().text])
        self._skip("\n", "in")
        while self.next.text not in ("esac", ""):
            self._accept("(")
            patterns = [self.take().text]
            while self._accept("|"):
                patterns.append(self.take().text)
            self._accept(")")
            node.parts.append(self._list(depth))
            node.parts[-1].words = patterns
            self._skip("\n", *_CASE_ENDS)
        self._accept("esac")
        return node

    def _command(self, line: int) -> Node:
        node = Node("command", line)
        while self.next.is_word or ("[[" in node.words[:2] and node.words[-1] != "]]" and self.next.text.strip()):
            token = self.take()
            if token.document:
                node.documents.append(token.document)
            else:
                node.words.append(token.text)
                node.last_line = token.line + token.text.count("\n")
        for at, word in enumerate(node.words):
            stray = _STRAY_BACKSLASH.search(word)
            if stray and (stray[1] or (at == len(node.words) - 1 and self.next.text in ("\n", ""))):
                node.words[at:] = filter(None, [word[: stray.start()]])
                node.cuts = (Cut(node.last_line, has_backslash=True),)
                break
        return node
