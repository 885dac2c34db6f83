"""The playbooks in the READMEs and the one for module_defaults run as printed, on the example site."""

import os
import re
import shutil

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.options import JOBS

from tests.support.ansible_run import ROOT
from tests.support.site4 import generated, planned

FAILURE = "dial tcp: lookup api.ocp.example.test on 192.0.2.5:53: no such host"


def playbooks(page):
    return re.findall(r"(?ms)^```yaml\n(- name: [^\n]*\n  hosts: .*?)^```", (ROOT / page).read_text())


@pytest.fixture
def run_example(offline, tmp_path, monkeypatch):
    """Offline, postflight has nothing to pass, so only the installer may stop a run."""
    shutil.copytree(ROOT / "examples/failed-install", tmp_path / "failed-install")
    installer = tmp_path / "bin/openshift-install"
    installer.parent.mkdir()
    monkeypatch.setenv("PATH", f"{installer.parent}:{os.environ['PATH']}")

    def run(playbook, script="echo THE INSTALLER RAN"):
        installer.write_text(f'#!/bin/sh\n[ "$1" = version ] && exit 1\n{script}\n')  # preflight asks for it
        installer.chmod(0o755)
        return offline(files={"play.yml": playbook, **planned(generated()).files}, playbook="play.yml", fail_on="never")

    return run


def test_readme_wraps_an_installer(run_example):
    wrapped, _ = playbooks("README.md")
    run = run_example(wrapped, f"echo '{FAILURE}' | tee install/.openshift_install.log >&2; exit 1")
    assert (run.status, run.findings[0]["id"]) == (2, "dns.missing_record"), run.output
    assert run.findings[0]["message"] in run.output.partition("TASK [Stop]")[2]


def test_readme_runs_the_install_role(run_example):
    run = run_example(playbooks("README.md")[1])
    assert (run.status, "THE INSTALLER RAN" in run.output) == (0, True), run.output


@pytest.mark.parametrize("role", JOBS)
def test_readme_of_a_role(run_example, role):
    (playbook,) = playbooks(f"roles/{role}/README.md")
    assert f"role: shiftready.openshift.{role}\n" in playbook
    run = run_example(playbook)
    assert run.status == 0, run.output
    assert run.ids("fail") == ({"dns.missing_record"} if role == "diagnose" else set())
    assert ("THE INSTALLER RAN" in run.output) == (role == "install")


def test_module_defaults(run_example):
    (playbook,) = (each for each in playbooks("docs/playbooks.md") if "module_defaults" in each)
    run = run_example(playbook)
    assert (run.status, run.output.count("ok: [localhost]")) == (0, 3), run.output
