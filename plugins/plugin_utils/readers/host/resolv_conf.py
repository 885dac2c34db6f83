"""Reads /etc/resolv.conf.

Sample input::

    search ocp4.example.com example.com
    nameserver 192.0.2.53
    options timeout:2 rotate
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from ...decoding import BOM, without_bom
from ..addresses import is_address
from ..look_alikes import look_alike_in
from ..text import without_colours

_KEYWORDS = ("nameserver", "search", "domain", "options")
_LINE = re.compile(r"[^\r\n]*(?:\r{0,2}\n|\r|\Z)")


@dataclass
class ResolvConf:
    nameservers: dict[str, int] = field(default_factory=dict)  # address to line number, in the file's order
    search: list[str] = field(default_factory=list)
    search_line: int | None = None
    options: dict[str, int | bool] = field(default_factory=dict)
    managed_by_openshift: bool = False
    # The reason why glibc ignores or misreads a line, by line number. Here such lines are read as intended.
    misread: dict[int, str] = field(default_factory=dict)


def read_resolv_conf(text: str) -> ResolvConf:
    conf = ResolvConf(managed_by_openshift="99-origin-dns.sh" in text)
    for number, saved in enumerate(_LINE.findall(text), 1):
        line = without_bom(without_colours(saved))
        keyword, *words = re.split(r"[#;]", line)[0].split() or [""]
        if keyword.lower() not in _KEYWORDS:
            continue
        if reason := _why_misread(saved, keyword, words):
            conf.misread[number] = reason
        keyword = keyword.lower()
        if keyword == "nameserver":
            if words and is_address(words[0]):
                conf.nameservers.setdefault(words[0], number)
        elif keyword == "options":
            for name, _, value in (word.partition(":") for word in words):
                conf.options[name] = int(value) if re.fullmatch(r"[0-9]{1,9}", value) else True
        else:  # of several search and domain lines the last one wins
            domains = (word.lower().rstrip(".") for word in (words if keyword == "search" else words[:1]))
            conf.search, conf.search_line = [domain for domain in domains if domain], number
    if "\0" in text and not conf.nameservers:
        conf.misread[1] = "the file is not plain text; it may be saved as UTF-16"
    return conf


def _why_misread(saved: str, keyword: str, words: list[str]) -> str | None:
    if saved.startswith(BOM):
        return "it starts with a byte order mark"
    if "\x1b" in saved:
        return "it contains terminal colour codes"
    if character := look_alike_in(saved.partition(";")[0]):
        return f"it contains {character}"
    if not saved.startswith(keyword.lower()):
        return "the keyword must start the line, in lower case"
    if saved.rstrip("\n").endswith("\r"):
        return "it ends in a carriage return (Windows line ends)"
    if keyword == "nameserver" and not (words and is_address(words[0])):
        return "a name server must be given as one IP address"
    if keyword == "nameserver" and len(words) > 1:
        return "only the first address of a nameserver line counts"
    if keyword == "search" and any("," in word for word in words):
        return "search domains are separated by spaces, not commas"
    return None
