"""A kubeconfig's current context. No error quotes the file, which is made of secrets."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from .certificates import load_certificates, read_certificates
from .key_pairs import position_of_key
from .source import Problem
from .yaml_text import compose, plain_data

_COPY_AGAIN = "Copy the kubeconfig again, whole and unchanged."
_LOG_IN = "Use the installer's kubeconfig, or one that oc login wrote."


@dataclass(frozen=True)
class Kubeconfig:
    server: str
    authority: str = ""  # empty for the system's own
    server_name: str = ""  # in the certificate, if it is not the server's
    asks_for_no_verification: bool = False
    certificate: str = ""
    key: str = field(default="", repr=False)
    token: str = field(default="", repr=False)
    proxy: str = field(default="", repr=False)


class _Unusable(Exception):
    def __init__(self, reason: str, fix: str = _COPY_AGAIN) -> None:
        self.reason, self.fix = reason, fix


def read_kubeconfig(text: str, file: str, read_beside: Callable[[str], str | None]) -> Kubeconfig:
    """`read_beside` gets a file that the kubeconfig names. Raises ValueError with a Problem as its argument."""
    try:
        cluster, user = _current(_document(text.removeprefix("\ufeff"), file))
        config = Kubeconfig(
            _server(cluster),
            _pem(cluster, "certificate-authority", read_beside),
            str(cluster.get("tls-server-name") or ""),
            cluster.get("insecure-skip-tls-verify") is True,
            _pem(user, "client-certificate", read_beside),
            _pem(user, "client-key", read_beside),
            str(user.get("token") or _named_file(user, "tokenFile", read_beside)).strip(),
            str(cluster.get("proxy-url") or ""),
        )
        _validate(config, user)
    except _Unusable as error:
        raise ValueError(Problem(file, 0, error.reason, error.fix)) from None
    return config


def _document(text: str, file: str) -> Mapping[str, Any]:
    if "\0" in text:
        raise _Unusable("it is not plain text; it may be saved as UTF-16", "Save it as UTF-8.")
    if text.lstrip().startswith("{"):  # JSON may be indented with tabs, which YAML forbids
        text = text.replace("\t", " ")
    document = plain_data(compose(text, file))
    if not isinstance(document, dict) or not document.get("clusters"):
        raise _Unusable("this is not a kubeconfig, or it names no cluster" if text.strip() else "the file is empty")
    return document


def _entries(document: Mapping[str, Any], kind: str) -> dict[str, Mapping[str, Any]]:
    listed = document.get(f"{kind}s")
    entries = [entry for entry in listed if isinstance(entry, dict)] if isinstance(listed, list) else []
    return {str(entry.get("name")): entry[kind] for entry in entries if isinstance(entry.get(kind), dict)}


def _current(document: Mapping[str, Any]) -> tuple[Mapping[str, Any], Mapping[str, Any]]:
    contexts = _entries(document, "context")
    name = document.get("current-context") or (next(iter(contexts)) if len(contexts) == 1 else None)
    if (context := contexts.get(str(name))) is None:
        reason = "its current-context is not among its contexts" if name else "it has no current-context"
        raise _Unusable(reason, "Choose one with: oc config use-context NAME")
    cluster, user = (_entries(document, kind).get(str(context.get(kind))) for kind in ("cluster", "user"))
    if cluster is None or user is None:
        raise _Unusable(f"the {'cluster' if cluster is None else 'user'} of its current context is not defined")
    return cluster, user


def _server(cluster: Mapping[str, Any]) -> str:
    typed = str(cluster.get("server") or "").strip()
    try:
        parts = urlsplit(typed if "://" in typed else f"https://{typed}")
        is_usable = parts.scheme == "https" and re.fullmatch(r"[\w.:-]+", parts.hostname or "") and parts.port != 0
    except ValueError:
        is_usable = False
    if not is_usable:
        raise _Unusable("its server is not an https:// URL", "Write the server as https://HOST:PORT.")
    return f"https://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"


def _named_file(entry: Mapping[str, Any], key: str, read_beside: Callable[[str], str | None]) -> str:
    text = read_beside(str(entry[key])) if entry.get(key) else ""
    if text is None:
        raise _Unusable(
            f"the file that its {key} names cannot be read",
            "Copy that file too, or embed it with: oc config view --flatten",
        )
    return text


def _pem(entry: Mapping[str, Any], key: str, read_beside: Callable[[str], str | None]) -> str:
    if not (data := "".join(str(entry.get(f"{key}-data") or "").split())):
        return _named_file(entry, key, read_beside)
    if data in ("REDACTED", "DATA+OMITTED"):
        raise _Unusable(f"its {key}-data is blanked out", "Save it with: oc config view --raw")
    try:
        return base64.b64decode(data, validate=True).decode(errors="replace")  # a bundle may have comments
    except ValueError:
        raise _Unusable(f"its {key}-data is not a PEM file in base64") from None


def _validate(config: Kubeconfig, user: Mapping[str, Any]) -> None:
    for key, pem in (("certificate-authority", config.authority), ("client-certificate", config.certificate)):
        try:
            is_whole = not pem or bool(read_certificates(pem.encode(), key))
        except ValueError:
            is_whole = False
        if not is_whole:
            raise _Unusable(f"its {key} is not a PEM certificate")
    if config.token == "REDACTED":
        raise _Unusable("its token is blanked out", "Save it with: oc config view --raw")
    if not re.fullmatch(r"[!-~]*", config.token):
        raise _Unusable("its token holds a space, a line break or a special character")
    if config.proxy and not config.proxy.startswith("http://"):
        raise _Unusable("its proxy-url is not an http:// proxy", "Run from a host that reaches the API without it.")
    if config.certificate or config.key:
        _validate_pair(config)
    elif not config.token:
        program = next((key for key in ("exec", "auth-provider") if user.get(key)), "")
        reason = f"its user logs in through {program}, which is not run" if program else "its user has no credentials"
        raise _Unusable(f"{reason}; a client certificate or a token is needed", _LOG_IN)


def _validate_pair(config: Kubeconfig) -> None:
    unreadable = _Unusable("its client-key or client-certificate is missing, damaged or encrypted")
    if not config.certificate:
        raise unreadable
    try:
        position = position_of_key(config.key.encode(), load_certificates(config.certificate.encode()))
    except ValueError:
        raise unreadable from None
    if position != 0:
        raise _Unusable("its client-key does not belong to its client-certificate")
