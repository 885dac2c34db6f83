"""What stops later plays, and what a user's own play may look like."""

import json
import re

import pytest
import yaml

from tests.support.ansible_run import ROOT
from tests.support.inventories import BROKEN, HEALTHY
from tests.support.site4 import FILES, OPTIONS

GATED = """
- import_playbook: shiftready.openshift.preflight
- hosts: "localhost:*"
  gather_facts: false
  tasks:
    - {debug: {msg: installer started}, tags: install}
"""
OWN_PLAY = """
- hosts: nodes
  gather_facts: false
  {keyword}
  pre_tasks:
    - import_role: {{name: shiftready.openshift.preflight}}
  tasks:
    - {{debug: {{msg: installer started}}, tags: install}}
"""
NARROWINGS = [[], ["--limit", "n1.example.com"], ["--tags", "install"], ["--check"]]


@pytest.mark.parametrize("arguments", NARROWINGS, ids=" ".join)
@pytest.mark.parametrize("healthy", [True, False], ids=["healthy", "broken"])
def test_gate(offline, healthy, arguments):
    files = {"hosts": HEALTHY if healthy else BROKEN, "site.yml": GATED}
    run = offline("-i", "hosts", *arguments, files=files, playbook="site.yml")
    assert ("installer started" in run.output, run.status == 0) == (healthy, healthy), run.output
    assert run.output.count("Preflight for OpenShift") == 1
    assert ("Not ready to install. To fix: inventory.deployment_type." in run.output) == (not healthy)
    assert "Origin:" not in run.output


@pytest.mark.parametrize("arguments", [[], ["-i", "hosts"], ["-i", "nowhere"], ["-i", "hosts", "-l", "m1.example.com"]])
def test_gate_closes_without_a_readable_inventory(offline, arguments):
    run = offline(*arguments, files={"hosts": f"{HEALTHY}stray\n", "site.yml": GATED}, playbook="site.yml")
    assert run.status != 0
    assert "installer started" not in run.output


@pytest.mark.parametrize("keyword", ["", "ignore_errors: true", "max_fail_percentage: 99", "become: true"])
def test_role_stops_every_host_of_its_play(offline, keyword):
    files = {"hosts": BROKEN, "site.yml": OWN_PLAY.format(keyword=keyword)}
    run = offline("-i", "hosts", "--tags", "install", files=files, playbook="site.yml")
    assert run.ids("fail") == {"inventory.deployment_type"}
    assert run.status != 0
    assert "installer started" not in run.output


@pytest.mark.parametrize(("keyword", "named"), [("strategy: free", "strategy: free"), ("serial: 2", "serial batches")])
def test_role_refuses_a_play_whose_hosts_do_not_act_together(offline, keyword, named):
    files = {"hosts": HEALTHY, "site.yml": OWN_PLAY.format(keyword=keyword)}
    run = offline("-i", "hosts", files=files, playbook="site.yml")
    assert named in run.output
    assert run.status != 0
    assert "installer started" not in run.output


@pytest.mark.parametrize(("condition", "is_refused"), [("\"'masters' not in group_names\"", True), ("false", False)])
def test_condition_on_the_role_must_not_leave_out_only_the_first_host(offline, condition, is_refused):
    play = OWN_PLAY.format(keyword="").replace("  tasks:", f"      when: {condition}\n  tasks:")
    run = offline("-i", "hosts", files={"hosts": BROKEN, "site.yml": play}, playbook="site.yml")
    assert ("is false for the first host" in run.output, "installer started" not in run.output) == (is_refused,) * 2


@pytest.mark.parametrize(("fail_on", "status"), [("fail", 0), ("warn", 2)])
def test_fail_on_warn(offline, fail_on, status):
    run = offline("-i", "hosts", files={"hosts": HEALTHY.replace("OSEv3", "OSOv3")}, fail_on=fail_on)
    assert (run.report["verdict"], run.status) == ("warn", status)


def test_skip_is_reported(offline):
    run = offline("-i", "hosts", files={"hosts": BROKEN}, skip=["inventory.deploy*", "dsn"])
    assert (run.status, run.report["verdict"]) == (0, "incomplete")
    assert "inventory.deployment_type" in run.ids("skipped")
    assert "no check matches 'dsn'" in run.output


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"version": 3.1}, "put it in quotes"),
        ({"version": "latest"}, "is not a version"),
        ({"fail_on": "sometimes"}, "fail, warn, unknown, never"),
        ({"report_dir": "hosts/report"}, "cannot write"),
    ],
)
def test_bad_option_is_named(offline, variables, message):
    run = offline("-i", "hosts", files={"hosts": HEALTHY}, **variables)
    assert run.status != 0
    assert message in run.output
    assert "Origin:" not in run.output


def test_shipped_example(offline):
    folder = ROOT / "examples/openshift-3"
    run = offline("-i", str(folder / "hosts"), playbook=folder / "gate.yml", fail_on="never")
    assert run.ids("fail", "warn") == {
        "address.cluster_networks",
        "inventory.balancer_bypassed",
        "inventory.etcd_count",
        "inventory.misspelt_variable",
        "inventory.no_infra_node",
    }
    assert "The gate was open." in run.output
    report = run.output[run.output.rindex("\n", 0, run.output.index("Preflight for")) : run.output.index("Report: ")]
    assert max(map(len, report.splitlines())) <= 80


def in_play(*tasks):
    steps = [*tasks, {"debug": {"msg": "next task ran"}}]
    return {"play.yml": yaml.safe_dump([{"hosts": "localhost", "gather_facts": False, "tasks": steps}])}


def role(name):
    return {"import_role": {"name": f"shiftready.openshift.{name}"}}


@pytest.mark.parametrize(
    ("name", "variables", "reason"),
    [
        ("preflight", {"skip": "*"}, "Skipped on request"),
        ("postflight", {}, "offline"),
        ("install", {"skip": "*", "installer_command": "touch started"}, "Skipped on request"),
    ],
)
def test_run_without_a_pass_stops(offline, tmp_path, name, variables, reason):
    run = offline(files={**FILES, **in_play(role(name))}, playbook="play.yml", **OPTIONS, **variables)
    assert (run.status, run.ids("pass", "fail"), "next task ran" in run.output) == (2, set(), False), run.output
    assert re.search(f"No check passed.*{reason}", run.output), run.output
    assert not (tmp_path / "started").exists()


def test_run_without_a_pass_goes_on_if_told_to(offline):
    run = offline("-i", "hosts", files={"hosts": HEALTHY}, skip="*", fail_on="never")
    assert (run.status, run.ids("pass")) == (0, set())


def test_fail_on_unknown(offline):
    files = {"hosts": HEALTHY, "site.yml": GATED}
    run = offline("-i", "hosts", files=files, playbook="site.yml", fail_on="unknown")
    assert (run.status, run.ids("fail", "warn"), "installer started" in run.output) == (2, set(), False)
    assert "shiftready_fail_on is unknown" in run.output
    known = offline("-i", "hosts", playbook="site.yml", fail_on="unknown", skip=sorted(run.ids("unknown")))
    assert (known.status, "installer started" in known.output) == (0, True)


def test_modules_stop_where_they_judged_nothing(offline):
    def task(name, **options):
        return {f"shiftready.openshift.{name}": options, "ignore_errors": True, "register": "result"}

    cases = [
        (task("check_load_balancer", cluster_domain="ocp.example.com", offline=True), True),
        (task("check_load_balancer", cluster_domain="ocp.example.com", offline=True, fail_on="never"), False),
        (task("check_cluster", install_dir="install", offline=True), True),
        (task("check_inventory", inventory="hosts"), False),
        (task("check_inventory", inventory="hosts", fail_on="unknown"), True),
        (task("diagnose", output="FAILED! something", fail_on="fail"), False),
    ]
    steps = [step for each, fails in cases for step in (each, {"assert": {"that": f"result.failed == {fails}"}})]
    run = offline(files={**FILES, "hosts": HEALTHY, **in_play(*steps)}, playbook="play.yml")
    assert (run.status, "No check passed" in run.output) == (0, True), run.output


def test_postflight_leaves_the_diagnosis_of_its_play(offline, tmp_path):
    files = {**FILES, **in_play(role("diagnose"), role("postflight"))}
    logs = ",".join(map(str, sorted((ROOT / "examples/failed-install").iterdir())))
    run = offline(files=files, playbook="play.yml", **OPTIONS, logs=logs, fail_on="never")
    assert (run.status, run.report["title"], run.findings[0]["id"]) == (0, "Diagnosis", "dns.missing_record")
    assert json.loads((tmp_path / "shiftready-report/postflight/report.json").read_text())["title"] == "Postflight"


LOSING = "- {hosts: all, gather_facts: false, tasks: [{fail: {}, when: inventory_hostname == 'spare'}]}\n"
ON_LOCALHOST = "- {hosts: localhost, gather_facts: false, tasks: [debug: {msg: installer started}]}\n"


@pytest.mark.parametrize(
    "gate", [OWN_PLAY.format(keyword=""), "- import_playbook: shiftready.openshift.preflight\n"], ids=["role", "import"]
)
@pytest.mark.parametrize("healthy", [True, False], ids=["healthy", "broken"])
def test_gate_after_a_play_that_lost_a_host(offline, healthy, gate):
    files = {"hosts": "spare\n" + (HEALTHY if healthy else BROKEN), "site.yml": LOSING + gate + ON_LOCALHOST}
    run = offline("-i", "hosts", files=files, playbook="site.yml")
    assert ("installer started" in run.output, "Not ready to install" in run.output) == (healthy, not healthy), (
        run.output
    )
    assert run.status == 2
    assert "tasks/report.yml" not in run.output
