"""Logging in to hosts, and the gate when that fails."""

import pytest

from tests.lab.cluster import SMALL, Cluster, full, replace_program
from tests.support.ansible_run import names

GATED = """
- import_playbook: shiftready.openshift.preflight
- hosts: "*:localhost"
  gather_facts: false
  tasks:
    - {debug: {msg: installer started}, tags: install}
"""
IN_PRE_TASKS = """
- hosts: masters
  gather_facts: false
  become: true
  pre_tasks:
    - import_role: {name: shiftready.openshift.preflight}
  tasks:
    - debug: {msg: installer started}
"""


def as_admin(lab, sudoers, variables):
    cluster = Cluster(lab, SMALL)
    for name in SMALL:
        cluster[name].add_user("admin", sudoers=sudoers)
    cluster.variables = f"ansible_ssh_user=admin\n{variables}"
    return cluster


@pytest.mark.parametrize("spelling", ["ansible_become=true", "ansible_sudo=true"])
def test_become_in_each_spelling(lab, spelling):
    cluster = as_admin(lab, "admin ALL=(ALL) NOPASSWD: ALL", spelling)
    run = cluster.preflight()
    assert run.ids("fail", "warn") == set()
    assert "installer.become" in run.ids("pass")
    assert cluster.leftovers() == ""


def test_ssh_password_and_become_password_with_one_fork(lab):
    cluster = Cluster(lab, SMALL)
    for name in SMALL:
        cluster[name].add_user("admin", sudoers="admin ALL=(ALL) ALL", password="lab-login-8231")
        cluster[name].run("cp /etc/pam.d/sudo /etc/pam.d/sshd; sed -i s/publickey/password/ /run/sshd_config")
        cluster[name].run("pkill -HUP --oldest sshd")
    passwords = "ansible_password=lab-login-8231\nansible_become_password=lab-login-8231"
    cluster.variables = f"ansible_user=admin\nansible_become=true\n{passwords}"
    run = cluster.preflight("--forks", "1", "-vvv")
    assert run.ids("fail", "warn") == set(), run.output[-3000:]
    assert {"installer.become", "firewall.blocked"} <= run.ids("pass")
    assert "lab-login-8231" not in run.output
    assert cluster.leftovers() == ""


def test_become_from_the_command_line(lab):
    cluster = as_admin(lab, "admin ALL=(ALL) NOPASSWD: ALL", "")
    assert cluster.preflight().ids("fail") == {"installer.become"}
    assert cluster.preflight("-b").ids("fail") == set()


def test_refused_sudo_is_reported_and_the_rest_still_checked(lab):
    run = as_admin(lab, "", "ansible_become=true").preflight()
    assert run.ids("fail") == {"installer.become"}
    assert {"dns.host_record", "hostname.pod_name"} <= run.ids("pass")


@pytest.mark.parametrize("sudo", ["exec sleep 600", "cat >>/run/typed"], ids=["hangs", "waits for a password"])
def test_silent_sudo_is_sent_nothing_and_the_rest_still_checked(lab, sudo):
    cluster = as_admin(lab, "admin ALL=(ALL) NOPASSWD: ALL", "ansible_become=true")
    cluster.host_variables["node1"] = "ansible_ssh_timeout=5"
    cluster["node1"].run("install -m 666 /dev/null /run/typed")
    replace_program(cluster["node1"], "sudo", sudo)
    run = cluster.preflight()
    finding = run.only("installer.become", "fail")
    assert (finding["hosts"], names(finding, "Timeout")) == ([full("node1")], True), finding
    assert "firewall.blocked" in run.ids("pass")
    assert cluster["node1"].run("cat /run/typed").stdout == ""


def test_slow_login_that_prints_is_no_failure_of_sudo(lab):
    cluster = as_admin(lab, "admin ALL=(ALL) NOPASSWD: ALL", "ansible_become=true")
    cluster.host_variables["node1"] = "ansible_ssh_timeout=5"  # sudo gets two seconds more, and the login takes eight
    cluster["node1"].run("usermod -s /bin/bash admin")
    banner = "for n in $(seq 16); do echo 'Authorised use only' >&2; sleep 0.5; done\n"
    cluster["node1"].write("/home/admin/.bashrc", banner)
    assert cluster.preflight().ids("fail", "warn") == set()


@pytest.mark.parametrize("transfer", ["smart", "piped"])
def test_sudo_that_requires_a_terminal(lab, transfer):
    variables = f"ansible_become=true\nansible_ssh_transfer_method={transfer}"
    cluster = as_admin(lab, "Defaults requiretty\nadmin ALL=(ALL) NOPASSWD: ALL", variables)
    run = cluster.preflight()
    assert names(run.only("installer.become", "warn"), "requiretty")
    assert "firewall.blocked" in run.ids("pass")
    assert cluster.leftovers() == ""


@pytest.mark.parametrize("python", ["auto_silent", "/usr/bin/python3"])
def test_ssh_program_that_is_missing_is_no_fault_of_python(lab, python):
    cluster = Cluster(lab, SMALL)
    cluster.host_variables["node1"] = f"ansible_ssh_executable=/run/lab/absent ansible_python_interpreter={python}"
    finding = cluster.preflight().only("installer.unreachable", "fail")
    assert names(finding, "/run/lab/absent", "controller")
    assert not names(finding, "Python")


def test_host_without_python(lab):
    cluster = Cluster(lab, SMALL)
    cluster["node1"].run("rm -f /usr/bin/python* /usr/local/bin/python*")
    run = cluster.preflight()
    assert names(run.only("installer.unreachable", "fail"), "cannot run Python", full("node1"))
    assert run.ids("fail") == {"installer.unreachable"}


@pytest.mark.parametrize(
    ("down", "arguments"),
    [
        (["node1"], []),
        (SMALL, []),
        (["node1"], ["--limit", full("node1")]),
        (["master1"], ["--tags", "install"]),
    ],
)
def test_dead_hosts_close_the_gate(lab, down, arguments):
    cluster = Cluster(lab, SMALL)
    for name in down:
        cluster[name].run("pkill sshd")
    run = cluster.play(GATED, *arguments)
    assert run.only("installer.unreachable", "fail")["hosts"] == list(map(full, down))
    assert run.ids("fail") == {"installer.unreachable"}
    assert run.status != 0
    assert "installer started" not in run.output


def test_hosts_outside_the_limit_are_listed_as_not_checked(lab):
    run = Cluster(lab, SMALL).play(GATED, "--limit", full("node1"))
    assert run.only("installer.unreachable", "skipped")["hosts"] == [full("master1")]
    assert (run.ids("fail", "warn"), run.report["verdict"]) == (set(), "incomplete")
    assert "installer started" in run.output


def test_role_in_pre_tasks(lab):
    cluster = Cluster(lab, SMALL)
    run = cluster.play(IN_PRE_TASKS)
    assert run.only("installer.unreachable", "skipped")["hosts"] == [full("node1")]
    assert "installer started" in run.output

    cluster["master1"].run("echo master_1 >/proc/sys/kernel/hostname")
    run = cluster.play(IN_PRE_TASKS)
    assert "hostname.characters" in run.ids("fail")
    assert "installer started" not in run.output
