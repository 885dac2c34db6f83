"""Faults that strike while a preflight runs. Those that are there from the start are in test_access.py."""

import pytest

from tests.lab.cluster import SMALL, Cluster, full, replace_program
from tests.lab.network import wait_until
from tests.support.ansible_run import names
from tests.support.judging import assert_connects_cleanly

THREE = (*SMALL, "infra1")
# With a password to send, ssh alone does not reach a host, and each takes tasks of its own.
BOTH_WAYS = pytest.mark.parametrize("way", ["", "ansible_become=true\nansible_become_pass=any"], ids=["led", "tasks"])


def once_master_is_surveyed(cluster, fault):
    """The node's login is held back until then, so that the rehearsal cannot start."""
    cluster.variables = "ansible_python_interpreter=/usr/bin/python3"
    cluster["node1"].write("/root/.bashrc", "until [ -e /run/lab/struck ]; do sleep 0.05; done\n")
    surveyed = "ls ~/.ansible/tmp/*/shiftready-*/ssh-*"
    cluster.lab.controller.spawn(f"until {surveyed}; do sleep 0.05; done; {fault}; touch /run/lab/struck")


@BOTH_WAYS
@pytest.mark.parametrize("fault", ["pkill sshd", "ip link set eth0 down"], ids=["dies", "hangs"])
def test_host_is_lost_during_the_rehearsal(lab, fault, way):
    cluster = Cluster(lab, THREE)
    cluster.variables = way
    replace_program(cluster["node1"], "hostname", fault)  # the rehearsal calls it, and the survey does not
    run = cluster.preflight()
    assert run.only("installer.unreachable", "fail")["hosts"] == [full("node1")]
    assert run.ids("fail") == {"installer.unreachable"}
    assert run.status != 0
    assert full("infra1") not in run.only("dns.host_record", "unknown")["hosts"]
    assert (f"ok: [{full('infra1')}]" in run.output.partition("Start each host by itself")[2]) == bool(way)
    wait_until(lambda: cluster.leftovers() == "", lab.controller)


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
    assert "Fetching results: 1 of 2 hosts" in run.output
    assert cluster.leftovers() == ""


@BOTH_WAYS
def test_login_that_prints_noise(lab, way):
    cluster = Cluster(lab, SMALL)
    cluster.variables = way
    noise = r"""printf 'Caf\351 \033[1mrules\033[0m\nno end of line'; echo 'Authorised use only' >&2"""
    for name in SMALL:
        cluster[name].write("/root/.bashrc", noise + ("; echo" if way else ""))  # Ansible's become needs whole lines
    assert_connects_cleanly(cluster.preflight())


def test_controller_is_killed_and_the_admin_runs_again_at_once(lab):
    cluster = Cluster(lab, SMALL)
    replace_program(cluster["node1"], "hostname", "touch /run/lab/rehearsing; sleep 600; :")
    lab.controller.spawn(
        "until [ -e /run/lab/rehearsing ]; do sleep 0.05; done; pkill -9 -f 'ansible-playboo[k]|ss[h] '"
    )
    assert "PLAY RECAP" not in cluster.preflight().output
    assert ":10250" in cluster.leftovers()
    replace_program(cluster["node1"], "hostname", f"echo {full('node1')}")

    again = cluster.preflight()
    assert again.ids("fail", "warn") == set()
    assert names(again.only("ports.taken", "unknown"), "interrupted")

    wait_until(lambda: cluster.leftovers() == "", lab.controller)
    assert cluster["node1"].run("pgrep -a sleep", check=False).stdout == ""


def test_controller_is_killed_while_a_surveyed_host_waits(lab):
    cluster = Cluster(lab, SMALL)
    once_master_is_surveyed(cluster, "pkill -9 -f 'ansible-playboo[k]'")
    assert "PLAY RECAP" not in cluster.preflight().output
    wait_until(lambda: cluster.leftovers() == "", lab.controller)


def test_session_that_breaks_after_the_survey_costs_only_a_login(lab):
    cluster = Cluster(lab, SMALL)
    cluster["master1"].write("/root/.bashrc", "echo >>/run/lab/logins\n")
    once_master_is_surveyed(cluster, f"pkill -f '^ss[h] .* {cluster['master1'].ip} '")
    run = cluster.preflight()
    assert_connects_cleanly(run)
    assert lab.run("cat /run/lab/logins").stdout == "\n\n"


def test_controller_that_cannot_start_ssh_again_does_not_blame_the_host(lab):
    cluster = Cluster(lab, SMALL)
    (lab.dir / "ssh").symlink_to("/usr/bin/ssh")
    cluster.host_variables["master1"] = "ansible_ssh_executable=/run/lab/ssh"
    once_master_is_surveyed(cluster, "rm /run/lab/ssh; pkill -f '^/run/lab/ss[h] '")
    run = cluster.preflight()
    assert run.ids("fail", "warn") == set()
    gap = run.only("dns.host_record", "unknown")
    assert {line["host"] for line in gap["evidence"]} == {full("master1")}
    assert names(gap, "controller", "No such file or directory")
    wait_until(lambda: cluster.leftovers() == "", lab.controller)


def test_session_that_is_still_ending_costs_only_a_login(lab):
    cluster = Cluster(lab, SMALL)
    replace_program(cluster["node1"], "df", "sleep 600; :")  # after a command that hangs, Python does not linger
    replace_program(cluster["node1"], "slow-logout", '/usr/bin/python3 "$@"; sleep 3')
    cluster.host_variables["node1"] = "ansible_python_interpreter=/usr/bin/slow-logout"
    assert_connects_cleanly(cluster.preflight())


def test_ssh_master_that_expires_at_the_login(lab):
    cluster = Cluster(lab, SMALL)
    cluster.variables = "ansible_python_interpreter=/usr/bin/python3\nansible_ssh_executable=/run/lab/ssh"
    once = "mkdir /run/lab/once && echo 'mux_client_hello_exchange: write packet: Broken pipe' >&2 && exit 255"
    (lab.dir / "ssh").write_text(f'#!/bin/sh\n{once}\nexec ssh "$@"\n')
    (lab.dir / "ssh").chmod(0o755)
    assert cluster.preflight().ids("fail", "warn") == set()
    assert (lab.dir / "once").exists()


def test_results_arrive_although_a_further_login_is_refused(lab):
    cluster = Cluster(lab, SMALL)
    refuse_logins = "echo 'sleep 2; exit 1' >/root/.bashrc"
    replace_program(cluster["node1"], "hostname", f"{refuse_logins}; sleep 3; echo {full('node1')}")
    assert_connects_cleanly(cluster.preflight())


def test_ssh_retries_hold_for_every_login(lab):
    cluster = Cluster(lab, SMALL)
    cluster.variables = "ansible_ssh_retries=2\nansible_python_interpreter=/usr/bin/python3"
    cluster["node1"].write("/root/.bashrc", "echo >>/run/logins; [ $(wc -l </run/logins) != 2 ] || exit 255\n")
    assert_connects_cleanly(cluster.preflight())
