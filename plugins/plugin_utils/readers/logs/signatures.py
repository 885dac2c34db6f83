"""All signatures, by the words that call for them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from ...knowledge.logs import causes3, causes4, errors, observations, symptoms
from ...knowledge.logs.signature import KnownIssue, Signature

KNOWN: tuple[KnownIssue, ...] = (*causes3.CAUSES, *causes4.CAUSES, *symptoms.SYMPTOMS)
SIGNATURES: tuple[Signature, ...] = (
    *errors.ERRORS,
    *observations.PROGRESS,
    *observations.SIGHTINGS,
    *(signature._replace(kind=f"noise {why}") for why, signature in symptoms.NOISE.items()),
    *(Signature(f"known {number}", each.words, each.pattern) for number, each in enumerate(KNOWN)),
)
WORDS: dict[str, list[int]] = {}
for _number, _signature in enumerate(SIGNATURES):
    for _word in _signature.words.split():
        WORDS.setdefault(_word, []).append(_number)
_WORD = re.compile(r"[a-z0-9]+")


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


def candidates(text: str, command: str) -> Iterator[Signature]:
    numbers = {number for word in WORDS.keys() & _WORD.findall(text.lower()) for number in WORDS[word]}
    numbers |= {
        n for word in WORDS.keys() & _WORD.findall(command.lower()) for n in WORDS[word] if SIGNATURES[n].command
    }
    return (SIGNATURES[number] for number in sorted(numbers))
