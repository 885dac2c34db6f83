"""The words that checks may compare with, which therefore must stay as they are."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

_PLUGINS = Path(__file__).parents[2]


@cache
def _source() -> str:
    """Whatever a check or a reader looks for is spelt out somewhere in the collection, so no list can fall behind."""
    files = sorted((*_PLUGINS.rglob("*.py"), *_PLUGINS.rglob("*.txt")))
    text = "\n".join(file.read_text(encoding="utf-8") for file in files).lower()
    return re.sub(r"\\[a-z]", " ", text.replace("\\.", "."))


@cache
def known_words() -> frozenset[str]:
    """Runs of letters, and labels such as kube-apiserver or docker0."""
    return frozenset((*re.findall(r"[a-z]+", _source()), *re.findall(r"\w[\w-]*", _source())))


@cache
def known_dotted() -> frozenset[str]:
    """Such as coreos.inst or quay.io. The names in examples are no such terms."""
    return frozenset(term for term in re.findall(r"\w[\w-]*(?:\.\w[\w-]*)+", _source()) if "example" not in term)
