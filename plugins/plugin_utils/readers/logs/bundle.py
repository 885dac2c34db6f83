"""Reads the files of a gather bundle that are not logs, such as services/bootkube.json. Their paths identify them.

Sample input::

    [{"phase": "stage end", "stage": "pull-release-image",
      "result": "failure", "errorMessage": "manifest unknown"}]
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timezone
from typing import Any

from ..certificates import read_certificates
from ..source import Line
from .extract import Extractor
from .fact import Fact

_DOCUMENT = re.compile(
    r"(?:^|/)(?:services/[^/]+\.json|resources/(?:nodes|csr|clusteroperators|clusterversion)\.json|tls/[^/]+\.crt)$"
)
_NO_LOG = re.compile(
    r"(?:^|/)(?:rendered-assets|resources)/|\.(?:inspect|key|ign|iso|img|png|jpg)$|(?:^|/)(?:auth/|\.openshift_install_state)"
)
_MASTER = re.compile(r"(?:^|/)control-plane/([^/]+)(/.+)?")


def is_document(path: str) -> bool:
    return bool(_DOCUMENT.search(path))


def is_log(path: str) -> bool:
    return not _NO_LOG.search(path) and not path.endswith(".done")


def program_and_host(path: str) -> tuple[str, str]:
    """Each is empty unless the path shows it."""
    master = _MASTER.search(path)
    host = master[1] if master else "bootstrap" if re.search(r"(?:^|/)bootstrap/", path) else ""
    return "container" if re.search(r"/(?:containers|pods)/", f"/{path}") else "", host


def facts_of_path(path: str, size: int) -> Iterator[Fact]:
    """A folder has the size 0."""
    name = path.rstrip("/").rpartition("/")[2]
    if name.endswith(".done"):
        yield Fact("done", {"step": name.strip(".").removesuffix(".done")}, Line("exists", path))
    elif master := _MASTER.search(path.rstrip("/")):
        location = Line(f"control-plane/{master[1]}", path[: master.end(1)])
        yield Fact("gathered" if size else "gather_tried", {"address": master[1]}, location)
    elif re.search(r"(?:^|/)bootstrap/journals/bootkube\.log$", path):
        yield Fact("bundle", {}, Line("a gather bundle", path))


def facts_of_document(path: str, data: bytes) -> Iterator[Fact]:
    """An empty or damaged file yields nothing: gather leaves such files when the API is down."""
    with suppress(AttributeError, KeyError, RecursionError, TypeError, ValueError):
        if path.endswith(".crt"):
            for each in read_certificates(data, path):
                for side, seconds in (("before", each.not_before), ("after", each.not_after)):
                    date = f"{datetime.fromtimestamp(seconds, timezone.utc):%b %d %H:%M:%S %Y}"
                    yield Fact("certificate_date", {"side": side, "date": date}, Line(f"not {side} {date} GMT", path))
            return
        document = json.loads(data)
        is_service = isinstance(document, list)
        extractor = Extractor(path, program="bootkube.sh", host="bootstrap") if is_service else Extractor(path)
        for line in _service_errors(document) if is_service else _resources(document):
            extractor.feed([(0, line)])
        yield from extractor.facts()
        if is_service:
            yield from _service_state(path, document)


def _service_errors(entries: list[dict[str, Any]]) -> Iterator[str]:
    """The errors of the stages that never succeeded."""
    last = {entry.get("stage", ""): entry for entry in entries if "result" in entry}
    for entry in last.values():
        if entry["result"] == "failure":
            yield from str(entry.get("errorMessage", "")).splitlines()


def _service_state(path: str, entries: list[dict[str, Any]]) -> Iterator[Fact]:
    unit = path.rpartition("/")[2].removesuffix(".json")
    ends = [entry for entry in entries if entry.get("phase") == "service end"]
    stages = {entry["stage"]: entry.get("result", "unfinished") for entry in entries if "stage" in entry}
    result = str(ends[-1].get("result")) if ends else "unfinished"
    for stage, state in {**stages, "": result}.items():
        fields = {"unit": unit, "stage": str(stage)[:60], "result": str(state)[:20]}
        location = Line(f"{fields['stage'] or 'service'}: {fields['result']}", path, host="bootstrap")
        yield Fact("service", fields, location)


def _resources(document: dict[str, Any]) -> Iterator[str]:
    """As `oc get` would print them, so that the same signatures apply."""
    for item in document.get("items", [document]):
        name, status = item["metadata"]["name"], item.get("status") or {}
        conditions = {each["type"]: each for each in status.get("conditions") or []}
        if item["kind"] == "Node":
            labels = item["metadata"].get("labels", {})
            roles = [label.partition("/")[2] for label in labels if label.startswith("node-role.")]
            is_ready = conditions.get("Ready", {}).get("status") == "True"
            yield f"{name} {'Ready' if is_ready else 'NotReady'} {','.join(roles) or '<none>'} 0m v1."
        elif item["kind"] == "CertificateSigningRequest" and not conditions:
            yield f"{name} 0m {item['spec']['username']} Pending"
        elif item["kind"] in ("ClusterOperator", "ClusterVersion"):
            for kind, bad in (("Available", "False"), ("Degraded", "True"), ("Failing", "True")):
                if conditions.get(kind, {}).get("status") == bad:
                    yield f"Cluster operator {name} {kind} is {bad}: {conditions[kind].get('message', '')}"
