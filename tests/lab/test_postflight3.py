"""Postflight and install for OpenShift 3, against a real API server and etcd, with a real Ansible 2.9."""

import copy
import shutil
from pathlib import Path

import pytest

from tests.lab.cluster import full
from tests.lab.installed3 import SERVER, Installed3
from tests.lab.kubernetes import READER_TOKEN, program
from tests.lab.postflight_rules import FAULTS_3, LOOK_ALIKES_3, inventory, on
from tests.support import objects as o
from tests.support.ansible_run import ROOT, run_playbook
from tests.support.installer_output import encoded
from tests.support.judging import assert_fires, assert_quiet
from tests.support.judging_runs import assert_replays, reported, saved
from tests.support.kubeconfigs import kubeconfig

POSTFLIGHT = "shiftready.openshift.postflight"


@pytest.fixture(scope="module")
def site(shared_lab, old_pythons):
    return Installed3(shared_lab, master1={"python": "2.7"})


@pytest.fixture
def installer(site):
    installer = program("ansible-playbook")
    shutil.copy(Path(__file__).with_name("deploy_cluster.yml"), site.lab.dir)
    site.prepare(installed=False)
    return [str(installer), "-i", "hosts", "deploy_cluster.yml"]


@pytest.mark.parametrize("fault", FAULTS_3, ids=lambda fault: f"{fault.id}: {fault.word}")
def test_fault(site, fault):
    run = site.prepare(fault.step).judged()
    assert_fires(run, fault.id, fault.status, fault.word)
    assert fault.id not in run.ids("pass")


@pytest.mark.parametrize("case", LOOK_ALIKES_3, ids=lambda case: case.name)
def test_look_alike(site, case):
    run = site.prepare(case.step).judged()
    for check_id in case.ids.split():
        assert_quiet(run, check_id)
    assert run.report["verdict"] == "pass", run.output


def test_dead_balancer_hides_nothing_else(site):
    run = site.prepare(on("refuse", "lb", "tcp dport 8443"), o.drop(f"{o.HOSTED}/docker-registry")).judged()
    assert run.ids("fail", "warn", "unknown") == {"lb.api", "registry.running"}


def test_faults_that_the_labs_etcd_and_balancer_cannot_have(site):
    healthy, master2 = site.prepare().evidence(), full("master2")

    def changed():
        evidence = copy.deepcopy(healthy)
        snapshot = evidence["postflight"]["seen"]
        return evidence, snapshot, next(each for each in snapshot["etcd_members"] if each["name"] == master2)

    evidence, _, member = changed()
    member["peer_urls"] = ["https://10.0.2.15:2380"]
    evidence["hosts"][master2]["survey"]["ip addr"]["text"] += "9: nat0    inet 10.0.2.15/24 scope global\n"
    assert_quiet(reported(evidence), "etcd.listen_address")
    evidence["hosts"][full("master3")]["survey"]["ip addr"]["text"] += "9: nat0    inet 10.0.2.15/24 scope global\n"
    assert_fires(reported(evidence), "etcd.listen_address", "fail", "connects to itself")

    evidence, snapshot, member = changed()
    member.update(name="", client_urls=[])
    snapshot["etcd_members"].append({"name": "old", "client_urls": [], "peer_urls": ["https://192.0.2.99:2380"]})
    snapshot["calls"][f"members {master2}"]["digest"] = "another list"
    snapshot["calls"][f"balancer {full('lb')}"].update(outcome="refused", status=0, is_healthy=False)
    run = reported(evidence)
    assert_fires(run, "etcd.members", "fail", "has never started")
    assert_fires(run, "etcd.members", "fail", "not one cluster")
    assert_fires(run, "etcd.members", "warn", "192.0.2.99")
    assert_fires(run, "lb.api", "warn", "does not forward")


def test_what_the_installer_does_not_manage_is_not_missed(site):
    unmanaged = inventory("openshift_hosted_manage_router=false\nopenshift_hosted_manage_registry=false")
    run = site.prepare(unmanaged, o.drop(o.HOSTED, o.DEPLOYMENTS)).judged()
    assert run.report["verdict"] == "pass", run.output


def test_playbook_on_a_sound_cluster_shows_and_leaves_nothing(site):
    before = site.prepare().cluster.leftovers()
    run = site.cluster.preflight("-vvv", playbook=POSTFLIGHT, skip=[])
    assert (run.status, run.report["verdict"]) == (0, "pass"), run.output
    keys = [site.api.admin.key, site.etcd_client.key]
    secrets = [o.SECRET, *(key.splitlines()[1] for key in keys), encoded(keys[0])[60:120]]
    assert not [secret for secret in secrets if secret in run.output + saved(site.lab.dir)]
    assert_replays(site.lab.dir, run)
    assert site.cluster.leftovers() == before


def test_next_master_stands_in_and_a_given_kubeconfig_is_used(site):
    site.prepare(on("refuse", "master1", "tcp dport 22"), inventory("ansible_ssh_extra_args='-o ControlPath=none'"))
    (site.lab.dir / "kubeconfig").write_text(kubeconfig(SERVER, site.api.authority, READER_TOKEN))
    limit = f"all:!{full('node1')}"
    run = site.cluster.preflight("--limit", limit, playbook=POSTFLIGHT, kubeconfig="kubeconfig")
    assert (run.status, run.ids("fail", "warn")) == (0, {"installer.unreachable"}), run.output
    assert {"etcd.health", "etcd.members", "cluster.control_plane", "cluster.node_missing"} <= run.ids("pass")
    assert run.only("ports.listening", "skipped")["hosts"] == [full("node1")]


def test_kubeconfig_alone_tells_the_generation(site):
    site.prepare(o.drop(f"{o.HOSTED}/router"))
    (site.lab.dir / "kubeconfig").write_text(kubeconfig(SERVER, site.api.authority, READER_TOKEN))
    run = run_playbook(
        lambda argv: site.lab.run(argv, cwd=site.lab.dir, check=False),
        site.lab.dir,
        playbook=POSTFLIGHT,
        kubeconfig="kubeconfig",
    )
    assert (run.status, run.ids("fail", "warn")) == (2, {"cluster.router"}), run.output
    assert "registry.running" in run.ids("pass")


def test_failed_install_is_diagnosed_from_its_log_and_the_site(site, installer):
    command = [*installer, "-e", "shiftready_cut=true"]
    run = site.cluster.preflight(playbook="shiftready.openshift.install", installer_command=command, fail_on="never")
    site.lab.run("nft delete table bridge cut")
    assert (run.status, run.findings[0]["id"]) == (2, "firewall.blocked"), run.output
    symptom = run.only("cluster.control_plane", "warn")
    assert (symptom["caused_by"], symptom["evidence"][0]["file"]) == (
        "firewall.blocked",
        "shiftready-report/installer.log",
    )
    assert run.only("installer.run", "fail")["caused_by"] == "firewall.blocked"
    assert run.output.count("Report: ") == 1
    assert_replays(site.lab.dir, run)


def test_example_with_pre_and_post_tasks(site, installer):
    shutil.copy(ROOT / "examples/openshift-3/install.yml", site.lab.dir)
    run = site.cluster.preflight(playbook="install.yml", installer_command=installer)
    assert (run.status, run.ids("fail", "warn", "unknown")) == (0, set()), run.output
    assert (
        run.output.index("Preflight for") < run.output.index("Run the installer") < run.output.index("Postflight for")
    )
