"""Each check module alone in a user's task."""

import pytest

from tests.lab.cluster import Cluster, full
from tests.lab.site import LiveSite
from tests.lab.tasks import examples_of, results_of
from tests.support.ansible_run import ROOT, names
from tests.support.site4 import both, put

# These need more than a healthy network, and have their examples tested where that is set up.
_ELSEWHERE = {"check_cluster", "check_registry", "check_system", "check_time"}
MODULES = sorted({path.stem for path in (ROOT / "plugins/modules").glob("check_*.py")} - _ELSEWHERE)
AGENT_FOLDER = both(
    *(
        put(f"agent/{name}", (ROOT / "examples/agent/install" / name).read_text())
        for name in ("install-config.yaml", "agent-config.yaml")
    )
)


@pytest.mark.parametrize("generation", [3, 4])
def test_documented_examples_pass_on_a_healthy_host(lab, old_pythons, generation):
    tasks = [task for module in MODULES for task in examples_of(module)]
    tasks = [task for task in tasks if ("ocp" in str(task)) == (generation == 4)]
    site = Cluster(lab, node1={"python": "2.7"}) if generation == 3 else LiveSite(lab, AGENT_FOLDER, python="2.7")
    for task, result in zip(tasks, results_of(site, tasks, "--check", hosts="node1*:helper")):
        assert (result["failed"], result["changed"]) == (False, False), (task, result)
        assert "pass" in {finding["status"] for finding in result["findings"]}, task


@pytest.mark.parametrize("grouped", [True, False], ids=["in the cluster", "in no group"])
def test_modules_fail_on_what_they_are_asked_about(lab, grouped):
    cluster = Cluster(lab, ("master1", "node1"))
    if not grouped:
        cluster.write_inventory = lambda: (lab.dir / "hosts").write_text(
            f"node1 ansible_host=192.0.2.22 ansible_ssh_common_args='{' '.join(lab.ssh_args)}'\n"
        )
    cluster["node1"].nft("tcp dport 10250 drop")
    cluster["master1"].nft("tcp dport 8443 drop")
    expected = [
        ("check_ports", {"ports": 22}, ["ports.taken", "sshd"]),
        ("check_ports", {"ports": [8443], "state": "listening"}, ["ports.not_listening", 8443]),
        ("check_firewall", {"ports": [10250]}, ["firewall.host_rules", 10250]),
        ("check_firewall", {"targets": "192.0.2.11:8443", "timeout": 1}, ["firewall.target", "dropped"]),
        ("check_firewall", {"targets": [{"host": full("master1"), "port": 2379}]}, ["firewall.target", "refused"]),
        ("check_resolv_conf", {"search": "other.test"}, ["resolver.search_required", "other.test"]),
        ("check_resolv_conf", {"names": "nobody"}, ["dns.required_name", "nobody"]),
        (
            "check_dns",
            {"names": {"name": full("master1"), "address": "192.0.2.5"}},
            ["dns.required_name", "192.0.2.11"],
        ),
        ("check_dns", {"nameservers": "192.0.2.11"}, ["resolver.nameserver_dead", "192.0.2.11"]),
        (
            "check_hostname",
            {"cloud_provider": "openstack", "instance_name": "vm7", "version": "3.11"},
            ["hostname.pod_name", "vm7"],
        ),
    ]
    tasks = [{f"shiftready.openshift.{module}": options} for module, options, _ in expected]
    for (_, options, (check_id, word)), result in zip(expected, results_of(cluster, tasks)):
        worst = result["findings"][0]
        assert (result["failed"], worst["id"]) == (True, check_id), (options, result)
        assert names(worst, word)


def test_modules_on_a_host_of_openshift_4(lab, old_pythons):
    cluster = Cluster(lab, ("master1", "node1"), node1={"python": "2.7", "hostname": "localhost.localdomain"})
    login = f"ansible_ssh_common_args='{' '.join(lab.ssh_args)}'"
    cluster.write_inventory = lambda: (lab.dir / "hosts").write_text(
        f"[masters]\nnode1 ansible_host=192.0.2.22 {login}\n[workers]\nworker1\n"
        f"[lb]\nlb ansible_host=192.0.2.11 {login}\n"
    )
    cluster["node1"].nft(
        "tcp dport { 22, 1936-22623, 30000-30999, 31001-32767 } accept\nct state new tcp dport 1-65535 drop"
    )
    cluster["master1"].nft("tcp dport 100-199 drop")
    cluster["master1"].haproxy("listen api\n  bind *:6443\n  bind *:200-355", port=6443)
    needed = "{{ group_names | shiftready.openshift.required_ports(version='4.16') }}"
    expected = [
        ("check_hostname", {}, "node1", ["fail", "hostname.on_node", "localhost"]),
        ("check_firewall", {"ports": needed}, "node1", ["fail", "block port 31000/tcp of 30000-32767/tcp"]),
        ("check_firewall", {}, "node1", ["warn", "31000/tcp"]),
        ("check_firewall", {"targets": "192.0.2.11:200-355"}, "node1", ["pass", "200-355"]),
        (
            "check_firewall",
            {"targets": "192.0.2.11:100:355", "timeout": 1},
            "node1",
            ["fail", "100-199/tcp are dropped"],
        ),
        ("check_ports", {"ports": needed}, "node1", ["pass", "30000-32767/udp"]),
        ("check_ports", {}, "lb", ["pass", "haproxy"]),
        ("check_ports", {"ports": "1-1024"}, "lb", ["fail", "22/tcp and 200-355/tcp", "sshd"]),
        ("check_resolv_conf", {"version": "4.16", "names": full("master1")}, "node1", ["pass"]),
        ("check_dns", {"version": "4.16", "names": full("master1")}, "lb", ["pass"]),
        ("check_registry", {"images": "192.0.2.11:5000/a/b"}, "node1", ["fail", "192.0.2.11:5000"]),
    ]
    refused = [
        ("check_registry", {}, "give images or install_dir"),
        ("check_inventory", {"version": "4.16"}, "only OpenShift 3"),
        ("check_hostname", {"cloud_provider": "aws"}, "only for OpenShift 3"),
        ("check_firewall", {"targets": "192.0.2.11:30000-32767"}, "at most 256"),
    ]
    tasks = [{f"shiftready.openshift.{name}": options, "delegate_to": host} for name, options, host, _ in expected]
    tasks += [{f"shiftready.openshift.{name}": options} for name, options, _ in refused]
    tasks += [{f"shiftready.openshift.{name}": {}, "delegate_to": "lb"} for name in ("check_hostname", "check_system")]
    results = results_of(cluster, tasks)
    for (*case, (status, *words)), result in zip(expected, results):
        assert result["findings"][0]["status"] == status, (case, result)
        assert names({"seen": result["findings"][0]}, *words), (case, result)
        assert "installer" not in str(result["findings"]), (case, result)
    for (*case, cause), result in zip(refused, results[len(expected) :]):
        assert (result["failed"], cause in result["msg"]) == (True, True), (case, result)
    assert [(result["failed"], result["findings"]) for result in results[-2:]] == [(False, [])] * 2


def test_fail_on_and_delegation(lab):
    taken = {"ports": 53}
    tasks = [
        {"shiftready.openshift.check_ports": taken},
        {"shiftready.openshift.check_ports": taken, "delegate_to": "localhost"},
        {"shiftready.openshift.check_ports": {**taken, "fail_on": "never"}, "delegate_to": "localhost"},
    ]
    results = results_of(Cluster(lab, ("master1", "node1")), tasks)
    assert [(result["failed"], result["findings"][0]["status"]) for result in results] == [
        (False, "pass"),
        (True, "fail"),
        (False, "fail"),
    ]
