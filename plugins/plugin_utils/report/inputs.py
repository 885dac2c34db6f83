"""What a run was given, for its report."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..evidence.document import DiagnosisEvidence, Evidence, PostflightEvidence
from ..evidence.inputs import CONTROLLER, Input
from ..model.derived import grouped
from ..rendering import some
from .document import Report

_MOST_FILES = 8


def with_inputs(report: Report, evidence: Evidence) -> Report:
    return replace(report, inputs=_inputs_of(evidence), notes=[*report.notes, *_input_notes(evidence)])


def _inputs_of(evidence: Evidence) -> list[Input]:
    found = [*(evidence.inventory.inputs if evidence.inventory else ()), *_site_files(evidence)]
    if isinstance(evidence, DiagnosisEvidence):
        found += evidence.diagnosis.logs.inputs
    return joined(found, evidence.inputs, _unread_files(evidence), _unread_kubeconfigs(evidence))


def joined(*lists: list[Input]) -> list[Input]:
    """A file or folder that one part of the run used is not listed as unused by another."""
    inputs = list(dict.fromkeys(each for inputs in lists for each in inputs))
    read = [each for each in inputs if not each.unused]
    used = {(each.file, each.host) for each in read} | {(each.file.rpartition("/")[0], each.host) for each in read}
    return [each for each in inputs if not (each.unused and (each.file, each.host) in used)]


def _why_unread(evidence: Evidence) -> str:
    return "the run was offline" if evidence.offline else "its host was not reached"


def _unread_kubeconfigs(evidence: Evidence) -> list[Input]:
    if not isinstance(evidence, PostflightEvidence) or evidence.postflight.snapshot:
        return []
    paths = filter(None, evidence.postflight.kubeconfig.split(":"))
    return [Input(path, evidence.postflight.vantage or CONTROLLER, unused=_why_unread(evidence)) for path in paths]


def _unread_files(evidence: Evidence) -> list[Input]:
    if not (section := evidence.openshift4) or section.files:
        return []
    options = section.options
    files = (*options.lb_config, *options.dns_files, *options.boot_files, *options.mirror_files)
    paths = filter(None, [options.install_dir, *files])
    return [Input(path, options.vantage or CONTROLLER, unused=_why_unread(evidence)) for path in paths]


def _input_notes(evidence: Evidence) -> Iterator[str]:
    if (play := evidence.run_options.remote_play) and any(each.host == CONTROLLER for each in _site_files(evidence)):
        yield (
            f"The files and the network were checked from the controller, though the play runs on {some(play, 3)}. "
            f"To check them there, set shiftready_vantage={play[0]}."
        )
    by_reason = grouped((reason.rstrip("."), name) for name, reason in evidence.run_options.unused.items())
    for reason, names in by_reason.items():
        yield f"Not used: {some(names, _MOST_FILES)} ({reason})."


def _site_files(evidence: Evidence) -> list[Input]:
    return evidence.openshift4.files.inputs if evidence.openshift4 and evidence.openshift4.files else []


def input_summary(inputs: list[Input]) -> Iterator[str]:
    """A sentence for each host, and one for each reason to leave files unused."""
    groups = grouped(((each.unused, each.host, each.found and not each.unused), each.file) for each in inputs)
    for (reason, host, is_found), files in sorted(groups.items(), key=lambda group: bool(group[0][0])):
        where, names = "the controller" if host == CONTROLLER else host, some(list(dict.fromkeys(files)), _MOST_FILES)
        verb = "Found" if is_found else "Read"
        yield f"Not used, on {where}: {names} ({reason})" if reason else f"{verb} on {where}: {names}"
