"""Inputs rewritten from public bug reports and public sites' files, with model-labelled answers."""

import json
import shutil

import pytest
import yaml

from tests.support.ansible_run import ROOT, check_report, names
from tests.support.command import call_command, flags, run_command

CASES = sorted(
    path.parent for kind in ("preflight-*", "real-sites") for path in ROOT.glob(f"tests/cases/{kind}/*/case.yml")
)


def listed(value):
    return value if isinstance(value, list) else [value]


@pytest.mark.parametrize("folder", CASES, ids=lambda folder: f"{folder.parent.name}/{folder.name}")
def test_case(folder, offline, execute, tmp_path):
    case = yaml.safe_load((folder / "case.yml").read_text())
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    variables = {name.removeprefix("shiftready_"): value for name, value in case.get("vars", {}).items()}
    arguments = ["preflight", "--offline", *flags(variables)]
    if "inventory" in case:  # then the command runs the playbook, and its findings are the playbook's
        run = run_command(execute, tmp_path, *arguments, "-i", case["inventory"])
        check_report(tmp_path / "shiftready-report/report.json")
    else:
        run, local = offline(**variables), call_command(tmp_path, *arguments)
        assert (local.findings, bool(local.status)) == (run.findings, bool(run.status))
    assert (run.status != 0) == bool(run.ids("fail"))
    assert not (case.get("healthy") and run.ids("fail")), run.output
    for unwanted in case.get("absent", []):
        assert unwanted["id"] not in run.ids(unwanted["status"]), run.output
    if folder.name.startswith("healthy-documented"):
        assert len(run.with_status("warn")) <= 1, run.output
    for expected in case.get("expect", []):
        assert any(
            finding["id"].partition(".")[0] in listed(expected["topic"])
            and names(finding, *expected.get("mentions", []))
            for finding in run.with_status(*listed(expected["status"]))
        ), (expected, run.output)


def test_command_and_role_diagnose_alike(offline, tmp_path):
    """One playbook run has all cases. tests/unit/checks/diagnosis compares them with their answers."""
    logs = {
        path.parent.name: [
            str(path.parent / name) for name in yaml.safe_load(path.read_text())["vars"]["shiftready_logs"]
        ]
        for path in sorted(ROOT.glob("tests/cases/diagnose*/*/case.yml"))
    }
    task = {
        "include_role": {"name": "shiftready.openshift.diagnose"},
        "loop": list(logs),
        "vars": {"shiftready_logs": "{{ logs[item] }}", "shiftready_report_dir": "{{ item }}"},
    }
    play = [{"hosts": "localhost", "gather_facts": False, "vars": {"logs": logs}, "tasks": [task]}]
    assert offline(files={"play.yml": yaml.safe_dump(play)}, playbook="play.yml").status == 0
    for name, paths in logs.items():
        of_role = json.loads((tmp_path / name / "report.json").read_text())["findings"]
        assert call_command(tmp_path, "diagnose", "--offline", *paths).findings == of_role, name
