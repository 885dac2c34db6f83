"""Anonymizes saved evidence. It goes by the form of each text and the key above it, as probe results have no type."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from .address_text import ADDRESS, replace_address, replace_block
from .addresses import AddressMap, Prefix
from .macs import new_macs
from .names import NAME, NameMap
from .replies import rewritten_reply

_ADDRESS = re.compile(ADDRESS, re.IGNORECASE)
# Logs hold JSON, in which \n is followed by a name. Programs print captions, such as "Storage Driver:".
_NAME = re.compile(rf"\\[nrt]|^ ?[A-Z][a-z]+(?: [A-Z][a-z]+){{1,2}}:|(?P<name>{NAME})", re.MULTILINE)
_AFTER_A_KEYWORD = re.compile(rf"(?://(?:[^/@\s]*@)?|^(?:search|domain|server|pool|peer)[ \t]+)({NAME})", re.MULTILINE)
# Under these keys even a word without a dot is the name of a host or a domain.
_HOST_KEYS = re.compile(
    r"(?:hosts?|hostname(?: -f)?|domains?|search|login|servers?|alone|vantage|registries|proxy|names|groups"
    r"|remote_play|_name_override|instance_name|node(?:_?name)?|^origin)$",
    re.IGNORECASE,
)
_SECRET_LOCATION = re.compile(r"<hidden:[0-9A-F]+:")  # holds the path of a file, in hexadecimal
_NAME_KEYS = ("name", "label")
_MACHINE_LISTS = ("nodes", "etcd_members")
_CERTIFICATE_KEYS = ("subject", "issuer")
_VERSION = re.compile(r"[v-]?\d[\w:+.-]*|[0-9a-f]*")
_WRAPPERS = ("text", "fields", "value", "values", "typed")  # the key above says what they hold
# Under these keys a lower-case word is one of our own, whatever the site's hosts are called.
_CHOICES = {"context", "kind", "left_out", "mode", "not_started", "op", "outcome", "protocol", "role", "skip", "state"}
_CHOICES |= {"action", "progress", "status"}
_CHOICE = re.compile(r"[a-z_*]+(?:\.[a-z_*]+| [\w ,'-]+)?")
_CHECK_KEYS = ("check", "causing_check")  # an id looks like a domain, and a glob must still match it
_BY_HOST = ("hosts", "booted", "unused")  # the keys below these are names
_BY_REQUEST = (
    "survey",
    "rehearsal",
    "trials",
    "time_queries",
)  # those below these start with a command or a word of ours
_LONE_FIELDS = (*_WRAPPERS, "error", "paths", "reply", "survey", "unreachable")
_HOME = re.compile(r"/(?:home|Users)/(\w[\w-]*)")
_CLAUSE = re.compile(r"(?:view|acl) \"?(\w[\w-]*)")

Visit = Callable[[str, str], str]  # gets a text and the key above it


def anonymized(evidence: Mapping[str, Any]) -> dict[str, Any]:
    """The replacements are random and are not kept, so they cannot be reversed."""
    names, seen, with_length = NameMap(), set[Prefix](), set[tuple[Prefix, int]]()
    old_macs = set[str]()

    def note(prefix: Prefix, length: int) -> Prefix:
        seen.add(prefix)
        with_length.update([(prefix, length)] if length else [])
        return prefix

    @cache
    def learn(text: str, key: str) -> str:
        for found in _ADDRESS.finditer(text):
            if found["mac"]:
                old_macs.add(_mac_digits(found))
            elif not found["three"]:
                replace_address(found, note)
        _learn_names(names, _ADDRESS.sub(lambda found: "0" if _may_be_in_a_name(found) else " ", text), key)
        return text

    _Walk(learn, names.is_name).copy(evidence)
    addresses = AddressMap(seen, with_length)
    blocks = {Prefix(each.width, each.bits[:24]) for each in seen}
    macs = new_macs(old_macs)

    def new_address(found: re.Match[str]) -> str:
        if found["three"]:
            return replace_block(found[0], blocks, lambda prefix, _length: addresses[prefix])
        if not found["mac"]:
            return replace_address(found, lambda prefix, _length: addresses[prefix])
        old = _mac_digits(found)
        if old not in macs:  # new names can spell one
            macs.update(new_macs([old]))
        return found[0] if len(set(old)) == 1 else found[0][:-17] + found["sign"].join(macs[old])

    @cache
    def rewrite(text: str) -> str:
        # Names go first: new addresses could spell one of them, but a name's digits and dots stay as they are.
        text = _SECRET_LOCATION.sub("<hidden:00:", text)
        matches = list(_ADDRESS.finditer(text))
        kept = [found.span() for found in matches if not _may_be_in_a_name(found)]

        def new_name(found: re.Match[str]) -> str:
            is_kept = not found["name"] or any(start <= found.start() < end for start, end in kept)
            return found[0] if is_kept else names.replace(found[0])

        renamed = _NAME.sub(new_name, text)
        return _ADDRESS.sub(new_address, renamed) if matches else renamed

    return {**_Walk(lambda text, _key: rewrite(text), names.is_name).copy(evidence), "anonymous": True}


def _mac_digits(found: re.Match[str]) -> str:
    return found["mac"][-17:].lower().replace(found["sign"], "")


def _may_be_in_a_name(found: re.Match[str]) -> bool:
    return bool(found["four"] or found["dashed"] or found["three"])


def _learn_names(names: NameMap, text: str, key: str) -> None:
    is_one_word = bool(re.fullmatch(r"[^\s=/]+", text))
    is_named = key in _NAME_KEYS and is_one_word and "_" not in text and ("." not in text or key == "label")
    is_host = bool(_HOST_KEYS.search(key)) or is_named
    for found in _NAME.finditer(text):
        if found["name"]:
            names.learn(found[0], is_host=is_host)
    for line in text.splitlines() if key.endswith("resolv.conf") else ():
        for word in re.findall(NAME, line) if line.lower().lstrip().startswith(("search", "domain")) else ():
            names.learn(word, is_host=True)
    for name in (*_AFTER_A_KEYWORD.findall(text), *_HOME.findall(text), *_CLAUSE.findall(text) * (key == "title")):
        names.learn(name, is_host=True)
    if key in _CERTIFICATE_KEYS:
        names.learn_words(text)


class _Walk:
    """Makes a copy in which `visit` has replaced each text, and each key that is not the name of a field."""

    def __init__(self, visit: Visit, is_name: Callable[[str], bool]) -> None:
        self._visit, self._is_name = visit, is_name
        self._replies: dict[bytes, bytes] = {}

    def copy(self, data: Any, key: str = "") -> Any:
        if isinstance(data, str):
            if key == "reply":
                return rewritten_reply(data, lambda text: self._visit(text, ""), self._replies)
            if key in _CHECK_KEYS:
                return data
            is_ours = _CHOICE.fullmatch(data) if key in _CHOICES else _is_verbatim(key) and _VERSION.fullmatch(data)
            return data if is_ours else self._visit(data, key)
        if isinstance(data, (list, tuple)):
            if key == "place" and len(data) == 4:  # a line of evidence, which ends in its host
                return [*self.copy(data[:3]), self.copy(data[3], "host")]
            return [self.copy(item, key) for item in data]
        if not isinstance(data, Mapping):
            return data
        if "state" in data and "value" in data:  # a variable, whose name shows what its value is
            key = str(data.get("name"))
        below = {"name": "host"} if key in _MACHINE_LISTS else {"option": "host"} if key == "acls" else {}
        has_fields = key == "facts" or any(not self._is_name(str(name)) or name in _LONE_FIELDS for name in data)
        copy = {
            self._key(name, key, has_fields=has_fields): self.copy(
                item, key if name in _WRAPPERS or key == "groups" else below.get(name, str(name))
            )
            for name, item in data.items()
        }
        return copy | {"kind": data["kind"]} if key == "facts" and "fields" in data else copy  # a signature's id

    def _key(self, name: Any, above: str, *, has_fields: bool) -> Any:
        if not isinstance(name, str) or (above in _BY_HOST and not name.startswith("shiftready_")):
            return self.copy(name, "host")
        if above in _BY_REQUEST:
            start, space, rest = name.partition(" ")
            return (start if start.isalpha() else self.copy(start)) + space + self.copy(rest)
        return name if has_fields and name.isidentifier() and above != "groups" else self.copy(name)


def _is_verbatim(key: str) -> bool:
    """A version may look like an address."""
    return key in ("token", "collected_at", "ansible", "until") or key.endswith(("version", "release", "image_tag"))
