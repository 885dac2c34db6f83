"""Findings of equal rank keep one order."""

import subprocess
import sys

from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.runner import all_checks, judge
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.sites import site_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.report.document import build_report

from tests.rules.sites import of_hosts
from tests.support.saved import opened

CHECKS = "ansible_collections.shiftready.openshift.plugins.plugin_utils.checks"


def test_whatever_was_imported_first():
    late_ones = ", ".join(
        f"{CHECKS}.{name}" for name in ("openshift4.sizes", "openshift3.system", "diagnosis.wildcards")
    )
    program = f"import {late_ones}; from {CHECKS}.runner import all_checks; print(*(each.id for each in all_checks()))"
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.split() == [check.id for check in all_checks()]


def test_whichever_check_was_judged_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    site = site_of(opened(of_hosts()))
    findings = judge(site)
    assert build_report(site, findings[::-1]).findings == build_report(site, findings).findings
