"""Judging evidence without Ansible's playbook machinery."""

from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.runner import CRASHED, judge
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.sites import site_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.document import build_report

from tests.support.ansible_run import Run, names
from tests.support.saved import opened


def judged(evidence, wanted=None):
    site = site_of(opened(evidence), wanted)
    report = build_report(site, judge(site)).as_data()
    text = "\n".join(str(finding) for finding in report["findings"] if finding["status"] not in ("pass", "skipped"))
    assert CRASHED not in text
    return Run(0, text, report)


def assert_fires(run, check_id, status, word):
    found = [finding for finding in run.with_status(status) if finding["id"] == check_id]
    assert any(names(finding, word) and (finding["fix"] or status == "unknown") for finding in found), run.output


def assert_quiet(run, check_id, *, left_out=False):
    statuses = {finding["status"] for finding in run.findings if finding["id"] == check_id}
    assert statuses == (set() if left_out else {"pass"}), run.output


def assert_connects_cleanly(run):
    assert run.ids("fail", "warn") == set(), run.output
    assert "firewall.blocked" in run.ids("pass") - run.ids("unknown"), run.output
