"""Inputs rewritten from public bug reports and public sites' files, with model-labelled answers."""

import json
import shutil

import pytest
import yaml

from tests.support.ansible_run import ROOT, check_report, names
from tests.support.command import call_command, comparable, flags, run_command

CASES = sorted(
    path.parent for kind in ("preflight-*", "real-sites") for path in ROOT.glob(f"tests/cases/{kind}/*/case.yml")
)
THROUGH_THE_PLAYBOOK = CASES[::4]  # it runs the same checks as the command, and takes ten times as long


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
    else:
        run = call_command(tmp_path, *arguments)
    check_report(tmp_path / "shiftready-report/report.json")
    if "inventory" not in case and folder in THROUGH_THE_PLAYBOOK:
        shutil.rmtree(tmp_path / "shiftready-report")
        played = offline(**variables)
        assert (comparable(played), bool(played.status)) == (comparable(run), bool(run.status))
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


def test_command_and_playbook_diagnose_alike(offline, tmp_path):
    """The module runs all cases in one task. tests/unit/checks/diagnosis compares them with their answers."""
    logs = {
        path.parent.name: [
            str(path.parent / name) for name in yaml.safe_load(path.read_text())["vars"]["shiftready_logs"]
        ]
        for path in sorted(ROOT.glob("tests/cases/diagnose*/*/case.yml"))
    }
    tasks = [
        {"shiftready.openshift.diagnose": {"logs": "{{ item }}"}, "loop": list(logs.values()), "register": "found"},
        {"copy": {"content": "{{ found.results | map(attribute='findings') | list | to_json }}", "dest": "found.json"}},
    ]
    tasks[0]["ignore_errors"] = True  # the module fails when it finds a cause
    play = yaml.safe_dump([{"hosts": "localhost", "gather_facts": False, "tasks": tasks}])
    assert offline(files={"play.yml": play}, playbook="play.yml").status == 0
    found = dict(zip(logs, json.loads((tmp_path / "found.json").read_text())))
    assert {name: call_command(tmp_path, "diagnose", *paths).findings for name, paths in logs.items()} == found
