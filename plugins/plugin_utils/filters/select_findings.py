"""Select findings by status, id, host or a JMESPath query."""

from __future__ import annotations

import json
from typing import Any

from ..errors import InputError
from ..model.finding import WORST_FIRST, id_matches
from ..model.names import short
from ..option_values import as_list
from ..results import findings_in


def select_findings(
    source: Any, query: str = "@", status: object = WORST_FIRST, id: object = "*", host: str | None = None
) -> Any:
    findings = findings_in(source)
    if not all(finding.keys() >= {"id", "status"} for finding in findings):
        raise InputError("the input is neither a list of findings nor a result or report that contains one")
    if wrong := [name for name in as_list(status) if name not in WORST_FIRST]:
        raise InputError(f'"{wrong[0]}" is not a status; use {", ".join(WORST_FIRST)}')
    plain = json.dumps(list(map(dict, findings)), default=str)  # JMESPath's functions refuse Ansible's own types
    chosen = [
        finding
        for finding in json.loads(plain)
        if finding["status"] in as_list(status)
        and id_matches(str(finding["id"]), map(str, as_list(id)))
        and (host is None or _names(finding, str(host).lower()))
    ]
    return chosen if query == "@" else _queried(chosen, str(query))


def _names(finding: dict[str, Any], host: str) -> bool:
    return any(host in (name.lower(), short(name)) for name in map(str, as_list(finding.get("hosts"))))


def _queried(findings: list[Any], query: str) -> Any:
    import jmespath.exceptions  # nothing else in the collection needs it

    try:
        return jmespath.search(query, findings)
    except jmespath.exceptions.JMESPathError as error:
        raise InputError(f"the query is not valid: {error}") from error
