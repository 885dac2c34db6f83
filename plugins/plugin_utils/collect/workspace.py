"""The folder through which the tasks of one run pass data.

Registered variables would be copied and templated for every host, and printed at -v.
"""

from __future__ import annotations

import hashlib
import tempfile
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..files import read_json, write_json
from .evidence import Evidence, load_evidence
from .secrets import Secrets


class Workspace:
    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        self.evidence_file = self.folder / "evidence.json"

    @classmethod
    def create(cls, parent: str) -> Workspace:
        return cls(tempfile.mkdtemp(prefix="shiftready-", dir=parent))

    def _file(self, kind: str, host: str) -> Path:
        return self.folder / f"{kind}-{hashlib.sha256(host.encode(errors='replace')).hexdigest()}.json"

    def save(self, kind: str, host: str, data: dict[str, Any]) -> None:
        write_json(self._file(kind, host), data)

    def load(self, kind: str, host: str) -> dict[str, Any]:
        """Empty if nothing was saved."""
        file = self._file(kind, host)
        return dict(read_json(file)) if file.exists() else {}

    def take(self, kind: str, host: str) -> dict[str, Any]:
        data = self.load(kind, host)
        self._file(kind, host).unlink(missing_ok=True)
        return data

    def save_secrets(self, secrets: Secrets) -> None:
        """For the few that no inventory holds. They came from a plain file, and go when the hosts are done."""
        self.save("secrets", "", asdict(secrets))

    def secrets(self) -> Secrets:
        return Secrets(**self.load("secrets", ""))

    def forget_secrets(self) -> None:
        self.take("secrets", "")

    def mark(self, event: str) -> None:
        write_json(self.folder / f"{event}.time", time.time())

    def has_mark(self, event: str) -> bool:
        return (self.folder / f"{event}.time").exists()

    def seconds_since(self, event: str) -> float:
        """Since the last time that any task marked the event."""
        return time.time() - float(read_json(self.folder / f"{event}.time"))

    def save_evidence(self, evidence: Evidence) -> None:
        write_json(self.evidence_file, evidence)

    def evidence(self) -> Evidence:
        """With what the hosts have yielded so far."""
        evidence = load_evidence(self.evidence_file)
        evidence["hosts"] = {host: self.load("visit", host) or visit for host, visit in evidence["hosts"].items()}
        return evidence
