"""Postflight and install for OpenShift 4, against a real API server."""

import sys

import pytest
import yaml
from ansible_collections.shiftready.openshift.plugins.modules import check_cluster
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.postflight import api, web
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs import watch

from tests.lab.installed4 import Installed4
from tests.lab.kubernetes import READER_TOKEN
from tests.lab.postflight_rules import FAULTS_4, LOOK_ALIKES_4, NO_FILES, NODE, WORKER1, login
from tests.support import objects as o
from tests.support.ansible_run import ROOT
from tests.support.command import run_command
from tests.support.installer_output import encoded
from tests.support.judging import assert_fires, assert_quiet
from tests.support.judging_runs import assert_replays, reported, saved
from tests.support.kubeconfigs import kubeconfig
from tests.support.saved import as_saved
from tests.support.site4 import NODES, given

POSTFLIGHT = "shiftready.openshift.postflight"
PASSWORD = "agwwb-DjcFP-WV6Xo-G29Fm"


@pytest.fixture(scope="module")
def installed(shared_lab):
    return Installed4(shared_lab)


@pytest.fixture
def site(installed, monkeypatch):
    monkeypatch.chdir(installed.lab.dir)
    return installed


def secrets(site):
    key = site.api.admin.key
    return [o.SECRET, READER_TOKEN, key.splitlines()[1], encoded(key)[60:120], PASSWORD]


@pytest.mark.parametrize("fault", FAULTS_4, ids=lambda fault: f"{fault.id}: {fault.word}")
def test_fault(site, fault):
    run = site.prepare(fault.step).judged()
    assert_fires(run, fault.id, fault.status, fault.word)
    assert fault.id not in run.ids("pass")


@pytest.mark.parametrize("case", LOOK_ALIKES_4, ids=lambda case: case.name)
def test_look_alike(site, case):
    run = site.prepare(case.step).judged()
    for check_id in case.ids.split():
        assert_quiet(run, check_id)
    assert run.report["verdict"] == "pass", run.output


@pytest.mark.parametrize("fault", [FAULTS_4[n] for n in (0, 1, 3, 6)], ids=lambda fault: fault.id)
def test_nothing_passes_unseen(site, fault):
    run = site.prepare(fault.step).judged()
    assert run.ids("fail", "warn") == {fault.id}
    assert run.ids("pass") <= {"cluster.kubeconfig", "cluster.api_trust"}
    assert run.only("cluster.operators", "unknown")["caused_by"] == fault.id


def test_left_out_components_and_a_clouds_balancer_are_not_missed(site):
    steps = o.drop(o.CONSOLE, o.REGISTRY, f"{o.OPERATORS}/console", f"{o.OPERATORS}/image-registry"), NO_FILES
    run = site.prepare(*steps, o.put(o.PLATFORM, {"status": {"platformStatus": {"type": "AWS"}}})).judged()
    assert run.report["verdict"] == "pass", run.output
    assert not run.ids("pass") & {"cluster.console", "registry.storage", "lb.routers", "lb.bootstrap"}


def test_routes_are_tried_under_the_usual_domain_if_the_cluster_names_none(site):
    run = site.prepare(o.put(o.INGRESS, {**o.ingress(), "status": {}})).judged()
    assert_quiet(run, "dns.apps_router")


def test_every_page_is_read(site, monkeypatch):
    monkeypatch.setattr(api, "PAGE_SIZE", 2)
    run = site.prepare(o.put(NODE, o.node("192.0.2.32", Ready=False))).judged()
    assert run.only("cluster.node_ready", "fail")["hosts"] == [WORKER1]
    assert run.ids("fail", "warn", "unknown") == {"cluster.node_ready"}


def test_requests_come_by_node_with_a_command_for_the_newest(site):
    requests = [o.put(f"{o.REQUESTS}/{name}", o.request(WORKER1)) for name in ("csr-a", "csr-b; reboot")]
    stranger = o.put(f"{o.REQUESTS}/csr-x", o.request("intruder"))
    run = site.prepare(given(nodes=NODES), o.drop(NODE), *requests, stranger).judged()
    finding = run.findings[0]
    assert (finding["id"], finding["hosts"]) == ("certs.pending_requests", [WORKER1])
    assert finding["fix"].endswith("\noc adm certificate approve 'csr-b; reboot'")
    assert run.only("cluster.node_missing", "fail")["caused_by"] == "certs.pending_requests"
    assert site.judged().findings[0] == finding  # nothing was approved


def test_router_pod_of_a_deleted_node_is_not_missed_in_the_pool(site):
    run = site.prepare(o.drop(NODE)).judged()
    assert "cluster.node_missing" in run.ids("fail", "warn"), run.output
    assert_quiet(run, "lb.routers")


def test_waiting_ends_when_the_cluster_has_settled(site, monkeypatch):
    monkeypatch.setattr(watch, "PAUSE_SECONDS", 0)
    lasting = o.put(o.REGISTRY, o.registry("Removed"))
    evidence, watcher = site.prepare(lasting, o.put(f"{o.OPERATORS}/etcd", o.operator(Progressing=True))).watcher()
    told = []

    def repair(awaited, _left):
        told.append([finding.id for finding in awaited])
        site.prepare(lasting)

    watcher.watch(600, repair)
    assert told == [["cluster.operators"]]
    assert reported(as_saved(evidence)).ids("fail", "warn") == {"registry.storage"}


def test_list_of_kubeconfigs_is_merged_and_each_file_is_accounted_for(site):
    site.prepare(given(kubeconfig="gone:context.yaml:install/auth/kubeconfig:other.yaml"))
    context = {"name": "reader", "context": {"cluster": "ocp", "user": "reader"}}
    users = [{"name": "reader", "user": {"token": READER_TOKEN}}]
    (site.lab.dir / "context.yaml").write_text(
        yaml.safe_dump({"current-context": "reader", "contexts": [context], "users": users})
    )
    (site.lab.dir / "other.yaml").write_text(kubeconfig("https://127.0.0.1:1", None, "a-token"))
    evidence, watcher = site.watcher()
    watcher.collect()
    watcher.collect()
    evidence = as_saved(evidence)
    assert reported(evidence).report["verdict"] == "pass"
    assert evidence["postflight"]["seen"]["client_certificates"] == []
    assert [(each["file"], each["kind"] or None) for each in evidence["inputs"]] == [
        ("gone", None),
        ("context.yaml", "kubeconfig"),
        ("install/auth/kubeconfig", "kubeconfig"),
        ("other.yaml", None),
    ]


def test_api_that_throttles_is_waited_for(site, monkeypatch):
    """A level without shares still lets in one request at a time, so another holds that seat until the second wait."""
    flow = "/apis/flowcontrol.apiserver.k8s.io/v1"
    limited = {"nominalConcurrencyShares": 0, "borrowingLimitPercent": 0, "limitResponse": {"type": "Reject"}}
    everything = {"verbs": ["*"], "apiGroups": ["*"], "resources": ["*"], "clusterScope": True, "namespaces": ["*"]}
    rule = {"subjects": [{"kind": "User", "user": {"name": "reader"}}], "resourceRules": [everything]}
    schema = {"priorityLevelConfiguration": {"name": "no-seat"}, "matchingPrecedence": 2, "rules": [rule]}
    site.prepare(
        login(READER_TOKEN),
        o.put(f"{flow}/prioritylevelconfigurations/no-seat", {"spec": {"type": "Limited", "limited": limited}}),
        o.put(f"{flow}/flowschemas/no-seat", {"spec": schema}),
    )
    holder = f"{sys.executable} -I {ROOT}/tests/lab/seat_holder.py {site.api.folder} {READER_TOKEN}"
    site.lab.controller.spawn(f"echo $$ >/run/holder.pid; exec {holder}", says="the seat is taken")
    waits = []

    def wait(_patience, seconds):
        waits.append(seconds)
        if len(waits) == 2:
            site.lab.run("kill $(cat /run/holder.pid)")
            site.prepare(login(READER_TOKEN))

    monkeypatch.setattr(web.RetryBudget, "wait", wait)
    run = site.judged()
    assert run.report["verdict"] == "pass", run.output
    assert len(waits) >= 2
    assert min(waits[:2]) >= 1


def test_rejected_credentials_are_not_waited_for(site):
    told = []
    site.prepare(login("an-old-token")).watcher()[1].watch(20, lambda *awaited: told.append(awaited))
    assert told == []


def test_playbook_waits_then_fails_and_text_stays_text(site):
    broken = o.put(f"{o.OPERATORS}/etcd", o.operator("{{ 7 * 7 }} \x1b[2J token=hunter2", Degraded=True))
    run = site.prepare(broken, login(READER_TOKEN)).run(POSTFLIGHT, "-vvv", wait=20)
    assert (run.status, run.ids("fail")) == (2, {"cluster.operators"}), run.output
    assert "more for the cluster to become stable:\n  cluster.operators: An operator is degraded: etcd" in run.output
    assert "{{ 7 * 7 }}" in run.only("cluster.operators", "fail")["evidence"][0]["text"]
    assert "NOT HEALTHY" in run.output
    assert not [each for each in ("\x1b", "hunter2", *secrets(site)) if each in run.output + saved(site.lab.dir)]
    assert_replays(site.lab.dir, run)


def test_kubeconfig_alone_tells_the_version(site):
    run = site.prepare().live.play(
        yaml.safe_dump([{"import_playbook": POSTFLIGHT}]), "-e", "shiftready_kubeconfig=install/auth/kubeconfig"
    )
    assert (run.status, run.report["version"], run.report["verdict"]) == (0, "4.16.8", "incomplete"), run.output
    assert run.ids("skipped", "unknown") == {"cluster.node_missing", "lb.routers", "lb.bootstrap"}


def test_command_gives_the_findings_of_the_playbook(site):
    live, path = site.prepare().live, "install/auth/kubeconfig"
    playbook = live.play(yaml.safe_dump([{"import_playbook": POSTFLIGHT}]), "-e", f"shiftready_kubeconfig={path}")
    local = run_command(live._execute, site.lab.dir, "postflight", "--kubeconfig", path)
    assert (local.status, "cluster.operators" in local.ids("pass")) == (0, True), local.output
    assert [(each["id"], each["status"]) for each in local.findings] == [
        (each["id"], each["status"]) for each in playbook.findings
    ]


def test_module_examples_pass_and_a_fault_fails_the_task(site):
    absent = {"kubeconfig": "/srv/ocp/install/auth/kubeconfig", "nodes": [{"name": "worker7"}]}
    tasks = [*yaml.safe_load(check_cluster.EXAMPLES), {"shiftready.openshift.check_cluster": absent}]
    run = site.prepare().live.play(
        yaml.safe_dump([{"hosts": "lb", "gather_facts": False, "tasks": tasks}]), "-vvv", "-C"
    )
    assert "ok=2    changed=0    unreachable=0    failed=1" in run.output, run.output
    assert "cluster.node_missing: The node has not joined" in run.output
    assert not [secret for secret in secrets(site) if secret in run.output]


def fake_installer(site):
    said = f'level=info msg="Login to the console with user: \\"kubeadmin\\", and password: \\"{PASSWORD}\\""'
    site.lab.controller.write("/usr/bin/openshift-install", f"#!/bin/sh\necho 'Install complete!'\necho '{said}' >&2\n")
    site.lab.run("chmod +x /usr/bin/openshift-install")


def test_example_with_pre_and_post_tasks(site):
    site.prepare(fake_installer)
    run = site.run("install.yml")
    assert (run.status, run.ids("fail", "warn", "unknown")) == (0, set()), run.output
    assert (
        run.output.index("Preflight for")
        < run.output.index("Wait for the install")
        < run.output.index("Postflight for")
    )


def test_command_installs_and_checks_the_cluster(site):
    live = site.prepare(fake_installer).live
    installer = ["openshift-install", "wait-for", "install-complete", "--dir", "install"]
    run = run_command(live._execute, site.lab.dir, "install", "--skip", "lb.bootstrap,registry", "--", *installer)
    assert (run.status, "Install complete!" in run.stderr) == (0, True), run.output
    assert {"ignition.served", "installer.run", "cluster.console"} <= run.ids("pass")
    assert not [secret for secret in secrets(site) if secret in run.output + saved(site.lab.dir)]


def test_install_around_wait_for(site):
    site.prepare(fake_installer)
    command = "openshift-install wait-for install-complete --dir install"
    run = site.run("shiftready.openshift.install", "-vvv", installer_command=command, skip=["lb.bootstrap", "registry"])
    assert run.status == 0, run.output
    assert {"ignition.served", "installer.run", "cluster.console"} <= run.ids("pass")
    assert "Install complete!" in (site.lab.dir / "shiftready-report/installer.log").read_text()
    assert not [secret for secret in secrets(site) if secret in run.output + saved(site.lab.dir)]
    assert_replays(site.lab.dir, run)
