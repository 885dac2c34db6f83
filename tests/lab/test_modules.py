"""Each check module alone in a user's task."""

import pytest

from tests.lab.cluster import Cluster, full
from tests.lab.site import LiveSite
from tests.lab.tasks import examples_of, results_of
from tests.support.ansible_run import ROOT, names

# These need more than a healthy network, and have their examples tested where that is set up.
_ELSEWHERE = {"check_cluster", "check_registry", "check_system", "check_time"}
MODULES = sorted({path.stem for path in (ROOT / "plugins/modules").glob("check_*.py")} - _ELSEWHERE)


@pytest.mark.parametrize("generation", [3, 4])
def test_documented_examples_pass_on_a_healthy_host(lab, old_pythons, generation):
    tasks = [task for module in MODULES for task in examples_of(module)]
    tasks = [task for task in tasks if ("ocp" in str(task)) == (generation == 4)]
    site = Cluster(lab, node1={"python": "2.7"}) if generation == 3 else LiveSite(lab, python="2.7")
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
