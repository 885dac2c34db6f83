"""Reads what openshift-install prints for `version` and when it validates, and removes the secrets that it echoes.

Sample input::

    openshift-install 4.18.3
    release architecture amd64
    level=error msg=invalid "install-config.yaml" file: [publish: Unsupported value: "All", proxy: Required value]
"""

from __future__ import annotations

import re
from typing import NamedTuple

from ..known_secrets import HIDDEN
from ..logs.quotes import in_own_words
from ..logs.reasons import ASSETS, FIELD_ERROR
from ..logs.records import Records, cleaned
from ..logs.scrub import scrubbed
from ..secret_values import is_secret_name
from ..text import numbered_lines
from .state import release_image_in

_QUOTED = r'"(?:[^"\\]|\\.){0,100000}"'
_KINDS_WITH_VALUE = ("Invalid value", "Unsupported value", "Duplicate value", "Not found")
_PRIVATE_FIELD = r"(?i)sshkey|trustbundle|https?proxy|user(?:name)?$|uri$|url$|osimage$|\.address$"
# Go's %#v and %v, and JSON in later releases.
_STRUCTURE = r"&?(?:\[\]|\*|map\[)|&?\w+\.\w+[{(]|\{|\[[\"{]"
# Before its last error it logs what nmstatectl printed and was given, over many lines and with any secrets.
_NMSTATE_INPUT = r"(?ms)^[^\n]*(?:<nmstatectl gc> failed|input yaml <).*?(?=^failed to |\Z)"
_LONGEST_VALUE, _LONGEST_TEXT = 80, 400


class Identity(NamedTuple):
    version: str
    release_image: str
    architecture: str


class Message(NamedTuple):
    text: str  # without secrets
    field: str = ""
    kind: str = ""  # such as "Required value"
    value: str | None = None  # it may be a secret, and only serves to find the line
    host: int | None = None  # its number among the hosts that have a networkConfig


class Output(NamedTuple):
    error: str  # these two may hold secrets
    warnings: list[str]


def read_identity(text: str) -> Identity | None:
    """None if it is not the installer's answer. A build from source has no version."""
    text = "\n".join(cleaned(line) for _, line in numbered_lines(text))
    version = re.search(r"(?m)install\S{0,60} v?(\d\.\d+[\w.+-]{0,80})$", text)
    image = re.search(r"(?m)^release image (\S{1,500})$", text)
    architecture = re.search(r"(?m)^release architecture (\w{1,20})$", text)
    if not (version or image):
        return None
    return Identity(
        version[1] if version else "",
        release_image_in(image[1]) if image else "",
        architecture[1] if architecture and architecture[1] != "unknown" else "",
    )


def read_output(text: str) -> Output:
    """It logs each line of an error by itself. Before a fatal error, other errors are ones that it went on from."""
    by_level: dict[str, list[str]] = {"fatal": [], "error": [], "warning": [], "": []}
    for number, line in numbered_lines(text):
        line = cleaned(line)
        for record in Records().read([(number, line)]) if line else ():
            # The record's own text has lost the escapes that show where a quoted value ends.
            message = line[record.header_length :]
            is_quoted = line[: record.header_length].endswith('"')
            message = re.sub(r'\\([\\"])', r"\1", message.removesuffix('"')) if is_quoted else message
            by_level.get("warning" if record.level == "warn" else record.level, []).append(message)
    kept = {level: re.sub(_NMSTATE_INPUT, "", "\n".join(lines)).splitlines() for level, lines in by_level.items()}
    error = kept["fatal"] or kept["error"] or kept[""][:3]
    return Output(" ".join(error), list(dict.fromkeys(by_level["warning"])))


def split_error(error: str) -> list[Message]:
    """One for each field in its list of reasons, or else one for the whole."""
    if listed := re.search(r"\d+ errors? occurred:\s+\* ", error):  # go-multierror
        return [_listed_error(each.strip()) for each in re.split(r"\s\* ", error[listed.end() :])]
    masked = _masked(error)
    starts = [found.start() for found in re.finditer(FIELD_ERROR, masked)]
    starts = starts[:1] + [start for start in starts[1:] if masked.endswith((", ", ", ["), 0, start)]
    if not starts:
        return [read_message(re.sub(f"^{ASSETS}", "", error))]
    error = error.removesuffix("]" * error.endswith("[", 0, starts[0]))
    parts = (error[start:end] for start, end in zip(starts, [*starts[1:], None]))
    return [_field_error(part.removesuffix("[").removesuffix(", ")) for part in parts]


def read_message(text: str) -> Message:
    """A warning, or an error that names no field in the usual way."""
    if ignored := re.fullmatch(r"([\w.\[\]]+)(?:: .*)? is ignored", text):  # the value may be a password
        return Message(f"{ignored[1]} is ignored", ignored[1])
    if key := re.search(r'unknown field "([^"]*)"', text):
        shown = key[1] if re.fullmatch(r"[A-Za-z_]{1,32}", key[1]) else "..."  # a stray line may be a secret
        return Message(_safe(f'unknown field "{shown}"'), kind="unknown field", value=key[1])
    text = re.sub(r".*(?:while decoding JSON|converting YAML to JSON): (?:json: )?", "", text)
    field = re.search(r"Go struct field \w*\.([\w.]+)", text) or re.match(r"([A-Za-z]+\.[\w.\[\]]+): ", text)
    text = re.sub(r"`[^`]*`", "...", re.split(rf"(?<=[ :])(?:{_STRUCTURE})", text)[0])
    return Message(_safe(text), field[1] if field else "Hosts" * (" hosts defined (" in text))


def _listed_error(text: str) -> Message:
    """nmstatectl quotes values. Only a key or a keyword that it does not know is kept."""
    if not (host := re.search(r"for host (\d{1,9})\b", text)):
        return read_message(text)
    text = re.sub(r"^failed to validate network yaml for host \d+, ", "", text).replace(f" {host[0]}", "")
    text = re.sub(r"^failed to execute 'nmstatectl gc', error", "nmstatectl", text)
    word = re.search(r"(unknown (?:field|variant)) `([A-Za-z][\w.-]{0,31})`", text)
    text = f"{text[: word.start()]}{word[1]} {word[2]}" if word else text
    text = re.sub(rf"{_QUOTED}|`[^`]*`|(?<!\w)'[^']*'", "...", text)
    text = re.split(rf"(?<=[ :])(?:{_STRUCTURE})", text)[0]
    return Message(_safe(text), "Hosts", "Invalid value", word[2] if word else None, int(host[1]))


def _masked(text: str) -> str:
    """Of the same length, with nothing inside quotes."""
    return re.sub(_QUOTED, lambda found: f'"{"_" * (len(found[0]) - 2)}"', text)


def _field_error(text: str) -> Message:
    field, kind, rest = (*text.split(": ", 2), "")[:3]
    if kind not in _KINDS_WITH_VALUE:
        return Message(_safe(f"{field}: {kind}: {rest}".removesuffix(": ")), field, kind)
    end = _end_of_value(rest)
    written, detail = rest[:end], rest[end + 2 :]
    value = written.strip('"') if re.fullmatch(rf"{_QUOTED}|[\w.-]+", written) else None
    is_secret = is_secret_name(field.rpartition(".")[2]) or bool(
        re.search("(?i)pullsecret|stringdata|dockerconfig", field)
    )
    is_private = is_secret or bool(re.search(_PRIVATE_FIELD, field))
    if is_private and kind != "Unsupported value":  # Go's parsers quote the part at which they stopped
        detail = re.sub(rf"{_QUOTED}|'.'", HIDDEN, detail)
    if is_private and value and len(value) > 3:
        detail = detail.replace(value, HIDDEN)
    is_shown = value is not None and not is_private and len(value) <= _LONGEST_VALUE
    # The field goes last through the filter, which would hide all that follows the name of a secret.
    said = _safe(": ".join(filter(None, (kind, written if is_shown else "", detail))))
    return Message(f"{field}: {said}", field, kind, value)


def _end_of_value(text: str) -> int:
    depth = 0
    for found in re.finditer(r"[\[{(]|[\]})]|: ", _masked(text)):
        if found[0] == ": " and depth <= 0:
            return found.start()
        depth += (found[0] in "[{(") - (found[0] in "]})")
    return len(text)


def _safe(text: str) -> str:
    text = re.sub(r" \(e\.g\. .{0,300}?regex used for validation is '[^']{0,200}'\)", "", text)
    return in_own_words(scrubbed(text), _LONGEST_TEXT).strip()
