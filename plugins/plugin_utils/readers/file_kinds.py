"""Recognises files that no server reads, and the configuration of unsupported programs."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import lru_cache
from posixpath import basename, splitext

from ..decoding import without_bom
from .addresses import is_address

A_BACKUP, A_SCRIPT, NO_SERVERS_FILE = "it is a backup", "it is a script", "its name is not that of a server's file"
_BY_NAME = {
    A_BACKUP: r".*(?:\.(?:bak|backup|bkp|orig(?:inal)?|old|save|rpm(?:new|save|orig)|dpkg-\w+)[\d._-]*|~)",
    "it is a dated copy": r".*\.(?:cfg|conf|zone)[._-]\d{4}[\d._:-]*",
    "it is a BIND journal": r".*\.(?:jnl|jbk)",
    "it is a key or a certificate": r".*\.(?:key|keys|private|pem|crt)",
    "it is documentation": r"(?:readme|licen[cs]e|changelog)(?:\.\w+)?|.*\.(?:md|markdown|rst|adoc|asciidoc|html?)",
    "it is a template": r".*\.(?:j2|jinja2?|tmpl|tpl|tftpl|template|erb|sample|(?:conf|cfg|zone)\.example)",
}
# A line that only this program's configuration has.
_OTHER_PROGRAMS = {
    "configuration of Kea": r"\{?[ \t]*\"Dhcp[46]\"[ \t]*:",
    "configuration of Unbound": r"local-(?:data|data-ptr|zone):[ \t]",
    "configuration of CoreDNS": r"[\w.:-]+ *\{\r?\n(?:[^{}\n]*\n){0,20}?[ \t]*(?:forward \.|file \S|hosts\b)",
    "network definition of libvirt": r"<network[ >]",
    "configuration of keepalived": r"(?:vrrp_instance|virtual_server)[ \t]+\S[^\n]*\{",
    "configuration of F5 BIG-IP": r"ltm (?:virtual|pool)[ \t]",
    "configuration of Envoy": r"static_resources:",
    "configuration of Traefik": r"entryPoints:|\[entryPoints[].]|\[tcp\.(?:routers|services)",
}
_IN_INSTALL_DIRECTORY = {
    "configuration of the image-based installer": r"image-based(?:-installation)?-config\.ya?ml",
}
_OTHER_SUFFIXES = (".sh", ".bash", ".py", ".yml", ".yaml", ".tf", ".log", ".patch", ".diff", ".in")
_NOTES = re.compile(r"(?:notes?|todo|howto|install|readme[._-].*)(?:\.txt)?")
_BACKUP = re.compile(
    r"[ ._-]\(?(?:bak|bk|backup|old|orig|copy|tmp|disabled)[\d ._-]*\)?$|^#.*#$|[._-]20\d\d-?\d\d-?\d\d[\dt:._-]*$"
)
# Names of folders that a search leaves out.
OLD_FOLDER = (
    r"(?:.*[ ._-])?(?:bak|bk|bkp|backups?|old|orig(?:inal)?|archived?|prev(?:ious)?|save[d]?|copy)(?:[ ._-].*|\d*)|.*~"
)
OTHER_FOLDER = r"templates?|examples?|samples?|docs?|documentation|tests|molecule"
_PLACEHOLDER = re.compile(
    r"(?<=[ \t=/,])(?:<[A-Za-z][\w .-]*>|@[A-Z_]+@|__[A-Z_]+__|%[A-Z_]+%"
    r"|[A-Z][A-Z\d_]*_(?:IP|MAC|ADDR\w*|SERVER|DOMAIN)\b)"
)
# Each has the marks of which a match contains one. Those are quick to rule out in a large zone.
_BY_CONTENT = {
    "a script": (("<<",), r"(?m)^[^#;\n]*\b(?:cat|tee)\b.*<<"),
    "documentation": (("```", "~~~"), r"(?m)^[ \t]*(?:```|~~~)"),
    "a template": (("{{", "{%", "<%"), r'(?m)^[^#;"\n]*(?:\{\{[^{}\n]*\}\}|\{%|<%)'),
}
_SHELL_VARIABLE = re.compile(r"(?m)^[^#;\n]*\$\{[A-Za-z_]\w*\}")  # HAProxy, iPXE and GRUB have such variables too
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|^[^\S\n]*(?:[#;]|//)[^\n]*", re.DOTALL | re.MULTILINE)
# How a BIND or dnsmasq file can begin.
_FIRST_LINE = re.compile(
    r"\$(?:TTL|ORIGIN|INCLUDE|GENERATE)\s|(?:\S+\s+)?(?:(?:IN|\d\w*)\s+){0,2}(?:(?:SOA|SRV|MX|TXT)\s"
    r"|(?:A|AAAA|PTR|CNAME|NS)\s+\S+\s*(?:;|$))"
    r'|[\w-]+(?:\s+"[^"]*"|\s+[\w./-]+)?(?:\s+IN)?\s*[{;]|(?:options|logging|controls|(?:acl|zone|view|key)\s+\S+(?:\s+IN)?)$'
    r"|(?-i:[a-z][a-z0-9-]*)\s*(?:=|#|$)",
    re.IGNORECASE,
)


def why_unrelated(path: str, text: str) -> str:
    """Why a file in a given folder is skipped. Empty if a server may read it."""
    name = basename(path).lower()
    by_content = A_SCRIPT if re.match(r"#![ \t]*/", without_bom(text)) else ""
    return next((reason for reason, pattern in _BY_NAME.items() if re.fullmatch(pattern, name)), by_content)


def why_not_in_use(file: str, text: str, neighbours: Collection[str] = (), *, is_script: bool = False) -> str:
    """The same for a file that a search has found. `is_script`: it is one that installs machines."""
    if is_script:
        return why_unrelated(file, "") or _why_not_current(file, "", neighbours)
    if re.search(r"(?i)\.(?:ya?ml|patch|diff|ps1|ks|bu|leases)$", file) and not unsupported_kind(text):
        return NO_SERVERS_FILE
    if reason := why_unrelated(file, text) or _why_not_current(file, text, neighbours):
        return reason
    # One placeholder may have been forgotten in the file that is in use. Apache has sections in angle brackets.
    placeholders = set(_PLACEHOLDER.findall(re.sub(r"(?m)^[ \t]*[#;<].*|[ \t][#;].*", "", text)))
    return "it is a template" if len(placeholders) > 1 else ""


def _why_not_current(file: str, text: str, neighbours: Collection[str]) -> str:
    name = basename(file).lower()
    if _NOTES.fullmatch(name):
        return "it is documentation"
    if _BACKUP.search(name) or _BACKUP.search(splitext(name)[0]) or any(_is_copy(file, each) for each in neighbours):
        return A_BACKUP
    marked = ((kind, pattern) for kind, (marks, pattern) in _BY_CONTENT.items() if any(each in text for each in marks))
    return next((f"it is {kind}" for kind, pattern in marked if re.search(pattern, text)), "")


def why_unrelated_to_dns(file: str, text: str, neighbours: Collection[str], domain: str) -> str:
    """The same for a name server's folder. A zone file may be named after a domain that ends in .sh or .in."""
    name = basename(file).lower()
    if name.endswith(_OTHER_SUFFIXES) and not name.endswith(".".join(domain.split(".")[-2:]) or "/"):
        return NO_SERVERS_FILE
    if reason := _why_not_current(file, text, neighbours):
        return reason
    if "${" in text and _SHELL_VARIABLE.search(text):
        return "it is a template"
    first = _COMMENT.sub("", without_bom(text)).strip().partition("\n")[0].strip()
    if first and not _FIRST_LINE.match(first) and not is_address(first.split()[0]):
        return "it is not a BIND or dnsmasq file"
    return ""


def _is_copy(file: str, other: str) -> bool:
    """dnsmasq.conf.2 beside dnsmasq.conf, but not named.conf.local or db.192.0.2 beside db.192.0."""
    added = file.removeprefix(other)
    return file != added and not other[-1].isdecimal() and bool(re.fullmatch(r"[ ._-]\(?(?:\d+|new|prev)\)?", added))


def is_one_of_a_pair(file: str) -> bool:
    """By its name, it is for one of two servers that do the same job."""
    return bool(re.search(r"(?i)(?<![a-z])(?:(?:lb|helper|bastion)[_-]?\d|primary|secondary|standby)", basename(file)))


@lru_cache(maxsize=8)  # several steps ask about the same text, which may be a large zone
def unsupported_kind(text: str) -> str:
    """Empty unless it is the configuration of an unsupported program."""
    text = f"\n{without_bom(text)}"  # a pattern that starts with a character is found much faster than one with ^
    return next((kind for kind, line in _OTHER_PROGRAMS.items() if re.search(rf"\n[ \t]*(?:{line})", text)), "")


def unsupported_installer_file(name: str) -> str:
    """The same for a file name in the install directory."""
    return next((kind for kind, pattern in _IN_INSTALL_DIRECTORY.items() if re.fullmatch(pattern, name.lower())), "")
