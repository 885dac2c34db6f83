"""Reads the current context of one kubeconfig or of several. No error quotes the file, which has secrets.

Sample input::

    clusters: [{name: ocp4, cluster: {server: "https://api.ocp4.example.com:6443"}}]
    users: [{name: admin, user: {token: sha256~abc}}]
    contexts: [{name: admin, context: {cluster: ocp4, user: admin}}]
"""

from __future__ import annotations

import base64
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from ...decoding import decode, without_bom
from ..certificates import load_certificates, read_certificates
from ..inventory.key_pairs import position_of_key
from ..source import Problem
from ..yaml_text import compose, plain_data

_NO_KUBECONFIG = "this is not a kubeconfig, or it names no cluster"
_SAVE_RAW = "Save it with: oc config view --raw"
_LOG_IN = "Use the installer's kubeconfig, or one that oc login wrote."


@dataclass(frozen=True)
class Kubeconfig:
    server: str
    authority: str = ""  # empty for the operating system's CAs
    server_name: str = ""  # in the certificate, if it is not the server's
    skips_tls_verify: bool = False
    certificate: str = ""
    key: str = field(default="", repr=False)
    token: str = field(default="", repr=False)
    proxy: str = field(default="", repr=False)
    files: frozenset[str] = field(default=frozenset(), compare=False)  # those that it was taken from


class KubeconfigFile(NamedTuple):
    text: str
    name: str
    read_beside: Callable[[str], str | None]  # reads a file that it refers to


class _Entry(NamedTuple):
    values: Mapping[str, Any]
    file: KubeconfigFile

    def text(self, key: str) -> str:
        return str(self.values.get(key) or "")

    def error(self, reason: str, fix: str = "Copy the kubeconfig again, complete and unchanged.") -> ValueError:
        return ValueError(Problem(self.file.name, 0, reason, fix))


def read_kubeconfig(files: Sequence[KubeconfigFile]) -> Kubeconfig:
    """Merges the files. Raises ValueError with a Problem as its argument.

    As in client-go's tools/clientcmd/loader.go, the first file to set current-context, or to define a name, wins,
    and a path is relative to the file that contains it.
    """
    documents = list(map(_document, files))
    if not any(each.values.get("clusters") for each in documents):
        is_empty = not any(each.file.text.strip() for each in documents)
        raise documents[0].error("the file is empty" if is_empty else _NO_KUBECONFIG)
    chooser = next((each for each in documents if each.text("current-context")), None)
    context = _context(documents, chooser or documents[0])
    cluster, user = (_named_by(context, documents, kind) for kind in ("cluster", "user"))
    config = _with_user(_cluster(cluster), user)
    return replace(config, files=frozenset(each.file.name for each in (chooser, context, cluster, user) if each))


def _document(file: KubeconfigFile) -> _Entry:
    text = without_bom(file.text)
    if text.lstrip().startswith("{"):  # JSON may be indented with tabs, which YAML forbids
        text = text.replace("\t", " ")
    document = plain_data(compose(text, file.name))
    if document is not None and not isinstance(document, dict):
        raise _Entry({}, file).error(_NO_KUBECONFIG)
    return _Entry(document or {}, file)


def _entries(documents: list[_Entry], kind: str) -> dict[str, _Entry]:
    return {
        str(entry.get("name")): _Entry(entry[kind], document.file)
        for document in reversed(documents)
        if isinstance(listed := document.values.get(f"{kind}s"), list)
        for entry in listed
        if isinstance(entry, dict) and isinstance(entry.get(kind), dict)
    }


def _context(documents: list[_Entry], chooser: _Entry) -> _Entry:
    contexts = _entries(documents, "context")
    name = chooser.text("current-context") or (next(iter(contexts)) if len(contexts) == 1 else "")
    if name not in contexts:
        reason = "its current-context is not among its contexts" if name else "it has no current-context"
        raise chooser.error(reason, "Choose one with: oc config use-context NAME")
    return contexts[name]


def _named_by(context: _Entry, documents: list[_Entry], kind: str) -> _Entry:
    if (entry := _entries(documents, kind).get(str(context.values.get(kind)))) is None:
        raise context.error(f"the {kind} of its current context is not defined")
    return entry


def _cluster(cluster: _Entry) -> Kubeconfig:
    server, authority = _server(cluster), _certificates(cluster, "certificate-authority")
    if (proxy := cluster.text("proxy-url")) and not proxy.startswith("http://"):
        raise cluster.error("its proxy-url is not an http:// proxy", "Run from a host that reaches the API without it.")
    is_insecure = cluster.values.get("insecure-skip-tls-verify") is True
    return Kubeconfig(server, authority, cluster.text("tls-server-name"), is_insecure, proxy=proxy)


def _with_user(config: Kubeconfig, user: _Entry) -> Kubeconfig:
    certificate, key = _certificates(user, "client-certificate"), _pem(user, "client-key")
    token = (user.text("token") or _named_file(user, "tokenFile")).strip()
    if token == "REDACTED":
        raise user.error("its token is redacted", _SAVE_RAW)
    if not re.fullmatch(r"[!-~]*", token):
        raise user.error("its token contains a space, a line break or a special character")
    if (certificate or key) and (reason := _why_not_a_pair(certificate, key)):
        raise user.error(reason)
    if not certificate and not token:
        plugin = next(filter(user.text, ("exec", "auth-provider")), "")
        reason = f"its user logs in through {plugin}, which is not run" if plugin else "its user has no credentials"
        raise user.error(f"{reason}; a client certificate or a token is needed", _LOG_IN)
    return replace(config, certificate=certificate, key=key, token=token)


def _server(cluster: _Entry) -> str:
    url = cluster.text("server").strip()
    with suppress(ValueError):
        parts = urlsplit(url if "://" in url else f"https://{url}")
        if parts.scheme == "https" and re.fullmatch(r"[\w.:-]+", parts.hostname or "") and parts.port != 0:
            return f"https://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}"
    raise cluster.error("its server is not an https:// URL", "Write the server as https://HOST:PORT.")


def _named_file(entry: _Entry, key: str) -> str:
    text = entry.file.read_beside(entry.text(key)) if entry.text(key) else ""
    if text is None:
        fix = "Copy that file too, or embed it with: oc config view --flatten"
        raise entry.error(f"the file that its {key} names cannot be read", fix)
    return text


def _pem(entry: _Entry, key: str) -> str:
    if not (data := "".join(entry.text(f"{key}-data").split())):
        return _named_file(entry, key)
    if data in ("REDACTED", "DATA+OMITTED"):
        raise entry.error(f"its {key}-data is redacted", _SAVE_RAW)
    try:
        return decode(base64.b64decode(data, validate=True))
    except ValueError:
        raise entry.error(f"its {key}-data is not a PEM file in base64") from None


def _certificates(entry: _Entry, key: str) -> str:
    pem = _pem(entry, key)
    with suppress(ValueError):
        if not pem or read_certificates(pem.encode(), key):
            return pem
    raise entry.error(f"its {key} is not a PEM certificate")


def _why_not_a_pair(certificate: str, key: str) -> str:
    with suppress(ValueError):
        if certificate:
            is_pair = position_of_key(key.encode(), load_certificates(certificate.encode())) == 0
            return "" if is_pair else "its client-key does not belong to its client-certificate"
    return "its client-key or client-certificate is missing, damaged or encrypted"
