"""Suggesting the variable that a misspelled name was meant to be."""

from __future__ import annotations

import re
from collections.abc import Collection

from ..knowledge.spelling import did_you_mean
from ..options import OPTIONS, PREFIX

RESULTS = ("diagnosis", "postflight", "preflight", "result")  # what the roles register, or pass to later jobs
NOT_A_VARIABLE = "is not a variable of shiftready.openshift"
_NAMES = {wrong: name for name, option in OPTIONS.items() for wrong in (name, *option.wrong_names)}
_SAME_WORDS = {
    **dict.fromkeys(("conf", "cfg", "configs", "configuration"), "config"),
    **dict.fromkeys(("directory", "folder"), "dir"),
    **dict.fromkeys(("balancer", "loadbalancer", "haproxy", "nginx"), "lb"),
    **dict.fromkeys(("addr", "addresses"), "address"),
    "file": "files",
    "cmd": "command",
    "env": "environment",
    "load": "",
}
_ADDED_WORDS = ("files", "path", "paths", "dir", "list", "checks", "host", "seconds", "name")


def after_prefix(name: str) -> str | None:
    """What follows our prefix, however that is spelled. None for an unrelated or private variable."""
    words = re.split(r"[-_. ]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())
    if not words[0]:
        return None
    for count in (1, 2):
        start = "".join(words[:count])
        if start.startswith(PREFIX[:-1]) and len(start) > len(PREFIX):
            return "_".join([start.removeprefix(PREFIX[:-1]), *words[count:]])
        if did_you_mean(f"{start}_", [PREFIX.upper()]):
            return "_".join(words[count:])
    return None


def suggestion(name: str, in_use: Collection[str] = ()) -> str | None:
    """For an unknown name. One that differs only in its last word from a name in `in_use` is the user's own."""
    if not (typed := after_prefix(name)):
        return None
    squashed = {known.replace("_", ""): known for known in sorted(OPTIONS)}
    plain = typed.replace("_", "")
    if typo := squashed.get(plain) or squashed.get(did_you_mean(plain, squashed) or ""):
        return PREFIX + typo
    words = [word for word in (_SAME_WORDS.get(word, word) for word in typed.split("_")) if word]
    found = [_NAMES.get("_".join(form)) for form in ([typed], words, words[::-1])]
    if len(words) > 1 and words[-1] in _ADDED_WORDS:
        related = (_NAMES.get("_".join([*words[:-1], *ending])) for ending in ([], ["dir"], ["files"]))
        found += [each for each in related if each not in in_use]
    return next((PREFIX + each for each in found if each), None)
