"""Finding the known name that a mistyped one was meant to be."""

from __future__ import annotations

import unicodedata
from collections.abc import Collection


def _edits(typed: str, known: str) -> int:
    """Insertions, deletions, replacements and swaps of neighbours. difflib's ratio is too loose for long names."""
    before: list[int] = []
    previous = list(range(len(known) + 1))
    for i, letter in enumerate(typed, 1):
        row = [i]
        for j, other in enumerate(known, 1):
            cost = min(previous[j] + 1, row[-1] + 1, previous[j - 1] + (letter != other))
            if i > 1 and j > 1 and letter == known[j - 2] and typed[i - 2] == other:
                cost = min(cost, before[j - 2] + 1)
            row.append(cost)
        before, previous = previous, row
    return previous[-1]


def did_you_mean(typed: str, known: Collection[str]) -> str | None:
    """The known name within one or two typos of an unknown one, whatever its letter case or width."""
    if typed in known:
        return None
    plain = unicodedata.normalize("NFKC", typed).lower().replace("-", "_")
    allowed = 2 if len(plain) > 10 else 1 if len(plain) > 2 else 0
    letters = set(plain)
    near = [
        (_edits(plain, folded), name)
        for name in known
        if abs(len(name) - len(plain)) <= allowed
        and len(letters ^ set(folded := name.lower().replace("-", "_"))) <= 2 * allowed
    ]
    edits, name = min(near, default=(allowed + 1, ""))
    return name if edits <= allowed else None
