"""Reading what tasks have registered."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from .decoding import decode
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
        if "id" in each or not is_result(each):
            found.append(each)
        elif each.get("findings"):
            found += findings_in(each["findings"])
        elif each.get("unreachable") or each.get("failed"):
            raise InputError(f"{_failure(each)}, so it has no findings: {_reason(each)}")
        elif "findings" not in each and not each.get("skipped"):
            raise InputError(f"{_subject(each)} returned no findings; give the result of a shiftready.openshift task")
    return found


def text_in(given: object) -> str:
    """From text, its lines, or the registered result of one command or one `slurp`."""
    if isinstance(given, Mapping):
        return text_in(_output_of(given))
    lines: list[Any] = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not all(isinstance(line, str) for line in lines):
        raise InputError("the input must be text, a list of lines, or the result of one command or slurp")
    if any("\0" in line for line in lines):
        raise InputError("the input is not plain text; it may be UTF-16, so save it as UTF-8")
    return "\n".join(lines)


def is_result(given: object) -> bool:
    return isinstance(given, Mapping) and not _RESULT_KEYS.isdisjoint(given)


def content_of(result: Data) -> object:
    """Decoded, if it is from `slurp`."""
    if result.get("encoding") != "base64":
        return result.get("content")
    try:
        return decode(base64.b64decode(str(result.get("content", ""))))
    except ValueError as error:
        raise InputError("the result's content is not valid base64") from error


def _output_of(result: Data) -> object:
    """Empty output of a task that did not succeed would read as a host with nothing on it."""
    if "results" in result:
        raise InputError("the task has a loop; apply the filter to each of its results, such as with map")
    if result.get("unreachable") or result.get("failed") or (result.get("rc") and not result.get("stdout")):
        raise InputError(f"{_failure(result)}, so it has no usable output: {_reason(result)}")
    if result.get("skipped"):
        raise InputError(f"{_subject(result)} was skipped, so it has no output")
    return result.get("stdout", content_of(result))


def _reason(result: Data) -> str:
    return str(result.get("msg") or "no reason is given")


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
