"""The playbook and the modules for OpenShift 4, offline."""

import json

import pytest
import yaml

from tests.support import agent_example
from tests.support.installer_output import DOMAIN, SECRETS
from tests.support.site4 import CONFIG, FILES, NODES, edit, generated, planned, put


@pytest.mark.parametrize("files", [FILES, agent_example.FILES], ids=["user-provisioned", "agent-based"])
def test_example_has_nothing_to_mend(offline, files):
    run = offline("-e", "@site.yml", files=files)
    assert (run.status, run.ids("fail", "warn", "unknown")) == (0, set()), run.output
    assert "duplicate" not in run.output


def test_no_secret_is_printed_or_saved(offline):
    run = offline("-e", "@site.yml", "-vvv", files=planned(generated(hours_old=30)).files)
    assert run.ids("fail") == {"certs.expired"}
    assert not [secret for secret in SECRETS if secret in run.output + json.dumps(run.report)]


def test_text_from_files_is_not_a_template(offline):
    files = planned(edit(CONFIG, "name: ocp", "name: '{{ 6 * 7 }}'")).files
    assert (
        "{{ 6 * 7 }}" in offline(files=files, install_dir="install").only("install_config.identity", "fail")["message"]
    )


def test_inventory_of_nodes_selects_the_checks(offline):
    groups = "".join(
        f"[{n['role']}{'s' * (n['role'] != 'bootstrap')}]\n{n['name']} ansible_host={n['address']}\n" for n in NODES
    )
    run = offline("-i", "hosts", files={"hosts": groups.replace(".23", ".22")})
    assert "master2" in run.only("address.duplicate", "fail")["hosts"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"cluster_domain": "ocp"}, "NAME.BASEDOMAIN"),
        ({"nodes": ["master0"]}, "mapping"),
        ({"cluster_domain": DOMAIN, "nameservers": "dns.example.test"}, "not an IP address"),
        ({"cluster_domain": DOMAIN, "version": "3.11"}, "not a version of OpenShift 4"),
        ({"install_dir": "install", "vantage": "bastion"}, "absolute path"),
    ],
)
def test_bad_option_is_named(offline, options, cause):
    run = offline(**options)
    assert run.status != 0
    assert cause in run.output


def test_modules_alone(offline, tmp_path):
    calls = {
        "check_install_config": ({"path": CONFIG, "version": "4.16"}, "install_config.network_type"),
        "check_agent_config": ({"path": "agent-config.yaml"}, "agent.file"),
        "check_ignition": ({"path": "install/bootstrap.ign"}, "certs.expired"),
        "check_load_balancer": ({"lb_config": "haproxy.cfg"}, "lb.listener"),
        "check_dns": ({"dns_files": "forward.zone", "cluster_domain": "a.example.test"}, "dns.entrance"),
    }
    tasks = [
        {f"shiftready.openshift.{name}": {**options, "offline": True}, "register": name, "ignore_errors": True}
        for name, (options, _) in calls.items()
    ]
    tasks += [
        {"shiftready.openshift.check_agent_config": {"path": "typo"}, "register": "typo", "ignore_errors": True},
        {"assert": {"that": "'has no agent-config.yaml' in typo.msg"}},
    ]
    tasks.append({"copy": {"content": "{{ [" + ", ".join(calls) + "] | to_json }}", "dest": str(tmp_path / "results")}})
    faults = (
        generated(hours_old=30),
        edit(CONFIG, "OVNKubernetes", "OpenShiftSDN"),
        edit("haproxy.cfg", "*:443", "*:4"),
        put("agent-config.yaml", "apiVersion: v1\n"),
    )
    play = yaml.safe_dump([{"hosts": "localhost", "gather_facts": False, "tasks": tasks}])
    run = offline(files={"play.yml": play, **planned(*faults).files}, playbook="play.yml")
    assert run.status == 0, run.output
    results = json.loads((tmp_path / "results").read_text())
    assert [(r["failed"], r["changed"], r["findings"][0]["id"]) for r in results] == [
        (True, False, check_id) for _, check_id in calls.values()
    ]
