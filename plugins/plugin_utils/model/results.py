"""The results of a host's survey, as text."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .finding import NotSeen


class Results:
    def __init__(self, results: Mapping[str, Mapping[str, Any]]) -> None:
        self._results = results
        self.is_root: bool = results["identity"]["uid"] == 0

    def _result(self, key: str) -> Mapping[str, Any]:
        if key not in self._results:
            raise NotSeen(f"The host was not asked for {key}.")
        return self._results[key]

    def _is_missing(self, key: str) -> bool:
        return bool(self._result(key).get("missing"))

    def _text(self, key: str, *, optional: bool = False) -> str:
        result = self._result(key)
        if optional and self._is_missing(key):
            return ""
        if "text" in result and not result.get("rc"):
            return str(result["text"])
        raise self._gap(key, result)

    def _gap(self, key: str, result: Mapping[str, Any]) -> NotSeen:
        reason = result.get("error") or result.get("stderr", "").strip().partition("\n")[0] or "no answer in time"
        return NotSeen(
            f"Could not get {key} from the host: {reason.rstrip('.')}.",
            None if self.is_root or result.get("missing") else "installer.become",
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
