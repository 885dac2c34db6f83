"""Ordinary words, which reveal nothing about a site."""

from __future__ import annotations

import re
from functools import cache

from ...knowledge.common_words import COMMON_WORDS
from .signatures import SIGNATURES


@cache
def ordinary_words() -> frozenset[str]:
    """Includes the words of the log signatures."""
    patterns = re.sub(r"\\[a-zA-Z]", " ", " ".join(signature.pattern for signature in SIGNATURES)).lower()
    return COMMON_WORDS.union(re.findall("[a-z]+", patterns), re.findall(r"[a-z][\w-]+", patterns))
