"""Reads BIND zone files. dnspython's own zone reader keeps no line numbers and stops at the first error.

Sample input::

    $ORIGIN ocp4.example.com.
    api     IN A 192.0.2.6
    *.apps  IN CNAME api
"""

from __future__ import annotations

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from io import StringIO
from typing import NamedTuple

from ... import limits
from ...decoding import without_bom
from ...libraries import dns
from ..addresses import PLAIN_IPV4
from ..includes import Include, Includes
from ..look_alikes import character_problems
from ..source import Line, Problem
from .records import DnsData, Record, is_under

_TTL = re.compile(r"\d+(?:[smhdw]\d+)*[smhdw]?", re.IGNORECASE | re.ASCII)
_KEPT = ("A", "AAAA", "CNAME", "PTR", "SRV", "NS", "SOA")  # other values, such as TXT's, may be secrets
# dnspython takes 50 microseconds for a record. What these match is certainly valid, and it judges all the rest.
_PLAIN_LINE = re.compile(r"([\t !#-'*-:<-\[\]-~]*)(?:;[^\r\n]*)?(?:\n|\Z)")  # no parenthesis, quote or backslash
_PLAIN_NAME = re.compile(r"(?=.{1,250}\Z)(?:[a-z0-9_*-]{1,63}(?:\.|\Z))+|@")
_PLAIN_VALUES = {"A": PLAIN_IPV4, "CNAME": _PLAIN_NAME, "PTR": _PLAIN_NAME, "NS": _PLAIN_NAME}
_COUNTER = re.compile(r"\\\$|\$\{(-?\d{1,6})(?:,(\d{1,2})(?:,([doxX]))?)?\}|\$")


class Entry(NamedTuple):
    """A record as written. A name without a final dot is relative to an origin that the file does not give."""

    owner: str
    type: str
    words: tuple[str, ...]
    location: Line


@dataclass
class ZoneText:
    file: str
    entries: list[Entry] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def looks_like_zone(text: str) -> bool:
    return bool(re.search(r"(?mi)^\W?\$(?:TTL|ORIGIN)\s|^[^#=\n]*\s(?:SOA|A|AAAA|PTR|CNAME)\s+\S", text))


def read_zone_text(text: str, file: str, include: Include) -> ZoneText:
    zone = ZoneText(file)
    _Reader(zone, include).read(text, file, "@", 0)
    return zone


def joined(name: str, origin: str) -> str:
    if name.endswith(".") or origin == "@":
        return name
    return origin if name == "@" else f"{name}.{origin.removeprefix('.')}"


def _rows(text: str) -> Iterator[tuple[int, bool, list[str] | None]]:
    """Each entry's line, whether it is indented, and its words. None if they cannot be tokenized."""
    text = text.replace("\r\n", "\n")
    stream, line, position = StringIO(text), 1, 0
    while position < len(text):
        if plain := _PLAIN_LINE.match(text, position):
            if words := plain[1].split():
                yield line, text[position] in " \t", words
            line, position = line + 1, plain.end()
            continue
        stream.seek(position)
        tokens = dns.tokenizer.Tokenizer(stream)
        try:
            indented, words = _tokenized(tokens)
        except dns.exception.DNSException:
            yield line, False, None
            return
        if words:
            yield line, indented, words
        line, position = line + tokens.line_number - 1, stream.tell()
        position += text.startswith("\r\n", position - 1)  # dnspython may end a line at the first of the two


def _tokenized(tokens: dns.tokenizer.Tokenizer) -> tuple[bool, list[str]]:
    """One entry, which may span lines."""
    token, words = tokens.get(want_leading=True), []
    indented = token.is_whitespace()
    while not token.is_eol_or_eof():
        if not token.is_whitespace():
            words.append(f'"{token.value}"' if token.is_quoted_string() else token.value)
        token = tokens.get()
    return indented, words


@lru_cache(maxsize=256)
def _is_class_or_ttl(word: str) -> bool:
    return word.upper() == "IN" or bool(_TTL.fullmatch(word))


@lru_cache(maxsize=256)
def _type_of(word: str) -> str:
    try:
        return str(dns.rdatatype.to_text(dns.rdatatype.from_text(word)))
    except (dns.exception.DNSException, ValueError):
        return ""


def _is_valid(owner: str, kind: str, value: str) -> bool:
    try:
        if not _PLAIN_NAME.fullmatch(owner):
            dns.name.from_text(owner)
        if kind in _KEPT and not (kind in _PLAIN_VALUES and _PLAIN_VALUES[kind].fullmatch(value)):
            dns.rdata.from_text("IN", kind, value)
    except (dns.exception.DNSException, ValueError, struct.error):
        return False
    return True


def _with_counter(template: str, number: int) -> str:
    def fill(found: re.Match[str]) -> str:
        return "$" if found[0] == r"\$" else format(number + int(found[1] or 0), f"0{found[2] or 1}{found[3] or 'd'}")

    return _COUNTER.sub(fill, template)


class _Reader:
    def __init__(self, zone: ZoneText, include: Include) -> None:
        self._zone, self._owner = zone, ""
        self._records = self._characters = 0  # that $GENERATE has made
        self._includes = Includes(include, zone.problems)

    def _problem(self, location: Line, reason: str, fix: str, **details: bool) -> None:
        self._zone.problems.append(Problem.at(location, reason, fix, **details))

    def read(self, text: str, file: str, origin: str, depth: int) -> None:
        self._zone.problems += character_problems(text, file, "BIND")
        for line, indented, words in _rows(without_bom(text)):
            location = Line("", file, line)
            if words is None:
                self._problem(location, "a parenthesis or a quote is not paired", "Pair it.")
            elif indented or not words[0].startswith("$"):
                self._record(words, indented, origin, location)
            elif (directive := words[0].upper()) == "$ORIGIN" and len(words) == 2:
                origin = joined(words[1].lower(), origin)
            elif directive == "$GENERATE" and len(words) > 4:
                self._generate(words[1], words[2:], origin, location)
            elif directive == "$INCLUDE" and len(words) > 1:
                found = self._includes.follow(words[1].strip('"'), location, depth)
                inner_origin = joined(words[2].lower(), origin) if words[2:] else origin
                for path, included in (found or {}).items():
                    self.read(included, path, inner_origin, depth + 1)
                if found == {}:
                    self._problem(location, "the included file was not found", "Put it beside this one.", fatal=False)
            elif not (directive == "$TTL" and len(words) == 2 and _TTL.fullmatch(words[1])):
                self._problem(location, "this is not a valid $TTL, $ORIGIN, $INCLUDE or $GENERATE line", "Correct it.")

    def _generate(self, span: str, words: list[str], origin: str, location: Line) -> None:
        found = re.fullmatch(r"(\d{1,9})-(\d{1,9})(?:/([1-9]\d{0,8}))?", span)
        numbers = range(int(found[1]), int(found[2]) + 1, int(found[3] or 1)) if found else range(0)
        template, known = " ".join(words).replace('"', ""), len(self._zone.problems)
        self._records += len(numbers)
        self._characters += len(numbers) * len(_with_counter(template, 0))
        used = ((self._records, limits.GENERATED_RECORDS), (self._characters, limits.GENERATED_TEXT))
        if not numbers:
            self._problem(location, "$GENERATE has no valid range", "Write it like 20-29.")
        elif reason := limits.first_exceeded("the $GENERATE output", *used):
            self._problem(location, reason, "Give a copy without it.", fatal=False)
        else:
            for number in numbers:
                self._record(_with_counter(template, number).split() or ["@"], False, origin, location)
                if len(self._zone.problems) > known:  # the others would repeat it
                    break

    def _record(self, words: list[str], indented: bool, origin: str, location: Line) -> None:
        if words[0].startswith(("#", "//")):
            self._problem(location, "a comment in a zone file must start with a semicolon", "Start it with ;")
            return
        if not indented:
            self._owner, words = joined(words[0].lower(), origin), words[1:]
        while words and _is_class_or_ttl(words[0]):
            words = words[1:]
        kind, values = _type_of(words[0]) if words else "", [word.lower() for word in words[1:]]
        if not kind or not self._owner:
            fix = "Start the name in the first column." if indented else "Write NAME IN TYPE VALUE."
            self._problem(location, "this line is not a record", fix)
            return
        if not _is_valid(self._owner, kind, " ".join(values)):
            self._problem(location, f"this is not a valid {kind} record", "Correct its name or its value.")
            return
        if kind in ("CNAME", "PTR", "NS", "SOA"):
            values = [joined(values[0], origin)]
        elif kind == "SRV":
            values = [values[2], joined(values[3], origin)]
        self._zone.entries.append(Entry(self._owner, kind, tuple(values) if kind in _KEPT else (), location))


def build_zone(text: ZoneText, origin: str, *, guessed: bool, is_sure: bool = True) -> DnsData:
    """`origin` is the zone's name."""
    zone = DnsData("BIND", text.file, zones=[origin], guessed_origin=guessed, problems=list(text.problems))
    zone.doubtful_origin = not is_sure

    def problem(location: Line, reason: str, fix: str, *, fatal: bool = True) -> None:
        zone.problems.append(Problem.at(location, reason, fix, fatal=fatal, partial=False))

    absolute = f"{origin}."
    for owner, kind, words, (_, file, line, host) in text.entries:
        name = joined(owner, absolute).rstrip(".")
        if words and kind not in ("A", "AAAA"):
            words = (*words[:-1], joined(words[-1], absolute).rstrip("."))
        value = " ".join(words)
        if not is_under(name, origin):
            fix = "Remove the final dot of a short name, or move the record to its own zone."
            if is_sure:
                reason = f"{name} is outside the zone {origin}, so BIND ignores it"
                problem(Line("", file, line), reason, fix, fatal=False)
            continue
        zone.records.append(Record(name, kind, value, Line(f"{name} {kind} {value}", file, line, host)))
        if kind == "NS" and name != origin:
            zone.delegated.append(name)
    at_apex = [record for record in zone.records if record.name == origin]
    conflicting = {
        name
        for name in {record.name for record in zone.records if record.type == "CNAME"}
        if len({(each.type, each.value) for each in zone.records_at(name) if each.type not in ("RRSIG", "NSEC")}) > 1
    }
    for record in zone.records:
        if record.type == "CNAME" and record.name in conflicting:
            problem(record.location, f"{record.name} has a CNAME and other records", "Keep one of them.")
        elif record.type in ("A", "AAAA") and "_" in record.name:
            problem(record.location, f"the host name {record.name} contains an underscore", "Use a dash.")
        elif record.name == origin and record.type == "NS" and is_under(record.value, origin) and not text.problems:
            served = zone.delegates(record.value) or zone.records_at(record.value)
            if not served and is_sure:
                fix = "Add an A record for it, or end a full name with a dot."
                problem(record.location, f"the name server {record.value} has no address", fix, fatal=not guessed)
    if {record.type for record in at_apex} & {"SOA", "NS"} == {"SOA"} and not text.problems:
        problem(at_apex[0].location, "the zone has no NS record", "Add one.")
    return zone
