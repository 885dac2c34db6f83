"""Putting text from users, hosts and logs into documents, so that it stays text."""

from __future__ import annotations

import os
import pickle
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from .readers.source import Line

_TEMPLATES = Path(__file__).parent / "templates"
# An underscore inside a word starts no emphasis, and variables' names are full of them.
_MARKDOWN_SPECIALS = re.compile(r"[\\`*\[\]<>&|~$]|(?<![^\W_])_|_(?![^\W_])|^[-+#=]|(?:(?<=^\d)|(?<=^\d\d))[.)](?= )")


class _Finished(str):
    """Markdown that needs no further escaping."""


class _BytecodeCache(jinja2.FileSystemBytecodeCache):
    """Compiled templates, kept where Python keeps this file's bytecode and only if it may write there."""

    def __init__(self) -> None:
        super().__init__(os.path.dirname(cache_from_source(__file__)), f"%s.{sys.implementation.cache_tag}.jinja")

    def get_source_checksum(self, source: str) -> str:
        """The code also depends on Jinja's release and on the settings in this file."""
        return super().get_source_checksum(f"{jinja2.__version__} {os.stat(__file__).st_mtime_ns} {source}")

    def load_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: jinja2.bccache.Bucket) -> None:
        if not sys.dont_write_bytecode:
            with suppress(OSError):
                super().dump_bytecode(bucket)


def printable(text: str) -> str:
    """One line, in which control characters are escaped."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def some(items: Sequence[str], most: int) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")


def location(line: Line) -> str:
    file = f"{line.file}:{line.line}" if line.file and line.line else line.file
    return "".join(f"{part}: " for part in (line.host, file) if part)


def _html(value: object) -> Markup:
    return value if isinstance(value, Markup) else escape(printable(str(value)))


def _markdown(value: object) -> str:
    if isinstance(value, _Finished):
        return value
    return _MARKDOWN_SPECIALS.sub(r"\\\g<0>", printable(str(value)).strip())


def _code_block(lines: Sequence[str]) -> _Finished:
    body = "\n".join(map(printable, lines))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return _Finished(f"{fence}text\n{body}\n{fence}")


@cache
def _environment(is_html: bool) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=is_html,
        finalize=_html if is_html else _markdown,
        undefined=jinja2.StrictUndefined,
        optimized=False,  # each is rendered once, so folding its constants costs more than it saves
        bytecode_cache=_BytecodeCache(),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(some=some, location=location, code_block=_code_block)
    environment.filters["quoted"] = lambda lines: [location(line) + line.text for line in lines]
    return environment


def render(template: str, **values: object) -> str:
    """Every value is escaped for the template's kind, HTML or Markdown."""
    return _environment(".html" in template).get_template(template).render(values)
