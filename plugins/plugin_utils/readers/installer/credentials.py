"""Reads pull secrets and SSH public keys, and keeps only what checks need.

Sample input::

    {"auths": {"quay.io": {"auth": "am9lOnNlY3JldA=="},
               "mirror.example.com:5000": {"auth": "am9lOm90aGVy"}}}
"""

from __future__ import annotations

import base64
import json
import re
from dataclasses import dataclass, field
from typing import Annotated

from ...codec import Key
from ...libraries import crypto_errors, serialization
from ..look_alikes import invisible_in
from .images import auth_scope

_KEY = re.compile(r"(?:^|\s)((?:sk-)?(?:ssh|ecdsa)-[\w@.-]+)\s+(\S+)")

SSH_KEY_FIX = "Paste the whole line of your .pub file, such as ~/.ssh/id_ecdsa.pub."


@dataclass
class PullSecret:
    fault: Annotated[str, Key("fault")] = ""  # why the installer refuses it
    registries: Annotated[list[str], Key("registries")] = field(default_factory=list)  # the scope of each key
    # Registries whose auth is not user:password in base64.
    undecodable: Annotated[list[str], Key("undecodable")] = field(default_factory=list)
    # Registries whose password ends in a newline.
    with_line_end: Annotated[list[str], Key("with_line_end")] = field(default_factory=list)


@dataclass
class SshKeys:
    types: Annotated[list[str], Key("types")] = field(default_factory=list)
    faults: Annotated[list[str], Key("faults")] = field(default_factory=list)  # one per invalid line


def read_pull_secret(text: str) -> PullSecret:
    if not text.strip():
        return PullSecret("it is missing or empty")
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        return PullSecret(f"it is not JSON ({error.msg}, at character {error.pos + 1})")
    except (RecursionError, ValueError):
        return PullSecret("it is nested too deeply, or contains a number with thousands of digits")
    auths = document.get("auths") if isinstance(document, dict) else None
    if not isinstance(auths, dict) or not auths:
        return PullSecret("it has no auths")
    secret = PullSecret()
    for name, entry in auths.items():
        registry = auth_scope(name)
        secret.registries.append(registry)
        if not isinstance(entry, dict) or not entry.keys() & {"auth", "credsStore"}:
            secret.fault = f"the entry for {registry} has no auth"
        elif "auth" in entry and not _login(entry["auth"]):
            secret.undecodable.append(registry)
        elif _login(entry.get("auth")).endswith(b"\n"):
            secret.with_line_end.append(registry)
    return secret


def read_auths(text: str) -> dict[str, str]:
    """The credentials in a pull secret, by scope. They are secrets."""
    if read_pull_secret(text).fault:
        return {}
    # Of two keys for one scope, the exact match wins.
    entries = sorted(json.loads(text)["auths"].items(), key=lambda pair: pair[0] == auth_scope(pair[0]))
    auths = {auth_scope(name): entry.get("auth") for name, entry in entries}
    return {scope: _unwrapped(auth) for scope, auth in auths.items() if _login(auth)}


def _unwrapped(auth: object) -> str:
    """Go's decoder skips line breaks."""
    return re.sub(r"[\r\n]", "", str(auth))


def _login(auth: object) -> bytes:
    """Empty unless it is user:password in base64."""
    try:
        login = base64.b64decode(_unwrapped(auth), validate=True)
    except ValueError:
        return b""
    return login if b":" in login else b""


def read_ssh_keys(text: str) -> SshKeys:
    if "PRIVATE KEY" in text:
        return SshKeys(faults=["it is a private key"])
    keys = SshKeys()
    for line in (line.strip() for line in text.splitlines()):
        if not line or line.startswith("#"):
            continue
        found = _KEY.search(line)
        if character := invisible_in(line[: found.end() + 1] if found else line):  # the comment may contain any
            keys.faults.append(f"a line contains {character}")
        elif not found:
            keys.faults.append("it is a file path, not a key" if line[0] in "/~$" else "a line is not a public key")
        elif _is_complete(found[1], found[2]):
            keys.types.append(found[1])
        else:
            keys.faults.append("a key is truncated or split over lines")
    return keys


def _is_complete(kind: str, data: str) -> bool:
    try:
        if kind != "ssh-dss":  # cryptography is dropping it
            serialization.load_ssh_public_key(f"{kind} {data}".encode())
    except crypto_errors.UnsupportedAlgorithm:
        return True
    except (NotImplementedError, ValueError):  # the first is for an EC point with a wrong first byte
        return False
    return True
