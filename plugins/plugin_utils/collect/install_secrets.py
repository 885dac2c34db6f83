"""Collects the secrets in an install directory, so that they can be hidden."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from glob import escape, glob
from pathlib import PurePosixPath
from subprocess import CalledProcessError

from ..decoding import decode, without_bom
from ..readers.installer.ignition import read_ignition
from ..readers.installer.state import STATE_FILE, config_in_manifest
from ..readers.known_secrets import KNOWN_SECRETS
from ..readers.secret_values import SecretFinder
from .vantage import READ_SECONDS, Controller, Vantage

_MANIFEST = "cluster-config.yaml"
_FILES = ("install-config*", STATE_FILE, f"manifests/{_MANIFEST}", "auth/kube*", "pull[-_]secret*", "bootstrap*.ign")
_EMBEDDED = (f"/{_MANIFEST}", "/.docker/config.json", "/auth/kubeconfig")


def learn_install_secrets(vantage: Vantage, folders: Iterable[str]) -> None:
    """Each folder is a pattern. It may also name one file, as in shiftready_install_dir."""
    patterns = [
        pattern
        for folder in folders
        for pattern in ([folder] if folder.endswith((".yaml", ".yml", ".ign")) else (f"{folder}/{f}" for f in _FILES))
    ]
    requests = {pattern: {"op": "files", "pattern": pattern} for pattern in patterns}
    results = vantage.run(requests, READ_SECONDS) if requests else {}
    files = {path: file for result in results.values() for path, file in result.get("files", {}).items()}
    found = SecretFinder()
    for path, file in files.items():
        is_repeated = path.endswith(".ign") and str(PurePosixPath(path).with_name(STATE_FILE)) in files
        if not is_repeated:
            _search(found, PurePosixPath(path).name, without_bom(file.get("text", "")))
    KNOWN_SECRETS.add(found.values, found.names)


class SecretsWatch:
    """Watches install directories on the controller, where a running installer creates new secrets."""

    def __init__(self, folders: Iterable[str]) -> None:
        self._folders = [escape(folder) for folder in dict.fromkeys(folders)]
        self._seen: set[tuple[str, int, int]] = set()

    def learn(self) -> None:
        """Cheap unless a file has changed."""
        present = set()
        for path in (path for folder in self._folders for name in _FILES for path in glob(f"{folder}/{name}")):
            with suppress(OSError):
                status = os.stat(path)
                present.add((path, status.st_size, status.st_ctime_ns))
        if present - self._seen:
            with suppress(OSError, CalledProcessError):  # no reason to abort an install
                learn_install_secrets(Controller(), self._folders)
                self._seen = present


def _search(found: SecretFinder, name: str, text: str) -> None:
    with suppress(AttributeError, RecursionError, ValueError):  # the checks say what is damaged
        if name == "kubeadmin-password":
            found.search(text, is_secret=True)
        elif name == STATE_FILE:
            assets = json.loads(text).items()
            found.search([asset for kind, asset in assets if kind.startswith(("*installconfig.", "*password."))])
        elif name.endswith(".ign"):
            for path, content in read_ignition(text, name)[1].items():
                if path.endswith(_EMBEDDED):
                    _search(found, PurePosixPath(path).name, decode(content))
        else:
            found.search_file(config_in_manifest(text) if name == _MANIFEST else text)
