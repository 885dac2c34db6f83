"""Diagnosing without Ansible's playbook machinery."""

import json

from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.diagnosis.conclusion import diagnose
from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.runner import CRASHED
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.diagnosis.reading import LogReader
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.diagnose import logs_evidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.diagnosis import Case
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.diagnosis import build_diagnosis

from tests.support.ansible_run import Run
from tests.support.saved import as_saved, opened


def diagnosed(*paths, text=None, paths_seen=None):
    """The run's output is the saved evidence followed by the findings."""
    reader = LogReader()
    for path in paths:
        reader.read_path(str(path))
    if text is not None:
        reader.read_text("paste", text)
    evidence = as_saved(logs_evidence(reader))
    evidence["diagnosis"]["paths"] |= paths_seen or {}
    saved = json.dumps(evidence)
    case = Case(opened(evidence))
    report = build_diagnosis(case, diagnose(case)).as_data()
    shown = "\n".join(map(str, report["findings"]))
    assert CRASHED not in shown
    return Run(0, shown, report), saved
