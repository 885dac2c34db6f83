"""shiftready_evidence. That every run's evidence gives its findings again is asserted by run_playbook."""

import json

import pytest

from tests.support.ansible_run import ROOT
from tests.support.site4 import CONFIG, FILES, NODES

FIXTURES = ROOT / "tests/fixtures/schema-1"


def faults(findings):
    return {(each["id"], each["status"]) for each in findings if each["status"] in ("fail", "warn")}


@pytest.mark.parametrize(
    ("playbook", "fixture", "stops"),
    [
        ("preflight", "preflight-3", True),
        ("diagnose", "diagnosis", False),
        ("postflight", "diagnosis", False),
        ("install", "preflight-4", True),
    ],
)
def test_any_playbook_replays_and_starts_nothing(offline, tmp_path, playbook, fixture, stops):
    run = offline(
        playbook=f"shiftready.openshift.{playbook}",
        evidence=str(FIXTURES / fixture / "evidence.json"),
        installer_command=["touch", "started"],
    )
    saved = json.loads((FIXTURES / fixture / "report.json").read_text())
    assert faults(run.findings) == faults(saved["findings"])
    assert run.report["collected_at"] == saved["collected_at"]
    assert (bool(run.status), (tmp_path / "started").exists()) == (stops, False), run.output


def test_variable_of_the_first_master_keeps_every_host_from_being_called(offline):
    evidence = FIXTURES / "diagnosis/evidence.json"
    inventory = f"[masters]\nm1 shiftready_evidence={evidence}\n[nodes]\nm1\nn1\n"
    run = offline("-i", "hosts", files={"hosts": inventory}, offline=False)
    assert (run.status, run.report["title"]) == (0, "Diagnosis"), run.output
    assert "included:" not in run.output.partition("Report:")[2]


def test_anonymous_evidence_replays_to_the_same_checks(offline, tmp_path):
    first = offline(evidence=str(FIXTURES / "preflight-3/evidence.json"), anonymize=True)
    second = offline(evidence="shiftready-report/evidence-anonymous.json")
    assert faults(second.findings) == faults(first.findings)
    assert "example" in json.dumps(first.findings)
    assert "example" not in json.dumps(second.with_status("fail", "warn"))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda text: text[:500], "is not JSON"),
        (lambda text: text.replace('"schema": 1', '"schema": 99', 1), "schema 99"),
        (lambda text: text.replace('"settings"', '"lost"'), "is damaged"),
        (lambda _: (FIXTURES / "preflight-3/report.json").read_text(), "is not evidence"),
    ],
)
def test_unusable_evidence_is_a_clear_error(offline, change, words):
    text = change((FIXTURES / "preflight-3/evidence.json").read_text())
    run = offline(files={"saved.json": text}, evidence="saved.json")
    assert (bool(run.status), words in run.output, run.report) == (True, True, {}), run.output


def test_balancer_address_completes_the_records_of_a_new_site(offline, tmp_path):
    offline(files={CONFIG: FILES[CONFIG]}, install_dir="install", nodes=NODES, lb_address="192.0.2.5")
    records = (tmp_path / "shiftready-report/fixes/dns/forward.records").read_text()
    assert "\napi-int.ocp.example.test. IN A 192.0.2.5" in records
    assert "ADDRESS" not in records
