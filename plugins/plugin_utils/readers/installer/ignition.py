"""Ignition files of spec 2 and 3. They hold private keys, so only what checks need is kept."""

from __future__ import annotations

import base64
import gzip
import hashlib
import io
import json
import re
import zlib
from dataclasses import dataclass, field
from typing import Annotated, Any
from urllib.parse import unquote_to_bytes

from ... import limits
from ...codec import Key
from ...decoding import without_bom
from ...files import read_stream
from ..certificates import Certificate, read_certificates
from ..look_alikes import byte_order_mark
from ..source import Problem
from ..text import without_secrets

CLUSTER_TLS = "/opt/openshift/tls/"
POINTER_CA = "ignition.security.tls.certificateAuthorities"
_VERSIONS = re.compile(r"2\.[0-4]\.0|3\.\d+\.0(?:-experimental)?")
_SCHEMES = ("data", "http", "https", "tftp", "s3", "gs", "arn")
_UNIT_TYPES = re.compile(r".+\.(?:service|socket|device|mount|automount|swap|target|path|timer|snapshot|slice|scope)")
_REGENERATE = "Undo the edit, or generate the file again in a new directory."


@dataclass
class Ignition:
    file: Annotated[str, Key("file")]
    version: Annotated[str, Key("version")] = ""
    digest: Annotated[str, Key("digest")] = ""  # of the content, whatever its layout
    # Where it fetches the real configuration.
    sources: Annotated[list[str], Key("sources")] = field(default_factory=list)
    certificates: Annotated[list[Certificate], Key("certificates")] = field(default_factory=list)
    problems: Annotated[list[Problem], Key("problems")] = field(default_factory=list)

    @property
    def root_ca(self) -> Certificate | None:
        """The same in every file of one run of the installer."""
        found = [each for each in self.certificates if each.path in (f"{CLUSTER_TLS}root-ca.crt", POINTER_CA)]
        return min(found, key=lambda each: each.subject != "root-ca", default=None)

    @property
    def cluster_certificates(self) -> list[Certificate]:
        return [each for each in self.certificates if each.path.startswith(CLUSTER_TLS) or each == self.root_ca]


class _Invalid(Exception):
    pass


def read_ignition(text: str, file: str) -> tuple[Ignition, dict[str, bytes]]:
    """The file, and the content of each file that it embeds."""
    ignition, embedded = Ignition(file, problems=byte_order_mark(text, file, "Ignition")), {}
    try:
        document = json.loads(without_bom(text))
        ignition.digest = hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()
        unpacker = _Unpacker()
        _read_head(ignition, document, unpacker)
        embedded = _read_storage(ignition, document, unpacker)
        for unit in _part(document, "systemd.units", list):
            if not _UNIT_TYPES.fullmatch(_part(unit, "name", str)):
                raise _Invalid("a systemd unit's name has no type such as .service")
    except json.JSONDecodeError as error:
        what = "the file is empty" if not text.strip() else f"this is not JSON ({error.msg}, column {error.colno})"
        ignition.problems.append(Problem(file, error.lineno, what, _REGENERATE))
    except OverflowError:
        reason = limits.IGNITION_CONTENT.passed_by("the content that it embeds")
        ignition.problems.append(Problem(file, 0, reason, "Serve large files over HTTP instead.", fatal=False))
    except (_Invalid, RecursionError, ValueError) as error:
        reason = str(error) if isinstance(error, _Invalid) else "the JSON is beyond what can be read"
        ignition.problems.append(Problem(file, 0, reason, _REGENERATE))
    return ignition, embedded


def _part(document: Any, path: str, kind: type) -> Any:
    for key in path.split("."):
        if document is not None and not isinstance(document, dict):
            raise _Invalid(f"what should hold {path} is not an object")
        document = (document or {}).get(key)
    if document is not None and not isinstance(document, kind):
        raise _Invalid(f"{path} is of the wrong type")
    return kind() if document is None else document


def _read_head(ignition: Ignition, document: Any, unpacker: _Unpacker) -> None:
    version = _part(document, "ignition.version", str)
    if not _VERSIONS.fullmatch(version):
        raise _Invalid("ignition.version is missing or is no version of the spec")
    ignition.version = version
    key, other = ("append", "merge") if version.startswith("2") else ("merge", "append")
    if _part(document, f"ignition.config.{other}", list):
        reason = f"spec {version} ignores ignition.config.{other}, so the machine gets no configuration"
        ignition.problems.append(Problem(ignition.file, 0, reason, f"Rename {other} to {key}.", partial=False))
    references = [*_part(document, f"ignition.config.{key}", list), _part(document, "ignition.config.replace", dict)]
    for reference in references:
        is_remote = unpacker.content(reference, "a configuration source") is None
        if is_remote and (source := _part(reference, "source", str)):
            ignition.sources.append(without_secrets(source))
    for authority in _part(document, POINTER_CA, list):
        _add_certificates(ignition, unpacker.content(authority, "a certificate authority") or b"", POINTER_CA)


def _read_storage(ignition: Ignition, document: Any, unpacker: _Unpacker) -> dict[str, bytes]:
    embedded: dict[str, bytes] = {}
    for entry in _part(document, "storage.files", list):
        path = _part(entry, "path", str)
        if not path.startswith("/"):
            raise _Invalid("a file's path does not start with /")
        if path in embedded and ignition.version.startswith("3"):
            raise _Invalid(f"{path} is listed twice")
        if not 0 <= _part(entry, "mode", int) <= 0o7777:
            raise _Invalid(f"{path} has an illegal mode")
        appended = _part(entry, "append", list) if ignition.version.startswith("3") else []
        parts = (_part(entry, "contents", dict), *appended)
        embedded[path] = b"".join(unpacker.content(part, path) or b"" for part in parts)
        if path.endswith((".crt", ".pem")):
            _add_certificates(ignition, embedded[path], path)
    return embedded


def _add_certificates(ignition: Ignition, pem: bytes, path: str) -> None:
    try:
        ignition.certificates += read_certificates(pem, path)
    except ValueError:
        ignition.problems.append(Problem(ignition.file, 0, f"a certificate in {path} is damaged", _REGENERATE))


class _Unpacker:
    """For one file, so that many small parts cannot add up to more than one large part may have."""

    def __init__(self) -> None:
        self._room = limits.IGNITION_CONTENT.most

    def content(self, resource: Any, what: str) -> bytes | None:
        """None unless it is embedded."""
        data = _content(resource, what, self._room)
        self._room -= len(data or b"")
        if self._room < 0:
            raise OverflowError
        return data


def _content(resource: Any, what: str, most: int) -> bytes | None:
    source, compression = _part(resource, "source", str), _part(resource, "compression", str)
    if compression not in ("", "gzip"):
        raise _Invalid(f"{what} has an unknown compression")
    if source and source.partition(":")[0].lower() not in _SCHEMES:
        raise _Invalid(f"{what} has a URL that Ignition cannot fetch")
    if not source.startswith("data:"):
        return None
    header, comma, payload = source.partition(",")
    try:
        if not comma:
            raise ValueError
        data = unquote_to_bytes(payload)
        data = base64.b64decode(data, validate=True) if header.endswith(";base64") else data
        return read_stream(gzip.GzipFile(fileobj=io.BytesIO(data)), most) if compression else data
    except (EOFError, OSError, ValueError, zlib.error):
        raise _Invalid(f"the data of {what} cannot be decoded") from None
