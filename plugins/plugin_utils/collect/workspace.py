"""The folder through which the tasks of one run pass data.

Registered variables would be copied and templated for every host, and printed at -v.

A run that is killed leaves the folder behind. So its files are encrypted, with a key that only the memory of Ansible
and its forks holds. The one exception is the finished evidence, in which the run's secrets are hidden.
"""

from __future__ import annotations

import hashlib
import json
import os
import tempfile
import time
from pathlib import Path
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from ..codec import from_data, to_data
from ..errors import InputError
from ..evidence.document import Evidence
from ..evidence.host import Access, HostEvidence
from ..evidence.storage import AnyEvidence, evidence_from_data, evidence_to_data
from ..files import json_bytes, write_atomically, write_json
from ..readers.known_secrets import KNOWN_SECRETS
from .pull_tests import with_parsed_certificates
from .secrets import Secrets

_CIPHER = AESGCM(os.urandom(32))  # Ansible imports an action before it forks for a task
_NONCE_BYTES = 12
# The first use of OpenSSL and of a type in cattrs is slow. Done here, it is not repeated in the fork for each host.
_CIPHER.encrypt(os.urandom(_NONCE_BYTES), b"", None)
to_data({"": from_data(HostEvidence, to_data(HostEvidence({"": {}}, {}, Access(), unreachable="")))})


class Workspace:
    def __init__(self, folder: str) -> None:
        self.folder = Path(folder)
        self.evidence_file = self.folder / "evidence.json"

    @classmethod
    def create(cls, parent: str) -> Workspace:
        return cls(tempfile.mkdtemp(prefix="shiftready-", dir=parent))

    def _file(self, kind: str, host: str) -> Path:
        return self.folder / f"{kind}-{hashlib.sha256(host.encode(errors='replace')).hexdigest()}"

    def save(self, kind: str, host: str, data: object) -> None:
        nonce = os.urandom(_NONCE_BYTES)
        write_atomically({self._file(kind, host): nonce + _CIPHER.encrypt(nonce, json_bytes(to_data(data)), None)})

    def load(self, kind: str, host: str) -> dict[str, Any]:
        """Empty if nothing was saved."""
        try:
            encrypted = self._file(kind, host).read_bytes()
            return dict(json.loads(_CIPHER.decrypt(encrypted[:_NONCE_BYTES], encrypted[_NONCE_BYTES:], None)))
        except FileNotFoundError:
            return {}
        except (InvalidTag, OSError, ValueError):
            raise InputError(f"{self.folder} is not the workspace of this run") from None

    def save_secrets(self, secrets: Secrets) -> None:
        """For the few that are not in the inventory. They are deleted after the last task on the hosts."""
        self.save("secrets", "", secrets)

    def secrets(self) -> Secrets:
        return from_data(Secrets, self.load("secrets", ""))

    def forget_secrets(self) -> None:
        self._file("secrets", "").unlink(missing_ok=True)

    def mark(self, event: str) -> None:
        self.save("time", event, {"at": time.time()})

    def has_mark(self, event: str) -> bool:
        return self._file("time", event).exists()

    def seconds_since(self, event: str) -> float:
        """Since the last time that any task marked the event."""
        return time.time() - float(self.load("time", event)["at"])

    def save_evidence(self, evidence: Evidence) -> None:
        """With the secrets that this task has found, for `recall_secrets` in the later ones."""
        self.recall_secrets()
        self.save("known", "", {"values": list(KNOWN_SECRETS.values), "names": list(KNOWN_SECRETS.names)})
        self.save("evidence", "", evidence_to_data(evidence))

    def recall_secrets(self) -> None:
        KNOWN_SECRETS.add(**self.load("known", ""))

    def publish(self, evidence: Evidence) -> None:
        """The file from which the checks and the report work."""
        self.recall_secrets()
        write_json(self.evidence_file, KNOWN_SECRETS.hide_in(evidence_to_data(evidence)))

    def evidence(self) -> Evidence:
        """With what was collected from the hosts so far."""
        if not (data := self.load("evidence", "")):
            raise InputError(f"{self.folder} is not the workspace of this run")
        evidence = evidence_from_data(data)
        evidence.hosts = {name: self.host(name) or first for name, first in evidence.hosts.items()}
        return evidence

    def evidence_as(self, kind: type[AnyEvidence]) -> AnyEvidence:
        if not isinstance(evidence := self.evidence(), kind):
            raise InputError(f"{self.folder} is not the workspace of a {kind.KIND} run")
        return evidence

    def save_host(self, name: str, evidence: HostEvidence) -> None:
        self.save("host", name, evidence)

    def host(self, name: str) -> HostEvidence | None:
        if not (data := self.load("host", name)):
            return None
        evidence = from_data(HostEvidence, data)
        # Here, because parsing its first certificate would slow down the fork for each host.
        evidence.connectivity = evidence.connectivity and with_parsed_certificates(evidence.connectivity)
        return evidence
