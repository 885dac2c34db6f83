"""A cluster that was installed 92 days ago, with and without shiftready_add_nodes."""

import json
import re

import pytest
import yaml
from ansible_collections.shiftready.openshift.plugins.plugin_utils.errors import InputError
from ansible_collections.shiftready.openshift.plugins.plugin_utils.fixes.planner import plan_fixes
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs import install
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.finding import Finding
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.sites import site_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.options import Options
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.installer.progress import read_progress

from tests.rules.add_node_rules import (
    ADDING,
    BOOTSTRAPPED,
    COMPLETE,
    HOURS,
    INSTALLED,
    LIVE,
    LOG,
    ROTATED,
    WORKER,
    images,
    logged,
    worker_file,
)
from tests.rules.node_rules import mirrored
from tests.rules.site_changes import DHCP, HAPROXY, OLD_BOOT, PXE, STATE, STATIC, ZONE, closed, config
from tests.support.agent_site import AGENT, agent, consumed, host
from tests.support.fake_site import network
from tests.support.installer_output import DOMAIN, certificate
from tests.support.judging import assert_fires, judged
from tests.support.saved import opened
from tests.support.site4 import CONFIG, FILES, HELPER, NODES, append, both, edit, generated, given, put, remove, without

DESTRUCTIVE = re.compile(r"(?i)reinstall|generate (?:the|it)|start again|rm \*")
NO_FILES = given(lb_config=[], dns_files=[], boot_files=[])
ONLY_WORKER = both(*map(remove, ("install/bootstrap.ign", "install/master.ign", STATE, LOG)))
NEW = given(nodes=[{"name": "worker2", "role": "worker", "address": "192.0.2.33"}])


def assert_harmless(run):
    assert not [each for each in run.findings if DESTRUCTIVE.search(each["fix"])], run.output


@pytest.mark.parametrize(
    ("log", "progress"),
    [
        (f"{BOOTSTRAPPED}\nWaiting up to 40m0s for the cluster", "bootstrapped"),
        ("cluster bootstrap is complete\nCluster is installed but degraded", "bootstrapped"),
        ("cluster bootstrap is complete\r\nCluster is installed\r\n", "complete"),
        (f"{COMPLETE}\nOpenShift Installer 4.16.2\nIgnition-Configs created in: .\n{BOOTSTRAPPED}", "complete"),
        (f'{COMPLETE}\nConsuming \\"Install Config\\" from target directory', ""),
        (f"{COMPLETE}\n  Generating Machine Config Server Root CA...\n{BOOTSTRAPPED}", "bootstrapped"),
        (f"{COMPLETE}\nUninstallation complete!", ""),
    ],
)
def test_only_the_last_install_in_a_log_counts(log, progress):
    assert read_progress(log) == progress


@pytest.mark.parametrize(
    "steps",
    [
        pytest.param(both(), id="offline"),
        pytest.param(network(), id="live"),
        pytest.param(both(logged("Cluster is installed"), network()), id="the agent installer's words"),
        pytest.param(put(CONFIG, FILES[CONFIG].replace("replicas: 3", "replicas: 2")), id="a new install-config"),
        pytest.param(both(put(STATE, "{"), worker_file("install/master.ign", "master", run=2)), id="damaged files"),
    ],
)
def test_finished_directory_gets_one_finding_with_both_readings(check, steps):
    run = check(INSTALLED, steps)
    (finding,) = run.with_status("fail") + run.with_status("warn")
    assert (finding["id"], finding["status"]) == ("ignition.reused_directory", "fail")
    assert "shiftready_add_nodes" in finding["fix"]
    assert "new cluster" in finding["fix"]
    assert_harmless(run)


@pytest.mark.parametrize(("hours", "status"), [(2, "warn"), (HOURS, "fail")])
def test_install_that_has_only_bootstrapped_may_go_on(check, hours, status):
    run = check(generated(hours_old=hours), logged(BOOTSTRAPPED))
    assert run.ids("fail", "warn") == {"ignition.reused_directory"}
    assert_fires(run, "ignition.reused_directory", status, "install-complete")
    assert_harmless(run)


def test_later_install_in_the_directory_is_checked_as_one(check):
    run = check(INSTALLED, logged(COMPLETE, "Consuming Install Config from target directory"))
    assert "certs.expired" in run.ids("fail")
    assert "ignition.reused_directory" not in run.ids("fail", "warn")


def test_emptied_directory_still_has_its_install_config_checked(check):
    run = check(logged(COMPLETE), config("replicas: 3", "replicas: 2"))
    assert "install_config.pools" in run.ids("fail")
    assert "ignition.reused_directory" in run.ids("warn")


@pytest.mark.parametrize(
    "steps",
    [
        pytest.param(both(), id="the old directory"),
        pytest.param(ONLY_WORKER, id="only worker.ign"),
        pytest.param(both(ONLY_WORKER, NO_FILES, given(install_dir=WORKER, version="")), id="and no other file"),
        pytest.param(both(without(ZONE, "master1"), without(DHCP, "master2")), id="masters that the files forgot"),
        pytest.param(both(put("install/bootstrap.ign", "{"), remove("www/master.ign")), id="broken old files"),
        pytest.param(both(put(HAPROXY, FILES[HAPROXY])), id="a health-checked bootstrap machine"),
        pytest.param(edit(PXE, "bootstrap.ign", "worker.ign"), id="the bootstrap machine as a worker"),
        pytest.param(given(nodes=[{**NODES[1], "cpus": 1}, NODES[4]]), id="a master that is too small"),
        pytest.param(given(nodes=NODES, nodes_booted=True), id="booted nodes"),
        pytest.param(STATIC, id="static addresses"),
        pytest.param(network(shown={(HELPER, 443): certificate("corp-ca")}), id="the admin's certificate for routes"),
        pytest.param(
            both(OLD_BOOT, *(worker_file(f"{each}/worker.ign", spec="2.2.0") for each in ("install", "www"))),
            id="the images and the file of 4.5",
        ),
    ],
)
def test_healthy_addition_is_quiet(check, steps):
    def serve_images(plan):
        plan.files |= {"www/installer-rootfs.img": "image"}

    run = check(LIVE, steps, serve_images)
    assert run.ids("fail", "warn") == set(), run.output
    assert {"ignition.server_ca", "ignition.server_config"} <= run.ids("pass")
    assert not [each for each in run.findings if each["id"].startswith(("certs.", "install_config."))]
    assert_harmless(run)


def test_upgraded_cluster_takes_newer_images_than_its_log_names(check):
    run = check(ADDING, given(version=""), logged("OpenShift Installer 4.5.1"), images("4.16.3"))
    assert run.ids("fail", "warn") == set(), run.output
    assert "boot.spec" in run.ids("pass")


def test_offline_run_proves_nothing_about_the_server(check):
    assert {"ignition.server_ca", "ignition.server_config"} <= check(ADDING).ids("skipped")


def test_missing_listener_is_for_the_masters_alone(check):
    run = check(ADDING, edit(HAPROXY, "*:22623", "*:22632"))
    assert_fires(run, "lb.listener", "fail", "new worker")
    assert "bootstrap" not in run.output


def test_single_node_is_known_by_its_records(check):
    records = both(without(ZONE, "master1"), without(ZONE, "master2"), edit(ZONE, f"A {HELPER}", "A 192.0.2.21"))
    run = check(ADDING, ONLY_WORKER, NO_FILES, records, given(dns_files=[ZONE]))
    assert "dns.entrance_target" in run.ids("pass"), run.output


def test_closed_port_is_no_failure(check):
    run = check(ADDING, closed("refused", 22623))
    assert run.ids("fail") == set(), run.output
    assert {"ignition.server_ca", "ignition.server_config"} <= run.ids("unknown")


def test_worker_file_with_a_vip_needs_no_load_balancer(check):
    run = check(LIVE, ONLY_WORKER, NO_FILES, edit(WORKER, f"api-int.{DOMAIN}", HELPER))
    assert run.ids("fail", "warn") == set(), run.output
    assert "ignition.server_ca" in run.ids("pass")


def test_without_a_worker_file_both_ways_are_named(check):
    run = check(LIVE, ONLY_WORKER, NO_FILES, remove(WORKER), put("install/notes", ""), given(cluster_domain=DOMAIN))
    assert run.ids("fail", "warn") == set(), run.output
    (finding,) = (each for each in run.findings if each["id"] == "ignition.server_ca")
    assert "oc adm node-image create" in finding["message"]
    assert "oc extract" in finding["fix"]


@pytest.mark.parametrize(
    ("step", "check_id", "word"),
    [
        (given(install_dir="nowhere"), "ignition.worker", "nowhere"),
        (put(WORKER, "{"), "ignition.file", "oc extract"),
        (worker_file("www/worker.ign", domain="other.example.test"), "ignition.pointer", "oc extract"),
        (edit(PXE, "worker.ign", "master.ign"), "boot.ignition", "worker.ign"),
        (remove("www/worker.ign"), "boot.download", "worker.ign"),
        (NEW, "dns.node_record", "worker2"),
        (given(nodes=[{"name": "worker2", "address": "192.0.2.21"}]), "address.duplicate", "master0"),
        (without(HAPROXY, "master", "22623"), "lb.control_plane_pool", "22623"),
    ],
)
def test_fault_is_found_without_harmful_advice(check, step, check_id, word):
    run = check(LIVE, step)
    assert_fires(run, check_id, "fail", word)
    assert_harmless(run)


def test_fixes_add_to_the_running_cluster(collect):
    saved = collect(ADDING, NEW, append(ZONE, "bootstrap IN A 192.0.2.20"))
    evidence, findings = opened(saved), list(map(Finding.from_data, judged(saved).findings))
    files = {each.name: each.text for each in plan_fixes(findings, site_of(evidence), evidence, "ocp").files}
    assert "haproxy.cfg" not in files
    assert "192.0.2.33:443" in files["haproxy-sections.cfg"]
    assert f"| worker2.{DOMAIN} | A | 192.0.2.33 | missing |" in files["network-request.md"]
    assert not re.search("bootstrap|before the install", "".join(files.values()))


def added(number=33, name="worker2", file="install/nodes-config.yaml"):
    """With MAC addresses that no host of the install had."""
    return put(file, "hosts:\n" + host(number, name, "worker").replace("  role: worker\n", "").replace(":ab:", ":cd:"))


AGENT_CLUSTER = agent(consumed, logged("Cluster is installed"), given(add_nodes=True), added(), workers=2)
VIP_RECORDS = {f"api.{DOMAIN}": "192.0.2.10", f"*.apps.{DOMAIN}": "192.0.2.11", "quay.io": "198.51.100.7"}
ON_VIPS = network(servers={HELPER: VIP_RECORDS}, own_lookup=["192.0.2.10"])
NO_DIRECTORY = both(*map(remove, (STATE, LOG, "install/rendezvousIP")), given(cluster_domain=DOMAIN))


@pytest.mark.parametrize(
    "steps",
    [
        pytest.param(both(), id="offline"),
        pytest.param(ON_VIPS, id="live"),
        pytest.param(edit(STATE, '192.0.2.1"', '192.0.3.1"'), id="a fault in the old hosts"),
        pytest.param(both(NO_DIRECTORY, ON_VIPS), id="only nodes-config.yaml"),
        pytest.param(both(NO_DIRECTORY, given(add_nodes=False)), id="without the option"),
        pytest.param(both(NO_DIRECTORY, given(install_dir="install/nodes-config.yaml")), id="named as a file"),
    ],
)
def test_hosts_of_nodes_config_are_the_nodes(check, steps):
    run = check(AGENT_CLUSTER, steps)
    assert run.ids("fail", "warn") == set(), run.output
    (routes,) = (each for each in run.with_status("pass") if each["id"] == "agent.route")
    assert {line["file"] for line in routes["evidence"]} == {"install/nodes-config.yaml"}
    assert not {"agent.rendezvous", "agent.replicas"} & {each["id"] for each in run.findings}


@pytest.mark.parametrize(
    ("step", "check_id", "status", "word"),
    [
        (added(21), "address.duplicate", "fail", "master0"),
        (added(31), "address.duplicate", "warn", "worker0"),
        (added(11), "address.duplicate", "fail", "VIP"),
        (edit("install/nodes-config.yaml", "192.0.2.", "192.0.3."), "address.machine_network", "warn", "ingress VIP"),
        (added(name="master1"), "hostname.duplicate", "fail", "master1"),
        (added(name="worker1"), "hostname.duplicate", "warn", "worker1"),
        (
            edit("install/nodes-config.yaml", "address: 192.0.2.1", "address: 192.0.3.1"),
            "agent.route",
            "fail",
            "192.0.3.1",
        ),
        (edit("install/nodes-config.yaml", "enabled: true", "enabled: false"), "agent.address", "fail", "never joins"),
    ],
)
def test_fault_of_a_host_to_add(check, step, check_id, status, word):
    run = check(AGENT_CLUSTER, step)
    assert any(word in str(each) for each in run.with_status(status) if each["id"] == check_id), run.output


NODES_CONFIG = "install/nodes-config.yaml"
AS_MASTER = edit(NODES_CONFIG, "  interfaces:\n  - {", "  role: master\n  interfaces:\n  - {")
KEY = yaml.safe_load(FILES[CONFIG])["sshKey"].strip()


def on_machine(number, own=33):
    return edit(NODES_CONFIG, f":cd:{own}:", f":ab:{number}:")


def faults(run):
    return {each["id"]: each["status"] for each in run.with_status("fail") + run.with_status("warn")}


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        pytest.param([on_machine(21)], {"agent.mac": "fail"}, id="a master's MAC address"),
        pytest.param([on_machine(31)], {"agent.mac": "warn"}, id="a worker's MAC address"),
        pytest.param([added(31, "worker0"), on_machine(31, 31)], {}, id="a worker again"),
        pytest.param([added(33, "worker0"), on_machine(31)], {}, id="a worker again, at a new address"),
        pytest.param([added(22, "master1"), AS_MASTER, on_machine(22, 22)], {}, id="a master again"),
        pytest.param(
            [added(22, "master1"), AS_MASTER],
            {"address.duplicate": "warn", "hostname.duplicate": "warn"},
            id="a master's replacement",
        ),
        pytest.param(
            [added(22, "master1"), on_machine(22, 22)],
            {"address.duplicate": "fail", "hostname.duplicate": "fail", "agent.mac": "fail"},
            id="a master's entry as a worker",
        ),
        pytest.param([added(name=f"master1.{DOMAIN}")], {"hostname.duplicate": "warn"}, id="a master's full name"),
        pytest.param([added(name="master1.other.test")], {}, id="a name in another domain"),
    ],
)
def test_new_host_is_compared_with_those_of_the_install(check, steps, expected):
    run = check(AGENT_CLUSTER, *steps)
    assert faults(run) == expected, run.output


def test_masters_mac_address_is_known_from_its_reservation(check):
    reserved = re.search(r"host master1\b.*?hardware ethernet ([\w:]+);", FILES[DHCP], re.DOTALL)[1]
    assert "agent.mac" in check(ADDING, added()).ids("pass")
    run = check(ADDING, added(), edit(NODES_CONFIG, "52:54:00:cd:33:01", reserved))
    assert "master1" in run.only("agent.mac", "fail")["message"]


def test_host_whose_role_the_installer_chose_may_have_been_a_worker(check):
    unnamed = [edit(AGENT, "  role: master\n", ""), edit(AGENT, "  role: worker\n", "")]
    unnamed += [edit(AGENT, "master", "box"), edit(AGENT, "worker", "rack")]
    cluster = agent(*unnamed, consumed, logged("Cluster is installed"), given(add_nodes=True), workers=2)
    assert faults(check(cluster, added(name="box1"))) == {"hostname.duplicate": "warn"}


def test_new_workers_own_record_is_no_clash_whatever_its_name(check):
    run = check(ADDING, append(ZONE, f"master9.{DOMAIN}. IN A 192.0.2.33"), added(name=f"master9.{DOMAIN}"))
    assert {"hostname.duplicate", "dns.node_record"} <= run.ids("pass"), run.output


def test_replacement_is_told_to_remove_the_old_master(check):
    run = check(AGENT_CLUSTER, added(22, "master1"), AS_MASTER)
    assert "etcd member" in run.only("address.duplicate", "warn")["fix"]


@pytest.mark.parametrize(
    ("step", "status"),
    [
        (added(name=f"master1.{DOMAIN}"), "fail"),
        (added(name="master1"), "warn"),
        (put(NODES_CONFIG, "hosts:\n" + host(99, f"master1.{DOMAIN}", "worker", static=False)), "fail"),
        (given(nodes=[{"name": f"master1.{DOMAIN}", "role": "worker", "address": "192.0.2.33"}]), "fail"),
    ],
)
def test_worker_with_the_name_of_a_master_in_the_files_changes_nothing_of_that_master(collect, step, status):
    saved = collect(ADDING, step)
    run, evidence = judged(saved), opened(saved)
    assert faults(run)["hostname.duplicate"] == status, run.output
    assert not {"dns.node_record", "lb.ingress_pool", "address.duplicate"} & set(faults(run)), run.output
    fixes = plan_fixes(list(map(Finding.from_data, run.findings)), site_of(evidence), evidence, "ocp")
    assert not [each.name for each in fixes.files if re.search(r"master1.*192\.0\.2\.33", each.text)]


@pytest.mark.parametrize(
    ("line", "status", "word"),
    [
        ("sshKey: ~/.ssh/id_rsa.pub", "fail", "file path"),
        ("sshKey: '# none'", "fail", "no key"),
        (f"sshKey: |\n  {KEY}\n  other", "warn", "a part of"),
        ("cpuArchitecture: x86-64", "fail", "Did you mean x86_64"),
        ("cpuArchitecture: multi", "fail", "aarch64"),
        ("metadata: ocp", "fail", "mapping"),
        ("sshKeys: x", "warn", "Did you mean sshKey"),
        ("  cpuArchitecture: arm64", "warn", "first column"),
        ("  hostname: worker3", "warn", "twice"),
        ("additionalNTPSources: [192.0.2.5]", "warn", "ignored"),
        ("bootArtifactsBaseURL: 192.0.2.5/boot", "warn", "scheme"),
        (f"kind: NodesConfig\nmetadata: {{name: ocp}}\ncpuArchitecture: arm64\nsshKey: {KEY}", "pass", "known keys"),
    ],
)
def test_keys_of_nodes_config(check, line, status, word):
    assert word in str(check(AGENT_CLUSTER, append(NODES_CONFIG, line)).only("agent.file", status))


def test_only_the_new_hosts_addresses_must_be_free(collect):
    assert list(collect(AGENT_CLUSTER, ON_VIPS)["openshift4"]["network"]["address_tests"]) == ["192.0.2.33"]


def test_finished_agent_directory_gets_one_finding(check):
    run = check(agent(consumed, logged("Cluster is installed"), workers=2), ON_VIPS)
    assert [each["id"] for each in run.with_status("fail") + run.with_status("warn")] == ["ignition.reused_directory"]
    assert_harmless(run)


def test_request_for_a_cluster_that_is_known_only_by_its_vip(collect):
    saved = collect(AGENT_CLUSTER, NO_DIRECTORY, network(servers={HELPER: {f"api.{DOMAIN}": "192.0.2.10"}}))
    evidence, findings = opened(saved), list(map(Finding.from_data, judged(saved).findings))
    files = {each.name: each.text for each in plan_fixes(findings, site_of(evidence), evidence, "ocp").files}
    assert "22623/tcp" in files["network-request.md"]
    assert "new nodes | 8090/tcp" in files["network-request.md"]
    assert "api-int" not in files["network-request.md"]


def test_new_worker_file_above_the_old_directory_counts(collect):
    saved = collect(ADDING, given(install_dir="."), images("4.7.0"), worker_file("worker.ign", spec="3.4.0"))
    assert_fires(judged(saved), "boot.spec", "fail", "3.4.0")
    (old,) = (each for each in opened(saved).openshift4.files.inputs if each.file == WORKER)
    assert old.unused == "worker.ign is used instead"


def test_evidence_has_no_pem(collect):
    assert "BEGIN CERT" not in json.dumps(collect(LIVE))


def test_install_refuses_to_add_nodes():
    with pytest.raises(InputError, match="preflight"):
        install.start(Options(add_nodes=True, installer_command=["openshift-install"]), None)


def test_old_directory_without_its_log_may_have_a_cluster(check):
    offline = check(INSTALLED, remove(LOG)).only("certs.expired", "fail")["fix"]
    assert offline.index("shiftready_add_nodes") < offline.index("reinstall")
    shown = {(address, 22623): ROTATED for address in (HELPER, "192.0.2.10")}
    live = check(INSTALLED, remove(LOG), network(shown=shown)).only("certs.expired", "fail")["fix"]
    assert "already answers" in live
    assert not DESTRUCTIVE.search(live)


def test_bootstrap_machine_may_leave_the_pool_after_the_bootstrap(check):
    assert "lb.control_plane_pool" in check(INSTALLED, logged(BOOTSTRAPPED)).ids("pass")


@pytest.mark.parametrize("image", ["", "quay.io/openshift-release-dev/ocp-release:4.18.3-x86_64"])
def test_payload_is_asked_for_only_if_the_present_release_is_named(collect, image):
    tests = collect(mirrored(), given(add_nodes=True, release_image=image))["openshift4"]["network"]["trials"]
    assert any(each.get("components") for each in tests.values()) == bool(image)


def test_list_of_nodes_in_a_folder_of_its_own_is_found(check):
    def moved(plan):
        plan.files["add/nodes-config.yaml"] = plan.files.pop("install/nodes-config.yaml")

    assert_fires(
        check(AGENT_CLUSTER, added(21), moved, given(install_dir=".", discover=True)),
        "address.duplicate",
        "fail",
        "master0",
    )
