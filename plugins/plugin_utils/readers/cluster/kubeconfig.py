"""The current context of a kubeconfig, or of several merged. No error quotes a file, which is made of secrets."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from ..certificates import load_certificates, read_certificates
from ..inventory.key_pairs import position_of_key
from ..source import Problem
from ..yaml_text import compose, plain_data

_COPY_AGAIN = "Copy the kubeconfig again, whole and unchanged."
_NO_KUBECONFIG = "this is not a kubeconfig, or it names no cluster"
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
    files: frozenset[str] = field(default=frozenset(), compare=False)  # those that it was taken from


class KubeconfigFile(NamedTuple):
    text: str
    name: str
    read_beside: Callable[[str], str | None]  # gets a file that it names


class _Entry(NamedTuple):
    values: Mapping[str, Any]
    file: KubeconfigFile


class _Unusable(Exception):
    def __init__(self, reason: str, fix: str = _COPY_AGAIN) -> None:
        self.reason, self.fix = reason, fix


@contextmanager
def _blaming(file: KubeconfigFile) -> Iterator[None]:
    try:
        yield
    except _Unusable as error:
        raise ValueError(Problem(file.name, 0, error.reason, error.fix)) from None


def read_kubeconfig(
    text: str, file: str, read_beside: Callable[[str], str | None], later: Sequence[KubeconfigFile] = ()
) -> Kubeconfig:
    """`later` follow it in a list such as KUBECONFIG. Raises ValueError with a Problem as its argument.

    As in client-go's tools/clientcmd/loader.go, the first file to set current-context, or to define a name, wins
    whole, and a path starts at the file that holds it.
    """
    documents = [_document(each) for each in (KubeconfigFile(text, file, read_beside), *later)]
    with _blaming(documents[0].file):
        if not any(each.values.get("clusters") for each in documents):
            is_empty = not any(each.file.text.strip() for each in documents)
            raise _Unusable("the file is empty" if is_empty else _NO_KUBECONFIG)
    chooser = next((each for each in documents if each.values.get("current-context")), None)
    with _blaming((chooser or documents[0]).file):
        context = _context(documents, chooser.values["current-context"] if chooser else None)
    with _blaming(context.file):
        cluster, user = (_named_by(context, documents, kind) for kind in ("cluster", "user"))
    with _blaming(cluster.file):
        config = _cluster(cluster.values, cluster.file.read_beside)
    with _blaming(user.file):
        config = _with_user(config, user.values, user.file.read_beside)
    return replace(config, files=frozenset(each.file.name for each in (chooser, context, cluster, user) if each))


def _document(file: KubeconfigFile) -> _Entry:
    text = file.text.removeprefix("\ufeff")
    with _blaming(file):
        if "\0" in text:
            raise _Unusable("it is not plain text; it may be saved as UTF-16", "Save it as UTF-8.")
        if text.lstrip().startswith("{"):  # JSON may be indented with tabs, which YAML forbids
            text = text.replace("\t", " ")
        document = plain_data(compose(text, file.name))
        if document is not None and not isinstance(document, dict):
            raise _Unusable(_NO_KUBECONFIG)
    return _Entry(document or {}, file)


def _entries(documents: list[_Entry], kind: str) -> dict[str, _Entry]:
    return {
        str(entry.get("name")): _Entry(entry[kind], document.file)
        for document in reversed(documents)
        if isinstance(listed := document.values.get(f"{kind}s"), list)
        for entry in listed
        if isinstance(entry, dict) and isinstance(entry.get(kind), dict)
    }


def _context(documents: list[_Entry], chosen: object) -> _Entry:
    contexts = _entries(documents, "context")
    name = chosen or (next(iter(contexts)) if len(contexts) == 1 else None)
    if (context := contexts.get(str(name))) is None:
        reason = "its current-context is not among its contexts" if name else "it has no current-context"
        raise _Unusable(reason, "Choose one with: oc config use-context NAME")
    return context


def _named_by(context: _Entry, documents: list[_Entry], kind: str) -> _Entry:
    if (entry := _entries(documents, kind).get(str(context.values.get(kind)))) is None:
        raise _Unusable(f"the {kind} of its current context is not defined")
    return entry


def _cluster(cluster: Mapping[str, Any], read_beside: Callable[[str], str | None]) -> Kubeconfig:
    config = Kubeconfig(
        _server(cluster),
        _certificates(cluster, "certificate-authority", read_beside),
        str(cluster.get("tls-server-name") or ""),
        cluster.get("insecure-skip-tls-verify") is True,
        proxy=str(cluster.get("proxy-url") or ""),
    )
    if config.proxy and not config.proxy.startswith("http://"):
        raise _Unusable("its proxy-url is not an http:// proxy", "Run from a host that reaches the API without it.")
    return config


def _with_user(config: Kubeconfig, user: Mapping[str, Any], read_beside: Callable[[str], str | None]) -> Kubeconfig:
    config = replace(
        config,
        certificate=_certificates(user, "client-certificate", read_beside),
        key=_pem(user, "client-key", read_beside),
        token=str(user.get("token") or _named_file(user, "tokenFile", read_beside)).strip(),
    )
    _validate(config, user)
    return config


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


def _certificates(entry: Mapping[str, Any], key: str, read_beside: Callable[[str], str | None]) -> str:
    pem = _pem(entry, key, read_beside)
    try:
        is_whole = not pem or bool(read_certificates(pem.encode(), key))
    except ValueError:
        is_whole = False
    if not is_whole:
        raise _Unusable(f"its {key} is not a PEM certificate")
    return pem


def _validate(config: Kubeconfig, user: Mapping[str, Any]) -> None:
    if config.token == "REDACTED":
        raise _Unusable("its token is blanked out", "Save it with: oc config view --raw")
    if not re.fullmatch(r"[!-~]*", config.token):
        raise _Unusable("its token holds a space, a line break or a special character")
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
