"""The report of saved evidence, without Ansible's playbook machinery."""

import json

from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.runner import CRASHED
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.terminal import render

from tests.support.ansible_run import REPORT_SCHEMA, Run
from tests.support.reporting import assert_fit_to_hand_over
from tests.support.saved import replayed


def reported(evidence, *, hands_over=False):
    report = replayed(evidence)
    if hands_over:
        assert_fit_to_hand_over(evidence, report)
    text = "\n".join(text for _, text in render(report, "report.json"))
    REPORT_SCHEMA.validate(report.as_data())
    assert CRASHED not in json.dumps(report.as_data()), text
    return Run(0, text, report.as_data())


def saved(folder):
    """All that a run left in its report directory."""
    return "".join(path.read_text() for path in (folder / "shiftready-report").rglob("*") if path.is_file())


def assert_replays(folder, run):
    """The saved evidence gives the run's report, and every file beside it could be worked out."""
    again = reported(json.loads((folder / "shiftready-report/evidence.json").read_text())).report
    assert again == {key: run.report[key] for key in again}
    assert "Could not generate" not in run.output, run.output
