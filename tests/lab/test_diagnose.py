"""Diagnose with a live site."""

import json

import pytest

from tests.lab.cluster import Cluster, full
from tests.lab.site import ROOT, LiveSite, add_server
from tests.support.ansible_run import names
from tests.support.installer_output import PRIVATE_KEY, certificate
from tests.support.site4 import both, edit, given, put, without

DIAGNOSE = "shiftready.openshift.diagnose"
LOG = 'level=fatal msg="failed to wait for bootstrapping to complete: timed out waiting for the condition"\n'
DIRECTORY_ALONE = both(
    given(lb_config=[], dns_files=[], boot_files=[], version=""),
    put("install/.openshift_install.log", LOG),
    # Members are up at once, and only the bootstrap machine is in the pools.
    without("haproxy.cfg", "master"),
    without("haproxy.cfg", "httpchk"),
    edit("haproxy.cfg", " check\n", "\n"),
)


def add_bootstrap(lab, ports=(6443, 22623), journal=""):
    host = add_server(lab, "bootstrap", "192.0.2.20", {"own.pem": certificate("root-ca") + PRIVATE_KEY}, [])
    for port in ports:
        host.write(
            f"{ROOT}/{port}.cfg",
            f"frontend a\n  mode http\n  bind :{port} ssl crt {ROOT}/own.pem\n  timeout client 5s\n",
        )
        host.spawn(f"haproxy -db -f {ROOT}/{port}.cfg", port=port)
    host.add_user("core", sudoers="core ALL=(ALL) NOPASSWD: ALL")
    add_journal(host, "release-image", journal)
    return host


def add_journal(host, unit, text):
    """The lab runs no systemd."""
    host.write("/var/journal", text)
    host.write("/usr/local/bin/journalctl", f'#!/bin/sh\ncase "$*" in *{unit}*) cat /var/journal;; esac\n')
    host.run("chmod 755 /usr/local/bin/journalctl; cp /usr/local/bin/journalctl /usr/bin/")


def diagnose(site, *arguments, **options):
    run = site.preflight("--private-key", str(site.lab.key), *arguments, playbook=DIAGNOSE, **options)
    assert run.status == 0, run.output
    return run


@pytest.mark.parametrize(
    ("plant", "ports", "check_id", "word"),
    [
        (
            edit("forward.zone", "int IN A 192.0.2.5", "int IN A 192.0.2.1"),
            (6443, 22623),
            "dns.not_at_balancer",
            "192.0.2.1",
        ),
        (without("forward.zone", "api-int"), (6443, 22623), "dns.not_at_balancer", "does not resolve"),
        (without("haproxy.cfg", "bootstrap", ":22623"), (6443, 22623), "lb.layer", "pool for 22623"),
        (edit("haproxy.cfg", "*:22623", "*:22632"), (6443, 22623), "lb.layer", "listener on 22623"),
        (both(), (6443,), "cluster.not_serving", 22623),
    ],
    ids=["wrong record", "no record", "no member", "no listener", "no server"],
)
def test_three_ways_name_the_layer(lab, plant, ports, check_id, word):
    site = LiveSite(lab, DIRECTORY_ALONE, plant)
    add_bootstrap(lab, ports)
    run = diagnose(site)
    assert (run.findings[0]["id"], run.findings[0]["status"]) == (check_id, "fail"), run.output
    assert names(run.findings[0], word)
    assert len(run.ids("fail") & {"dns.not_at_balancer", "lb.layer", "cluster.not_serving"}) == 1


def test_sound_paths_claim_no_cause(lab):
    site = LiveSite(lab, DIRECTORY_ALONE)
    add_bootstrap(lab)
    run = diagnose(site)
    assert (run.ids("fail"), run.findings[0]["id"]) == (set(), "cluster.bootstrap_wait"), run.output
    assert "master0" in json.dumps(run.with_status("unknown"))


def test_bootstrap_is_found_in_dns_and_read_as_core(lab):
    site = LiveSite(lab, DIRECTORY_ALONE)
    error = "pinging container registry quay.io: proxy http://u:hunter2@p/: unauthorized: authentication required"
    host = add_bootstrap(
        lab, (), f"Mar 02 10:00:00 bootstrap release-image-download.sh[7]: docker://quay.io/a: {error}\n"
    )
    host.run("rm /usr/bin/python3*")
    run = diagnose(site, "-vvv", skip=[])
    assert [finding["id"] for finding in run.findings[:2]] == ["registry.login", "cluster.not_serving"], run.report
    assert "hunter2" not in run.output + json.dumps(run.report)
    assert "for core from" in host.log.read_text()


def test_from_a_vantage_host(lab):
    site = LiveSite(lab, DIRECTORY_ALONE, without("haproxy.cfg", "bootstrap", ":22623"))
    add_bootstrap(lab)
    run = diagnose(site, "-i", "hosts", vantage="helper", install_dir=f"{ROOT}/install")
    assert run.findings[0]["id"] == "lb.layer", run.output
    assert "cluster.bootstrap_wait" in run.ids("warn")


def test_pod_names_are_read_on_a_master_of_openshift3(lab, old_pythons):
    cluster = Cluster(lab, ("master1", "node1"), master1={"python": "2.7"})
    cluster["master1"].write("/var/log/containers/master-api-master1_kube-system_api-1a.log", "")
    add_journal(cluster["master1"], "origin", "Mar 02 10:00:00 master1 origin-node[7]: password=hunter2\n")
    (lab.dir / "log").write_text(f'failed: [{full("master1")}] => pods "master-api-{full("master1")}" not found\n')
    run = cluster.play(f"- import_playbook: {DIAGNOSE}\n", "-e", "shiftready_logs=log", "-vvv")
    assert (run.status, run.findings[0]["id"], run.findings[0]["status"]) == (0, "hostname.pod_name", "fail"), (
        run.report
    )
    assert "hunter2" not in run.output


def test_role_in_a_rescue_block_of_some_hosts(lab):
    cluster = Cluster(lab, ("master1", "node1"))
    run = cluster.play(
        """
- hosts: OSEv3
  gather_facts: false
  tasks:
    - block:
        - fail: {msg: "No package matching 'origin-node' found available"}
          when: "'node1' in inventory_hostname"
      rescue:
        - include_role: {name: shiftready.openshift.diagnose}
""",
        skip=[],
    )
    assert (run.status, run.findings[0]["id"]) == (0, "registry.package"), run.output
    assert "installer.unreachable" not in run.ids("fail")
    assert "outside this play" not in str(run.report)
    assert "In a rescue block" in str([each for each in run.report["inputs"] if each["host"] == full("master1")])


def test_module_reads_logs_on_its_host(lab):
    cluster = Cluster(lab, ("master1", "node1"))
    cluster["node1"].write("/var/log/a.log", "Running with swap on is not supported\n")
    task = "shiftready.openshift.diagnose: {logs: /var/log/a.log, fail_on: fail}"
    run = cluster.play(f"- hosts: node1*\n  gather_facts: false\n  tasks:\n    - {task}\n")
    assert "system.swap: The kubelet" in run.output
