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

from ... import limits
from ...decoding import without_bom
from ...libraries import dns
from ..includes import Include, Includes
from ..look_alikes import character_problems
from ..source import Line, Problem
from .records import DnsData, Record, is_under

_TTL = re.compile(r"\d+(?:[smhdw]\d+)*[smhdw]?", re.IGNORECASE | re.ASCII)
_KEPT = ("A", "AAAA", "CNAME", "PTR", "SRV", "NS", "SOA")  # other values, such as TXT's, may be secrets
_COUNTER = re.compile(r"\\\$|\$\{(-?\d{1,6})(?:,(\d{1,2})(?:,([doxX]))?)?\}|\$")


@dataclass(frozen=True)
class Entry:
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
    tokens = dns.tokenizer.Tokenizer(text.replace("\r\n", "\n"))
    while not tokens.eof:
        line, words = tokens.line_number, []
        try:
            token = tokens.get(want_leading=True)
            indented = token.is_whitespace()
            while not token.is_eol_or_eof():
                if not token.is_whitespace():
                    words.append(f'"{token.value}"' if token.is_quoted_string() else token.value)
                token = tokens.get()
        except dns.exception.DNSException:
            yield line, False, None
            return
        if words:
            yield line, indented, words


def _type_of(word: str) -> str:
    try:
        return str(dns.rdatatype.to_text(dns.rdatatype.from_text(word)))
    except (dns.exception.DNSException, ValueError):
        return ""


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
        while words and (words[0].upper() == "IN" or _TTL.fullmatch(words[0])):
            words = words[1:]
        kind, values = _type_of(words[0]) if words else "", [word.lower() for word in words[1:]]
        if not kind or not self._owner:
            fix = "Start the name in the first column." if indented else "Write NAME IN TYPE VALUE."
            self._problem(location, "this line is not a record", fix)
            return
        try:
            dns.name.from_text(self._owner)
            if kind in _KEPT:
                dns.rdata.from_text("IN", kind, " ".join(values))
        except (dns.exception.DNSException, ValueError, struct.error):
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

    for entry in text.entries:
        name, words = joined(entry.owner, f"{origin}.").rstrip("."), list(entry.words)
        if words and entry.type not in ("A", "AAAA"):
            words[-1] = joined(words[-1], f"{origin}.").rstrip(".")
        value = " ".join(words)
        if not is_under(name, origin):
            fix = "Remove the final dot of a short name, or move the record to its own zone."
            if is_sure:
                problem(entry.location, f"{name} is outside the zone {origin}, so BIND ignores it", fix, fatal=False)
            continue
        location = entry.location._replace(text=f"{name} {entry.type} {value}")
        zone.records.append(Record(name, entry.type, value, location))
        if entry.type == "NS" and name != origin:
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
