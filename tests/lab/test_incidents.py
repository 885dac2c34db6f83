"""The three founding 3.x incidents: caught with the right cause first, and gone once the printed fix is applied."""

import json
import re

from tests.lab.cluster import MASTERS, NOT_MODELLED, SMALL, Cluster, full
from tests.support.ansible_run import names


def test_healthy_cluster_has_no_fault_and_keeps_nothing(lab, old_pythons):
    cluster = Cluster(lab, master2={"python": "2.7"}, node1={"python": "3.6"})
    run = cluster.preflight("-vvv")
    assert run.status == 0, run.output
    assert run.ids("fail", "warn") == set()
    assert {check_id.partition(".")[0] for check_id in run.ids("skipped")} == set(NOT_MODELLED)
    assert run.ids("unknown") == {"resolver.network_manager", "installer.ansible_version"}
    assert {"firewall.blocked", "dns.host_record", "ports.taken", "hostname.pod_name"} <= run.ids("pass")
    assert "changed=1" not in run.output
    assert len(re.findall(r"Using module file \S+/probe.py", run.output)) == 3 * len(cluster.names)
    assert cluster.leftovers() == ""


def test_etcd_on_the_nat_address(lab):
    cluster = Cluster(lab, SMALL, master1={"nat_nic": True}, node1={"nat_nic": True})
    cluster.children.append("master")
    run = cluster.preflight()
    cause = run.findings[0]
    assert (run.status, cause["id"], cause["status"]) == (2, "address.etcd_interface", "fail"), run.output
    assert names(cause, "10.0.2.15", "192.0.2.11", 2379)
    assert names(run.only("inventory.undefined_group", "fail"), "Did you mean masters?")

    cluster.children.remove("master")
    cluster.host_variables["master1"] = re.search(r"Set (\S+) on", cause["fix"])[1]
    assert cluster.preflight().ids("fail") == set()


def test_etcd_blocked_from_the_second_master(lab):
    cluster = Cluster(lab)
    lab.filter_between_hosts(f"ip saddr {cluster['master2'].ip} tcp dport 2379 drop")
    run = cluster.preflight()
    cause = run.findings[0]
    assert [finding["id"] for finding in run.with_status("fail")] == ["firewall.blocked"], run.output
    assert names(cause, "2379/tcp", "dropped", "between")
    assert {line["host"] for line in cause["evidence"]} == {full("master2")}
    assert set(cause["hosts"]) == set(map(full, MASTERS))
    assert cluster.leftovers() == ""

    lab.filter_between_hosts("")
    assert cluster.preflight().status == 0


def test_pods_under_the_instance_name(lab):
    cluster = Cluster(lab, SMALL)
    cluster.variables = "openshift_cloudprovider_kind=openstack"
    for name, instance in (("master1", "master1"), ("node1", full("node1"))):
        data = {"ds": {"meta_data": {"name": instance, "admin_pass": "cloud-secret"}}}
        cluster[name].write("/run/cloud-init/instance-data.json", json.dumps(data))
    run = cluster.preflight("-vvv", version="3.10.21")
    cause = run.findings[0]
    assert (cause["id"], cause["status"], cause["hosts"]) == ("hostname.pod_name", "fail", [full("master1")])
    assert names(cause, f"master-etcd-{full('master1')},", "master-etcd-master1.")
    assert "cloud-secret" not in run.output

    name = re.search(r"hostnamectl set-hostname (\S+)", cause["fix"])[1]
    cluster["master1"].run(f"hostname {name}; echo {name} >/etc/hostname")
    assert cluster.preflight(version="3.10.21").ids("fail") == set()
