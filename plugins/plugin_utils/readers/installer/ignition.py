"""Reads Ignition files of spec 2 and 3. They contain private keys, so only what checks need is kept.

Sample input::

    {"ignition": {"version": "3.2.0",
      "config": {"merge": [{"source": "https://api-int.ocp4.example.com:22623/config/master"}]}}}
"""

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
from ...decoding import decode, without_bom
from ...files import read_stream
from ..certificates import Certificate, read_certificates
from ..look_alikes import character_problems
from ..source import Problem
from ..text import without_secrets

CLUSTER_TLS = "/opt/openshift/tls/"
POINTER_CA = "ignition.security.tls.certificateAuthorities"
_VERSIONS = re.compile(r"2\.[0-4]\.0|3\.\d+\.0(?:-experimental)?")
_SCHEMES = ("data", "http", "https", "tftp", "s3", "gs", "arn")
_UNIT_TYPES = re.compile(r".+\.(?:service|socket|device|mount|automount|swap|target|path|timer|snapshot|slice|scope)")
_CERTIFICATE = r"-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----"
REGENERATE = "Undo the edit, or generate the file again in a new directory."


@dataclass
class Ignition:
    file: Annotated[str, Key("file")]
    version: Annotated[str, Key("version")] = ""
    digest: Annotated[str, Key("digest")] = ""  # of the content, whatever its layout
    sources: Annotated[list[str], Key("sources")] = field(default_factory=list)  # URLs of the full configuration
    certificates: Annotated[list[Certificate], Key("certificates")] = field(default_factory=list)
    problems: Annotated[list[Problem], Key("problems")] = field(default_factory=list)
    hashes: Annotated[list[str], Key("hashes")] = field(default_factory=list)  # of its bytes, as in sha512-DIGEST
    trusted_pem = ""  # its CAs, for a probe. Not a field, so that it is not saved

    @property
    def server_urls(self) -> list[str]:
        """The sources that are a pool of the machine config server."""
        return [url for url in self.sources if re.match(r"[^/]*//[^/?#]+/config/", url) and not url.endswith(".ign")]

    @property
    def is_for_bootstrap(self) -> bool:
        return any(each.path.startswith(CLUSTER_TLS) for each in self.certificates)

    @property
    def root_ca(self) -> Certificate | None:
        """The same in every file of one run of the installer."""
        found = [each for each in self.certificates if each.path in (f"{CLUSTER_TLS}root-ca.crt", POINTER_CA)]
        return min(found, key=lambda each: each.subject != "root-ca", default=None)

    @property
    def cluster_certificates(self) -> list[Certificate]:
        return [each for each in self.certificates if each.path.startswith(CLUSTER_TLS) or each == self.root_ca]


class _Invalid(Exception):
    """The argument is the reason."""


def read_ignition(text: str, file: str, *, is_verbatim: bool = True) -> tuple[Ignition, dict[str, bytes]]:
    """The file, and the content of each file that it embeds."""
    ignition, embedded = Ignition(file, problems=character_problems(text, file, "Ignition")), {}
    if is_verbatim and "\ufffd" not in text:  # or else the text does not show the bytes
        data = text.encode(errors="replace")
        ignition.hashes = [f"{kind}-{hashlib.new(kind, data).hexdigest()}" for kind in ("sha256", "sha512")]
    try:
        document = json.loads(without_bom(text))
        ignition.digest = hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()
        unpacker = _Unpacker()
        _read_head(ignition, document, unpacker)
        embedded = _read_storage(ignition, document, unpacker)
        for unit in _field(document, "systemd.units", list):
            if not _UNIT_TYPES.fullmatch(_field(unit, "name", str)):
                raise _Invalid("a systemd unit's name has no type such as .service")
    except json.JSONDecodeError as error:
        what = "the file is empty" if not text.strip() else f"this is not JSON ({error.msg}, column {error.colno})"
        ignition.problems.append(Problem(file, error.lineno, what, REGENERATE))
    except OverflowError:
        reason = limits.IGNITION_CONTENT.exceeded_by("its embedded content")
        ignition.problems.append(Problem(file, 0, reason, "Serve large files over HTTP instead.", fatal=False))
    except (_Invalid, RecursionError, ValueError) as error:
        reason = str(error) if isinstance(error, _Invalid) else "the JSON is too complex to read"
        ignition.problems.append(Problem(file, 0, reason, REGENERATE))
    return ignition, embedded


def _field(document: Any, path: str, kind: type) -> Any:
    for key in path.split("."):
        if document is not None and not isinstance(document, dict):
            raise _Invalid(f"the parent of {path} is not an object")
        document = (document or {}).get(key)
    if document is not None and not isinstance(document, kind):
        raise _Invalid(f"{path} is of the wrong type")
    return kind() if document is None else document


def _read_head(ignition: Ignition, document: Any, unpacker: _Unpacker) -> None:
    version = _field(document, "ignition.version", str)
    if not _VERSIONS.fullmatch(version):
        raise _Invalid("ignition.version is missing or is not a spec version")
    ignition.version = version
    key, other = ("append", "merge") if version.startswith("2") else ("merge", "append")
    if _field(document, f"ignition.config.{other}", list):
        reason = f"spec {version} ignores ignition.config.{other}, so the machine gets no configuration"
        ignition.problems.append(Problem(ignition.file, 0, reason, f"Rename {other} to {key}.", partial=False))
    references = [*_field(document, f"ignition.config.{key}", list), _field(document, "ignition.config.replace", dict)]
    for reference in references:
        is_remote = unpacker.content(reference, "a configuration source") is None
        if is_remote and (source := _field(reference, "source", str)):
            ignition.sources.append(without_secrets(source))
    for authority in _field(document, POINTER_CA, list):
        pem = unpacker.content(authority, "a certificate authority") or b""
        _add_certificates(ignition, pem, POINTER_CA)
        ignition.trusted_pem += "".join(re.findall(_CERTIFICATE, decode(pem)))


def _read_storage(ignition: Ignition, document: Any, unpacker: _Unpacker) -> dict[str, bytes]:
    embedded: dict[str, bytes] = {}
    for entry in _field(document, "storage.files", list):
        path = _field(entry, "path", str)
        if not path.startswith("/"):
            raise _Invalid("a file's path does not start with /")
        if path in embedded and ignition.version.startswith("3"):
            raise _Invalid(f"{path} is listed twice")
        if not 0 <= _field(entry, "mode", int) <= 0o7777:
            raise _Invalid(f"{path} has an illegal mode")
        appended = _field(entry, "append", list) if ignition.version.startswith("3") else []
        parts = (_field(entry, "contents", dict), *appended)
        embedded[path] = b"".join(unpacker.content(part, path) or b"" for part in parts)
        if path.endswith((".crt", ".pem")):
            _add_certificates(ignition, embedded[path], path)
    return embedded


def _add_certificates(ignition: Ignition, pem: bytes, path: str) -> None:
    try:
        ignition.certificates += read_certificates(pem, path)
    except ValueError:
        ignition.problems.append(Problem(ignition.file, 0, f"a certificate in {path} is damaged", REGENERATE))


class _Unpacker:
    """Limits the total size of what one file embeds."""

    def __init__(self) -> None:
        self._remaining = limits.IGNITION_CONTENT.maximum

    def content(self, resource: Any, what: str) -> bytes | None:
        """None unless it is embedded."""
        source, compression = _field(resource, "source", str), _field(resource, "compression", str)
        if compression not in ("", "gzip"):
            raise _Invalid(f"{what} has an unknown compression")
        if source and source.partition(":")[0].lower() not in _SCHEMES:
            raise _Invalid(f"{what} has a URL that Ignition cannot fetch")
        if not source.startswith("data:"):
            return None
        try:
            header, payload = source.split(",", 1)
            data = unquote_to_bytes(payload)
            data = base64.b64decode(data, validate=True) if header.endswith(";base64") else data
            data = read_stream(gzip.GzipFile(fileobj=io.BytesIO(data)), self._remaining) if compression else data
        except (EOFError, OSError, ValueError, zlib.error):
            raise _Invalid(f"the data of {what} cannot be decoded") from None
        self._remaining -= len(data)
        if self._remaining < 0:
            raise OverflowError
        return data
