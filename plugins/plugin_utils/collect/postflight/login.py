"""Getting a kubeconfig from the host that holds it."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from typing import Any, NamedTuple

from ...evidence.cluster_snapshot import ClusterSnapshot
from ...evidence.inputs import Input
from ...readers.certificates import read_certificates
from ...readers.cluster.kubeconfig import Kubeconfig, KubeconfigFile, read_kubeconfig
from ...readers.known_secrets import KNOWN_SECRETS
from ...readers.secret_values import SecretFinder
from ...readers.source import Problem
from ..vantage import READ_SECONDS, Controller, Vantage


class Login(NamedTuple):
    user: Kubeconfig | Problem
    inputs: list[Input]  # each file that was tried, as the report lists it


def _read(vantage: Vantage, path: str) -> dict[str, Any]:
    return vantage.run({"file": {"op": "read", "path": path}}, READ_SECONDS)["file"]


def listed_files(vantage: Vantage, typed: str) -> list[str]:
    """As KUBECONFIG is split, unless one file has that very name."""
    whole = typed.strip(":")
    if ":" not in whole or "text" in _read(vantage, vantage.path(whole)):
        return [whole or typed]
    return list(filter(None, whole.split(":")))


def load_kubeconfig(vantage: Vantage, typed: Sequence[str]) -> Login:
    """Like oc, it ignores a missing file of several, but not one that cannot be read."""
    results = {path: _read(vantage, path) for path in dict.fromkeys(map(vantage.path, typed))}
    unread = {
        vantage.shown(path): _unreadable(vantage, path, result)
        for path, result in results.items()
        if "text" not in result
    }
    files = [_file(vantage, path, result["text"]) for path, result in results.items() if "text" in result]
    broken = [
        vantage.shown(path) for path, result in results.items() if "text" not in result and not result.get("missing")
    ]
    user = unread[next(iter(broken or unread))] if broken or not files else _merged(files)
    host = "localhost" if isinstance(vantage, Controller) else vantage.name
    names = map(vantage.shown, results)
    return Login(user, [_input(name, host, unread.get(name, user)) for name in names])


def _unreadable(vantage: Vantage, path: str, result: dict[str, Any]) -> Problem:
    reason = f"it cannot be read on {vantage.name}: {result.get('error', 'no answer in time')}"
    fix = (
        "Finish the install, or give the file's path (shiftready_kubeconfig)."
        if result.get("missing")
        else "Name a file that the login user may read. On a master, become root."
    )
    return Problem(vantage.shown(path), 0, reason, fix)


def _file(vantage: Vantage, path: str, text: str) -> KubeconfigFile:
    folder = posixpath.dirname(path)
    return KubeconfigFile(
        text, vantage.shown(path), lambda name: _read(vantage, posixpath.join(folder, name)).get("text")
    )


def _merged(files: list[KubeconfigFile]) -> Kubeconfig | Problem:
    try:
        user = read_kubeconfig(files)
    except ValueError as error:
        problem: Problem = error.args[0]
        return problem
    found = SecretFinder()
    found.search({"token": user.token, "key": user.key, "proxy": user.proxy})
    KNOWN_SECRETS.add(found.values)
    return user


def _input(name: str, host: str, outcome: Kubeconfig | Problem) -> Input:
    if isinstance(outcome, Problem):
        reason = outcome.reason if outcome.file == name else f"{outcome.file} in the same list cannot be used"
        return Input(name, host, unused=reason)
    if name in outcome.files:
        return Input(name, host, "kubeconfig")
    return Input(name, host, unused="the current context takes nothing from it")


def note_login(snapshot: ClusterSnapshot, login: Login) -> Kubeconfig | None:
    """Notes what is no secret about the kubeconfig, or why it cannot be used."""
    if isinstance(user := login.user, Problem):
        snapshot.kubeconfig = user.file
        snapshot.problems.append(user)
        return None
    snapshot.kubeconfig = ":".join(each.file for each in login.inputs if each.kind)
    snapshot.skips_tls_verify = user.skips_tls_verify
    snapshot.client_certificates = read_certificates(user.certificate.encode(), snapshot.kubeconfig)[:1]
    return user
