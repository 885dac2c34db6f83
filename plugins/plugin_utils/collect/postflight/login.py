"""Getting a kubeconfig from the host that holds it."""

from __future__ import annotations

import posixpath

from ...model.postflight.seen import Seen
from ...readers.certificates import read_certificates
from ...readers.kubeconfig import Kubeconfig, read_kubeconfig
from ...readers.source import Problem
from ..vantage import READ_SECONDS, Vantage


def load_kubeconfig(vantage: Vantage, typed: str) -> Kubeconfig | Problem:
    path = vantage.path(typed)

    def read(name: str) -> dict[str, str]:
        request = {"op": "read", "path": posixpath.join(posixpath.dirname(path), name)}
        return vantage.run({"file": request}, READ_SECONDS)["file"]

    file = read(path)
    if "text" not in file:
        reason = f"it cannot be read on {vantage.name}: {file.get('error', 'no answer in time')}"
        fix = (
            "Finish the install, or name the file in shiftready_kubeconfig."
            if file.get("missing")
            else "Name a file that the login user may read. On a master, become root."
        )
        return Problem(vantage.shown(path), 0, reason, fix)
    try:
        return read_kubeconfig(file["text"], vantage.shown(path), lambda name: read(name).get("text"))
    except ValueError as error:
        problem: Problem = error.args[0]
        return problem


def log_in(seen: Seen, vantage: Vantage, typed: str) -> Kubeconfig | None:
    """Notes what is no secret about the kubeconfig, or why it cannot be used."""
    seen.kubeconfig = vantage.shown(vantage.path(typed))
    user = load_kubeconfig(vantage, typed)
    if isinstance(user, Problem):
        seen.problems.append(user)
        return None
    seen.asks_for_no_verification = user.asks_for_no_verification
    seen.client_certificates = read_certificates(user.certificate.encode(), seen.kubeconfig)[:1]
    return user
