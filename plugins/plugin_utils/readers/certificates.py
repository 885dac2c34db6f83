"""Reads X.509 certificates.

Sample input::

    -----BEGIN CERTIFICATE-----
    MIHQMIGDoAMCAQICAQEwBQYDK2VwMBIxEDAOBgNVBAMMB3Jvb3QtY2EwHhcNMjQwMTAxMDAwMDAwWhcNMzQwMTAxMDAwMDAwWjAS
    MRAwDgYDVQQDDAdyb290LWNhMCowBQYDK2VwAyEAXjhXV3oJbFKLR9+FN4I7PmYjhYNP5YiDpjCERosXb34wBQYDK2VwA0EARyS/
    eqyzgSxzCRc60xVjDESc69O/xZ0dCLF6xPQvBGCnL6hQE+qb7Q8/x7kBmGDmPvm/qSBbLX7ufv4mfzoaCg==
    -----END CERTIFICATE-----
"""

from __future__ import annotations

import base64
import re
import warnings
from dataclasses import dataclass
from datetime import timezone
from typing import Annotated

from ..codec import Key
from ..decoding import BOM
from ..libraries import hashes, ssl, x509

_PEM = re.compile(rb"-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----")
_COMMENT = re.compile(rb"[#;]|//\s|<!--")


@dataclass(frozen=True)
class PemComment:
    """A comment inside a block. Go's encoding/pem drops the block without an error, unless it reads it as a header."""

    line: Annotated[int, Key("line")]
    is_header: Annotated[bool, Key("is_header")]  # it has a colon, and comes before the data
    is_in_last_block: Annotated[bool, Key("is_in_last_block")]


class CommentedPem(ValueError):
    def __init__(self, comment: PemComment) -> None:
        super().__init__(f"has a comment inside a PEM block, on its line {comment.line}")
        self.comment = comment


@dataclass(frozen=True)
class Certificate:
    path: Annotated[str, Key("path")]
    subject: Annotated[str, Key("subject")]
    issuer: Annotated[str, Key("issuer")]
    not_before: Annotated[float, Key("not_before")]  # seconds since 1970
    not_after: Annotated[float, Key("not_after")]
    fingerprint: Annotated[str, Key("fingerprint")]
    names: Annotated[tuple[str, ...], Key("names")] = ()  # the alternative names
    is_ca: Annotated[bool, Key("is_ca")] = False

    def covers(self, name: str) -> bool:
        """The common name counts only where there are no alternative names."""
        patterns = self.names or (self.subject.lower(),)
        return name.lower() in patterns or f"*.{name.lower().partition('.')[2]}" in patterns


def _common_name(name: x509.Name) -> str:
    found = name.get_attributes_for_oid(x509.NameOID.COMMON_NAME)
    return str(found[0].value) if found else name.rfc4514_string()


def _extensions(certificate: x509.Certificate) -> tuple[tuple[str, ...], bool]:
    try:
        values = [extension.value for extension in certificate.extensions]
    except (KeyError, TypeError, ValueError, x509.DuplicateExtension, x509.UnsupportedGeneralNameType):
        return (), False  # its dates still count
    entries = (name for value in values if isinstance(value, x509.SubjectAlternativeName) for name in value)
    names = (str(name.value).lower() for name in entries if isinstance(name, (x509.DNSName, x509.IPAddress)))
    return tuple(names), any(isinstance(value, x509.BasicConstraints) and value.ca for value in values)


def without_comments(pem: bytes) -> bytes:
    """Without the lines that start with # between blocks. Raises CommentedPem for a comment inside a block."""
    kept, blocks, opened, found, is_before_data = [], 0, False, [], False
    inside: list[tuple[int, bool, int]] = []
    for number, line in enumerate(pem.removeprefix(BOM.encode()).split(b"\n"), 1):
        begins, ends = (line.lstrip().startswith(mark) for mark in (b"-----BEGIN ", b"-----END "))
        if begins:
            blocks, opened, inside = blocks + 1, True, []
        is_before_data = begins or (is_before_data and not ends and b":" in line)
        if opened and _COMMENT.search(line):
            inside.append((number, is_before_data and not begins, blocks))
        if opened or not line.lstrip().startswith(b"#"):
            kept.append(line)
        if opened and ends:  # a block that never ends is truncated, whatever follows it
            opened = False
            found += inside
    if found:
        number, is_header, block = min(found, key=lambda each: each[1])
        raise CommentedPem(PemComment(number, is_header, block == blocks))
    return b"\n".join(kept)


def blocks_for_go(pem: str) -> tuple[list[str], str]:
    """The base64 of each block that Go's encoding/pem finds, and all that follows the last one's END line."""
    pattern = r"(?m)^-----BEGIN ([A-Z0-9 ]+)-----[ \t]*\r?\n([A-Za-z0-9+/=\s]*)^-----END \1-----[ \t]*(?:\r?\n|\Z)"
    found = [each for each in re.finditer(pattern, pem) if len("".join(each[2].split())) % 4 == 0]
    return [each[2] for each in found], pem[found[-1].end() :] if found else pem


def load_certificates(pem: bytes) -> list[x509.Certificate]:
    """Raises ValueError if one is damaged."""
    pem = without_comments(pem)
    blocks = _PEM.findall(pem)
    if len(blocks) != pem.count(b"-----BEGIN CERTIFICATE") - pem.count(b"-----BEGIN CERTIFICATE REQUEST"):
        raise ValueError("a certificate is truncated")
    try:
        loaded = list(map(x509.load_pem_x509_certificate, blocks))
        for each in loaded:
            _ = each.subject, each.issuer  # these are parsed only when asked for
    except (KeyError, TypeError, x509.InvalidVersion) as error:
        raise ValueError("a certificate is damaged") from error
    return loaded


def read_der(encoded: str, path: str) -> list[Certificate]:
    """A server's certificate, in base64. Empty if it is damaged."""
    try:
        return read_certificates(ssl.DER_cert_to_PEM_cert(base64.b64decode(encoded)).encode(), path)
    except ValueError:
        return []


def read_certificates(pem: bytes, path: str) -> list[Certificate]:
    """Every certificate in the text. Raises ValueError if one is damaged."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # cryptography 36 lacks the _utc dates that later releases ask for
        return [
            Certificate(
                path,
                _common_name(certificate.subject),
                _common_name(certificate.issuer),
                certificate.not_valid_before.replace(tzinfo=timezone.utc).timestamp(),
                certificate.not_valid_after.replace(tzinfo=timezone.utc).timestamp(),
                certificate.fingerprint(hashes.SHA256()).hex(),
                *_extensions(certificate),
            )
            for certificate in load_certificates(pem)
        ]
