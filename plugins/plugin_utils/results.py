"""Reading what tasks have registered."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from .errors import InputError

Data = Mapping[str, Any]
_RESULT_KEYS = {"changed", "failed", "skipped", "unreachable", "results", "findings"}


def findings_in(result: object) -> list[Data]:
    """From findings, a report, a registered result with or without a loop, or lists of these.

    A skipped task has none. A mapping that is not a result counts as a finding, whose keys the caller must validate.
    """
    found: list[Data] = []
    for each in _flattened(result):
        if not isinstance(each, Mapping):
            raise InputError("the input is neither a list of findings nor a result or report that contains one")
        if "id" in each or _RESULT_KEYS.isdisjoint(each):
            found.append(each)
        elif each.get("findings"):
            found += findings_in(each["findings"])
        elif each.get("unreachable") or each.get("failed"):
            raise InputError(f"{_failure(each)}, so it has no findings: {each.get('msg') or 'no reason is given'}")
        elif "findings" not in each and not each.get("skipped"):
            raise InputError(f"{_subject(each)} returned no findings; give the result of a shiftready.openshift task")
    return found


def _flattened(given: object) -> Iterator[object]:
    """Lists and loops are replaced by their items."""
    if isinstance(given, Mapping):
        if isinstance(given.get("results"), list) and given["results"]:
            yield from _flattened(given["results"])
        else:
            yield given
    elif isinstance(given, Iterable) and not isinstance(given, (str, bytes)):
        for item in given:
            yield from _flattened(item)
    else:
        yield given


def _subject(result: Data) -> str:
    """The item itself is not shown: it may be a secret of a task with no_log."""
    return "an item of the loop" if "ansible_loop_var" in result else "the task"


def _failure(result: Data) -> str:
    return f"{_subject(result)} {'could not reach its host' if result.get('unreachable') else 'failed'}"
