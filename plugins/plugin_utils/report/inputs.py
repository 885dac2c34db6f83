"""What a run was given, for its report."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..evidence.inputs import CONTROLLER, Input
from ..rendering import some
from .document import Report

_LISTS = (("inventory",), ("openshift4", "contents"), ("diagnosis", "logs"), ())
_MOST_FILES = 8


def with_inputs(report: Report, evidence: Mapping[str, Any]) -> Report:
    return replace(report, inputs=_inputs_of(evidence), notes=[*report.notes, *_input_notes(evidence)])


def _inputs_of(evidence: Mapping[str, Any]) -> list[Input]:
    found = []
    for path in _LISTS:
        section = evidence
        for key in path:
            section = section.get(key, {})
        found += [Input(**each) for each in section.get("inputs", ())]
    return joined(found, _unread_files(evidence.get("openshift4", {})), _unread_kubeconfigs(evidence))


def joined(*lists: list[Input]) -> list[Input]:
    """A file that one part of the run used is not listed as unused by another."""
    inputs = list(dict.fromkeys(each for inputs in lists for each in inputs))
    used = {(each.file, each.host) for each in inputs if not each.unused}
    return [each for each in inputs if not (each.unused and (each.file, each.host) in used)]


def _unread_kubeconfigs(evidence: Mapping[str, Any]) -> list[Input]:
    section = evidence.get("postflight", {})
    if "seen" in section:
        return []
    reason = "the run was offline" if evidence["offline"] else "its host was not reached"
    paths = filter(None, section.get("kubeconfig", "").split(":"))
    return [Input(path, section.get("vantage") or CONTROLLER, unused=reason) for path in paths]


def _unread_files(section: Mapping[str, Any]) -> list[Input]:
    if not section or "contents" in section:
        return []
    given = section["given"]
    paths = filter(None, [given["install_dir"], *given["lb_config"], *given["dns_files"], *given["boot_files"]])
    return [Input(path, given["vantage"] or CONTROLLER, unused="its host was not reached") for path in paths]


def _input_notes(evidence: Mapping[str, Any]) -> Iterator[str]:
    asked = evidence.get("asked", {})
    if (play := asked.get("remote_play")) and any(each.host == CONTROLLER for each in _site_files(evidence)):
        yield (
            f"The files and the network were looked at on the controller, though the play runs on {some(play, 3)}. "
            f"To check them there, set shiftready_vantage={play[0]}."
        )
    by_reason: dict[str, list[str]] = {}
    for name, reason in asked.get("unused", {}).items():
        by_reason.setdefault(reason.rstrip("."), []).append(name)
    for reason, names in by_reason.items():
        yield f"Not used: {some(names, _MOST_FILES)} ({reason})."


def _site_files(evidence: Mapping[str, Any]) -> list[Input]:
    return [Input(**each) for each in evidence.get("openshift4", {}).get("contents", {}).get("inputs", ())]


def input_summary(inputs: list[Input]) -> Iterator[str]:
    """A sentence for each host, and one for each reason to leave files unused."""
    groups: dict[tuple[str, str], list[str]] = {}
    for each in inputs:
        groups.setdefault((each.unused, each.host), []).append(each.file)
    for (reason, host), files in sorted(groups.items(), key=lambda group: bool(group[0][0])):
        where, names = "the controller" if host == CONTROLLER else host, some(list(dict.fromkeys(files)), _MOST_FILES)
        yield f"Not used, on {where}: {names} ({reason})" if reason else f"Read on {where}: {names}"
