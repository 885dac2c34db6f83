"""Faults that strike while a preflight runs. Those that are there from the start are in test_access.py."""

import pytest

from tests.lab.cluster import SMALL, Cluster, full, replace_program
from tests.lab.network import wait_until
from tests.support.ansible_run import names
from tests.support.judging import assert_connects_cleanly

THREE = (*SMALL, "infra1")
AS_ADMIN = "ansible_user=admin\nansible_become=true\nansible_become_password=lab-sudo-8231"
WITH_AND_WITHOUT_BECOME = pytest.mark.parametrize("become", [False, True], ids=["root", "become password"])


def new_cluster(lab, hosts, become):
    cluster = Cluster(lab, hosts)
    for name in hosts if become else ():
        cluster[name].add_user("admin", sudoers="admin ALL=(ALL) ALL", password="lab-sudo-8231")
        cluster[name].run("usermod -s /bin/bash admin")
    cluster.variables = AS_ADMIN if become else ""
    return cluster


def after_masters_facts(cluster, fault):
    """The node's login waits for the fault, so that the connectivity test cannot start before it."""
    cluster.variables = "ansible_python_interpreter=/usr/bin/python3"
    cluster["node1"].write("/root/.bashrc", "until [ -e /run/lab/struck ]; do sleep 0.05; done\n")
    has_facts = "find ~/.ansible/tmp/*/shiftready-*/host-* -size +2k | grep -q ."
    cluster.lab.controller.spawn(f"until {has_facts}; do sleep 0.05; done; {fault}; touch /run/lab/struck")


def assert_jobs_end_at_their_alarm(cluster):
    """It rings early here. The test of a killed controller waits for the real one."""

    def is_clean():
        for name in cluster.names:
            cluster[name].run("pkill -ALRM -x shiftready", check=False)
        return cluster.leftovers() == ""

    wait_until(is_clean, cluster.lab.controller)


@pytest.mark.parametrize(
    ("fault", "become"), [("pkill sshd", False), ("ip link set eth0 down", True)], ids=["dies", "hangs with become"]
)
def test_host_is_lost_during_the_connectivity_test(lab, fault, become):
    cluster = new_cluster(lab, THREE, become)
    replace_program(cluster["node1"], "hostname", fault)  # the connectivity test runs it, and the facts do not
    run = cluster.preflight()
    assert run.only("installer.unreachable", "fail")["hosts"] == [full("node1")]
    assert run.ids("fail") == {"installer.unreachable"}
    assert run.status != 0
    assert full("infra1") not in run.only("dns.host_record", "unknown")["hosts"]
    assert_jobs_end_at_their_alarm(cluster)


def test_command_that_never_returns_costs_only_its_own_checks(lab):
    cluster = Cluster(lab, SMALL)
    for program in ("ss", "hostname"):
        cluster["node1"].run(f"cp /usr/bin/{program} /run/{program}")
        replace_program(cluster["node1"], program, "sleep 600; :")
    run = cluster.preflight()
    assert cluster["node1"].run("pgrep -a sleep", check=False).stdout == ""
    cluster["node1"].run("cp /run/ss /usr/local/bin/ss")
    assert run.ids("fail", "warn") == set()
    assert names(run.only("ports.taken", "unknown"), "get ss")
    assert run.only("ports.taken", "unknown")["hosts"] == [full("node1")]
    assert "resolver.nameserver_dead" in run.ids("pass")
    assert cluster.leftovers() == ""


@WITH_AND_WITHOUT_BECOME
def test_login_that_prints_noise(lab, become):
    cluster = new_cluster(lab, SMALL, become)
    noise = r"""printf 'Caf\351 \033[1mrules\033[0m\nno end of line'; echo 'Authorised use only' >&2"""
    for name in SMALL:
        # Ansible's become needs whole lines.
        cluster[name].write(*(("/home/admin/.bashrc", f"{noise}; echo") if become else ("/root/.bashrc", noise)))
    assert_connects_cleanly(cluster.preflight())


def test_controller_is_killed_and_the_admin_runs_again_at_once(lab):
    cluster = Cluster(lab, SMALL)
    replace_program(cluster["node1"], "hostname", "touch /run/lab/testing; sleep 600; :")
    lab.controller.spawn("until [ -e /run/lab/testing ]; do sleep 0.05; done; pkill -9 -f 'ansible-playboo[k]|ss[h] '")
    assert "PLAY RECAP" not in cluster.preflight().output
    assert ":10250" in cluster.leftovers()
    replace_program(cluster["node1"], "hostname", f"echo {full('node1')}")

    again = cluster.preflight()
    assert again.ids("fail", "warn") == set()
    assert names(again.only("ports.taken", "unknown"), "interrupted")

    wait_until(lambda: cluster.leftovers() == "", lab.controller)
    assert cluster["node1"].run("pgrep -a sleep", check=False).stdout == ""


def test_controller_is_killed_while_facts_are_collected(lab):
    cluster = Cluster(lab, SMALL)
    after_masters_facts(cluster, "pkill -9 -f 'ansible-playboo[k]'")
    assert "PLAY RECAP" not in cluster.preflight().output
    assert_jobs_end_at_their_alarm(cluster)


def test_ssh_master_that_dies_after_the_facts(lab):
    cluster = Cluster(lab, SMALL)
    after_masters_facts(cluster, "pkill -f '^ss[h]: .*mux'")
    cluster.host_variables["node1"] = "ansible_ssh_args='-o ControlMaster=no'"  # it is in the middle of a command
    assert_connects_cleanly(cluster.preflight())


def test_controller_that_cannot_start_ssh_again_does_not_blame_the_host(lab):
    cluster = Cluster(lab, SMALL)
    (lab.dir / "ssh").symlink_to("/usr/bin/ssh")
    cluster.host_variables["master1"] = "ansible_ssh_executable=/run/lab/ssh"
    after_masters_facts(cluster, "rm /run/lab/ssh")
    run = cluster.preflight()
    assert run.ids("fail", "warn") == set()
    gap = run.only("dns.host_record", "unknown")
    assert {line["host"] for line in gap["evidence"]} == {full("master1")}
    assert names(gap, "controller", "No such file or directory")
    assert_jobs_end_at_their_alarm(cluster)


def test_ssh_master_that_expires_at_the_login(lab):
    cluster = Cluster(lab, SMALL)
    cluster.variables = "ansible_python_interpreter=/usr/bin/python3\nansible_ssh_executable=/run/lab/ssh"
    once = "mkdir /run/lab/once && echo 'mux_client_hello_exchange: write packet: Broken pipe' >&2 && exit 255"
    (lab.dir / "ssh").write_text(f'#!/bin/sh\n{once}\nexec ssh "$@"\n')
    (lab.dir / "ssh").chmod(0o755)
    assert cluster.preflight().ids("fail", "warn") == set()
    assert (lab.dir / "once").exists()


def test_host_that_refuses_the_last_login_is_lost(lab):
    cluster = Cluster(lab, SMALL)
    cluster.variables = "ansible_python_interpreter=/usr/bin/python3"
    cluster["node1"].write("/root/.bashrc", "echo >>/run/logins; [ $(wc -l </run/logins) != 3 ] || exit 255\n")
    run = cluster.preflight()
    assert run.only("installer.unreachable", "fail")["hosts"] == [full("node1")]
    assert run.ids("fail") == {"installer.unreachable"}


def test_ssh_retries_hold_for_every_login(lab):
    cluster = Cluster(lab, SMALL)
    cluster.variables = "ansible_ssh_retries=2\nansible_python_interpreter=/usr/bin/python3"
    cluster["node1"].write("/root/.bashrc", "echo >>/run/logins; [ $(wc -l </run/logins) != 2 ] || exit 255\n")
    assert_connects_cleanly(cluster.preflight())
