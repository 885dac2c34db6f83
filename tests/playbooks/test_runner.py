"""Preflight as AWX runs it: under ansible-runner, with what ansible-builder would install."""

import json
import shutil

import yaml

from tests.support.ansible_run import BIN, ROOT


def test_preflight_under_ansible_runner(execute, tmp_path):
    for name in ("project", "env", "inventory"):
        (tmp_path / name).mkdir()
    shutil.copy(ROOT / "examples/openshift-3/hosts", tmp_path / "inventory/hosts")
    (tmp_path / "project/site.yml").write_text("- ansible.builtin.import_playbook: shiftready.openshift.preflight\n")
    (tmp_path / "env/extravars").write_text("shiftready_offline: true\n")
    command = [BIN / "ansible-runner", "run", tmp_path, "--playbook", "site.yml", "--ident", "job"]
    done = execute(["env", f"PATH={BIN}:/usr/bin:/bin", *command])
    artifacts, report = tmp_path / "artifacts/job", tmp_path / "project/shiftready-report"
    assert (done.returncode, (artifacts / "status").read_text()) == (2, "failed"), done.stdout
    assert "FAIL inventory.no_infra_node" in (artifacts / "stdout").read_text()
    assert {"report.json", "report.html", "junit.xml"} <= {path.name for path in report.iterdir()}
    events = [json.loads(path.read_text()) for path in (artifacts / "job_events").iterdir()]
    (recap,) = [event["event_data"] for event in events if event["event"] == "playbook_on_stats"]
    assert recap["failures"]
    result = recap["artifact_data"]["shiftready_result"]
    assert (result["verdict"], "inventory.no_infra_node" in result["failed"]) == ("fail", True)


def test_ansible_builder_finds_the_requirements(execute, tmp_path):
    collection = tmp_path / "ansible_collections/shiftready/openshift"
    shutil.copytree(ROOT / "meta", collection / "meta")
    for name in ("galaxy.yml", "requirements.txt"):
        shutil.copy(ROOT / name, collection)
    assert yaml.safe_load((ROOT / "meta/execution-environment.yml").read_text())["dependencies"]["python"]
    done = execute([BIN / "ansible-builder", "introspect", tmp_path, "--write-pip", "pip.txt"])
    assert done.returncode == 0, done.stderr
    assert set((ROOT / "requirements.txt").read_text().split()) <= set((tmp_path / "pip.txt").read_text().split())
