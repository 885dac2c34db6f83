"""Telling the files that a name server reads from the others in their folder, which may quote the same lines."""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from ...decoding import without_bom
from ..addresses import is_address

_OTHER_ENDINGS = (".sh", ".bash", ".py", ".yml", ".yaml", ".tf", ".log", ".patch", ".diff", ".in")
_NOTES = re.compile(r"(?:notes?|todo|howto|install|readme[._-].*)(?:\.txt)?")
_BACKUP = re.compile(
    r"[ ._-]\(?(?:bak|bk|backup|old|orig|copy|tmp|disabled)[\d ._-]*\)?$|^#.*#$|[._-]20\d\d-?\d\d-?\d\d[\dt:._-]*$"
)
_MARKS = {
    "a script": re.compile(r"^[^#;\n]*\b(?:cat|tee)\b.*<<", re.MULTILINE),
    "documentation": re.compile(r"^[ \t]*(?:```|~~~)", re.MULTILINE),
    "a template": re.compile(r'^[^#;"\n]*(?:\{\{[^{}\n]*\}\}|\{%|<%)|^[^#;\n]*\$\{[A-Za-z_]\w*\}', re.MULTILINE),
}
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|^[^\S\n]*(?:[#;]|//)[^\n]*", re.DOTALL | re.MULTILINE)
# How each kind of file can begin.
_FIRST_LINE = re.compile(
    r"\$(?:TTL|ORIGIN|INCLUDE|GENERATE)\s|(?:\S+\s+)?(?:(?:IN|\d\w*)\s+){0,2}(?:(?:SOA|SRV|MX|TXT)\s"
    r"|(?:A|AAAA|PTR|CNAME|NS)\s+\S+\s*(?:;|$))"
    r'|[\w-]+(?:\s+"[^"]*"|\s+[\w./-]+)?(?:\s+IN)?\s*[{;]|(?:options|logging|controls|(?:acl|zone|view|key)\s+\S+(?:\s+IN)?)$'
    r"|(?-i:[a-z][a-z0-9-]*)\s*(?:=|#|$)",
    re.IGNORECASE,
)


def why_not_served(file: str, text: str, neighbours: Collection[str], domain: str) -> str:
    """Empty if it may be a server's file. A zone file is often named after a domain, and some end in .sh or .in."""
    name = PurePosixPath(file).name.lower()
    if name.endswith(_OTHER_ENDINGS) and not name.endswith(".".join(domain.split(".")[-2:]) or "/"):
        return "its name is not that of a server's file"
    if _NOTES.fullmatch(name):
        return "it is documentation"
    if _BACKUP.search(name) or any(_is_copy(file, other) for other in neighbours):
        return "it is a backup"
    if marked := [kind for kind, mark in _MARKS.items() if mark.search(text)]:
        return f"it is {marked[0]}"
    first = _COMMENT.sub("", without_bom(text)).strip().partition("\n")[0].strip()
    if first and not _FIRST_LINE.match(first) and not is_address(first.split()[0]):
        return "it is no file of BIND or dnsmasq"
    return ""


def _is_copy(file: str, other: str) -> bool:
    """dnsmasq.conf.2 beside dnsmasq.conf, but not named.conf.local or db.192.0.2 beside db.192.0."""
    added = file.removeprefix(other)
    return file != added and not other[-1].isdecimal() and bool(re.fullmatch(r"[ ._-]\(?(?:\d+|new|prev)\)?", added))
