"""The raw results from which host facts are read."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .finding import MissingEvidence

# These print at least a heading, the loopback device or one word, so a blank is no answer.
_NEVER_BLANK = {"ip addr", "ip link", "ss", "netstat", "nmcli", "getsebool", "/etc/os-release", "/etc/redhat-release"}


class Results:
    def __init__(self, results: Mapping[str, Mapping[str, Any]]) -> None:
        self._results = results

    @property
    def is_root(self) -> bool:
        return bool(self._identity("uid") == 0)

    def _identity(self, name: str) -> Any:
        if (value := self._result("identity").get(name)) in (None, ""):
            raise MissingEvidence(f"The host did not report its {name}.")
        return value

    def _result(self, key: str) -> Mapping[str, Any]:
        if key not in self._results:
            raise MissingEvidence(f"{key} was not collected from the host.")
        if not self._results[key]:
            raise MissingEvidence(f"Could not get {key} from the host: it gave no answer.")
        return self._results[key]

    def _is_missing(self, key: str) -> bool:
        return bool(self._result(key).get("missing"))

    def _text(self, key: str, *, optional: bool = False) -> str:
        result = self._result(key)
        if optional and self._is_missing(key):
            return ""
        if "text" not in result or result.get("rc"):
            raise self._gap(key, result)
        if _NEVER_BLANK.intersection((key, key.partition(" ")[0])) and not result["text"].strip():
            raise MissingEvidence(f"Could not get {key} from the host: the answer is blank.")
        return str(result["text"])

    def _gap(self, key: str, result: Mapping[str, Any]) -> MissingEvidence:
        reason = result.get("error") or result.get("stderr", "").strip().partition("\n")[0] or "no answer in time"
        return MissingEvidence(
            f"Could not get {key} from the host: {reason.rstrip('.')}.",
            None if result.get("missing") or self.is_root else "installer.become",
        )

    def _files(self, *keys: str) -> dict[str, str]:
        """The text of each file that the requests found, by its path."""
        texts = {}
        for key in keys:
            if "files" not in self._result(key):
                raise self._gap(key, self._result(key))
            for path, file in sorted(self._result(key)["files"].items()):
                if "text" not in file:
                    raise self._gap(path, file)
                texts[path] = file["text"]
        return texts
