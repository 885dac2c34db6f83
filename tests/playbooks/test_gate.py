"""What stops later plays, and what a user's own play may look like."""

import pytest

from tests.support.ansible_run import ROOT
from tests.support.inventories import BROKEN, HEALTHY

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
    report = run.output[run.output.index("Preflight for") : run.output.index("Report: ")]
    assert max(map(len, report.splitlines())) <= 80
