"""A job gives the same result without Ansible as in its playbook. tests/lab has postflight against a real API."""

import json
import re

import pytest

from tests.support.ansible_run import ROOT, run_playbook
from tests.support.site4 import FILES, Plan, edit, planned
from tests.support.without_ansible import run_without_ansible

LOGS = ROOT / "examples/failed-install"
SITE = {"install_dir": "install", "lb_config": ["haproxy.cfg"], "dns_files": ["forward.zone"], "offline": True}
FAILS = ["sh", "-c", f"cat {LOGS}/master0-console.txt; exit 3"]


def comparable(run):
    """Without the report folder, the run's random test name and the installer's duration."""
    return re.sub(r"local/|shiftready-(?:report/|[0-9a-f]{8})|after \d+ \w+", "", json.dumps(run.findings))


@pytest.mark.parametrize(
    ("job", "options", "fault", "status"),
    [
        ("preflight", {**SITE, "lb_config": ["broken.cfg"]}, "lb.listener", 2),
        ("diagnose", {"logs": [str(LOGS)]}, "dns.missing_record", 0),
        ("postflight", {"kubeconfig": ["haproxy.cfg"]}, "cluster.kubeconfig", 2),
        ("install", {**SITE, "installer_command": FAILS}, "dns.missing_record", 2),
        ("preflight", {"evidence": str(ROOT / "tests/fixtures/schema-1/diagnosis/evidence.json")}, None, 0),
    ],
    ids=["preflight", "diagnose", "postflight", "install", "replay"],
)
def test_same_findings_and_files(execute, tmp_path, job, options, fault, status):
    Plan({**FILES, "broken.cfg": planned(edit("haproxy.cfg", "*:443", "*:4")).files["haproxy.cfg"]}).write(tmp_path)
    local = run_without_ansible(execute, tmp_path, job, **options)
    playbook = run_playbook(execute, tmp_path, playbook=f"shiftready.openshift.{job}", **options)
    assert (local.status, playbook.status) == (status, status), local.output
    assert comparable(local) == comparable(playbook)
    assert fault in local.ids("fail") if fault else local.ids("fail")
    assert "Report: local/report.json" in local.output
    written = ({path.name for path in (tmp_path / name).rglob("*")} for name in ("local", "shiftready-report"))
    assert next(written) == next(written)


def test_secrets_of_the_install_directory_are_hidden(execute, tmp_path):
    Plan({**FILES, "install/auth/kubeadmin-password": "Quite4Plain"}).write(tmp_path)
    run = run_without_ansible(execute, tmp_path, "diagnose", **SITE, output='level=fatal msg="got Quite4Plain today"')
    saved = (tmp_path / "local/evidence.json").read_text()
    assert ("Quite4Plain" in run.output + saved, "got [hidden] today" in saved) == (False, True)


@pytest.mark.parametrize("options", [{"vantage": "helper", "install_dir": "/srv"}, {"inventory": "hosts"}], ids=str)
def test_what_needs_ansible_is_refused(execute, tmp_path, options):
    run = run_without_ansible(execute, tmp_path, "preflight", **options)
    assert ("InputError: only Ansible can" in run.output, run.report) == (True, {})
