"""The guarded install around shell scripts, offline. tests/lab has it around a real Ansible 2.9."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest

from tests.playbooks.conftest import _without_network
from tests.support.ansible_run import BIN, ROOT, run_playbook
from tests.support.judging_runs import assert_replays, saved
from tests.support.site4 import FILES, OPTIONS, Plan

INSTALL = "shiftready.openshift.install"
LOG = "shiftready-report/installer.log"


@pytest.fixture
def install(offline):
    def run(script, *arguments, files=None, **options):
        files = {**FILES, "installer": f"touch started\n{script}\n", **(files or {})}
        options = {**OPTIONS, "installer_command": ["sh", "installer"], "playbook": INSTALL, **options}
        return offline(*arguments, files=files, **options)

    return run


def test_fault_keeps_the_installer_from_starting(install, tmp_path):
    run = install("", "--tags", "other", lb_config="absent.cfg")
    assert (run.status, run.ids("fail")) == (2, {"lb.file"})
    assert "preflight did not pass" in run.only("installer.run", "skipped")["message"]
    assert not (tmp_path / "started").exists()
    assert_replays(tmp_path, run)


def test_check_mode_does_not_start_it(install, tmp_path):
    run = install("", "--check")
    assert (run.status, "check mode" in run.only("installer.run", "skipped")["message"]) == (0, True)
    assert not (tmp_path / "started").exists()


def test_wrong_input_is_refused_before_anything_runs(install, tmp_path):
    play = f"- {{hosts: localhost, gather_facts: false, strategy: free, roles: [{INSTALL}]}}"
    runs = {
        "Set shiftready_installer_command": install("", installer_command=[]),
        "Install cannot run under strategy: free": install("", files={"play.yml": play}, playbook="play.yml"),
        "The installer was not started": install("", report_dir="haproxy.cfg/report"),
    }
    assert [words for words, run in runs.items() if run.status != 2 or words not in run.output] == []
    assert not (tmp_path / "started").exists()


def test_failure_is_diagnosed_from_the_log_in_one_report(install, tmp_path):
    example = ROOT / "examples/failed-install"
    script = f'cat {example}/installer.txt; printf "{{{{ 7 * 7 }}}} \\033]0;title\\007\\b $2 $TOKEN"; exit 3'
    command = ["sh", "installer", "--password", "correct horse", "--plain=an-argument"]
    run = install(
        script,
        "-vvv",
        installer_command=command,
        installer_environment={"TOKEN": "battery-staple"},
        logs=str(example / "master0-console.txt"),
        skip=["installer"],
        fail_on="never",
    )
    assert (run.status, run.findings[0]["id"]) == (2, "dns.missing_record"), run.output
    ended = run.only("installer.run", "fail")
    assert ("status 3" in ended["message"], ended["caused_by"]) == (True, "dns.missing_record")
    assert ended["evidence"][-1]["text"] == "{{ 7 * 7 }} \\x08 [hidden] [hidden]"
    assert "The installer FAILED. CAUSE: dns.missing_record" in run.output
    assert run.output.count("Report: ") == 1
    assert not [word for word in ("horse", "staple", "an-argument", "\x1b") if word in run.output + saved(tmp_path)]
    assert (tmp_path / LOG).stat().st_mode & 0o777 == 0o600
    assert_replays(tmp_path, run)


def test_password_that_the_installer_makes_is_hidden(install, tmp_path):
    folder = OPTIONS["install_dir"]
    script = f"""echo early Newly4Made; until grep -q early {LOG}; do sleep 0.1; done
        mkdir -p {folder}/auth; printf Newly4Made > {folder}/auth/kubeadmin-password
        echo 'level=fatal msg="late Newly4Made"'; exit 1"""
    run = install(script)
    log = (tmp_path / LOG).read_text()
    assert ("early [hidden]" in log, "late [hidden]" in log) == (True, True)
    assert "Newly4Made" not in run.output.replace("early Newly4Made", "", 1) + saved(tmp_path)


def test_files_that_preflight_read_are_not_listed_as_unused_by_postflight(install):
    assert [each for each in install("").report["inputs"] if "unused" in each] == []


def test_program_that_does_not_exist(install):
    run = install("", installer_command=["./absent", "--token=hunter2"])
    assert run.status == 2
    assert "cannot be started: No such file" in run.only("installer.run", "fail")["evidence"][0]["text"]


def test_step_that_leaves_no_cluster_is_not_followed_by_postflight(install):
    run = install("", installer_command=["sh", "installer", "wait-for", "bootstrap-complete"])
    assert (run.status, "installer.postflight" in run.ids("skipped")) == (0, True)
    assert "cluster.api" not in run.ids("skipped")


def test_none_of_our_settings_reach_it(execute, tmp_path):
    Plan({**FILES, "ansible.cfg": "[defaults]\nforks = 3\n"}).write(tmp_path)
    child = tmp_path / "old/ansible-playbook"
    child.parent.mkdir()
    child.write_text('#!/bin/sh\nenv >seen; cat "$ANSIBLE_CONFIG" >config; sleep 200 & echo $! >daemon\n')
    child.chmod(0o755)
    ours = [f"PATH={BIN}:/usr/bin:/bin", f"VIRTUAL_ENV={BIN.parent}", "PYTHONPATH=/ours", "ANSIBLE_TASK_TIMEOUT=100"]
    options = {**OPTIONS, "installer_command": [str(child)], "installer_environment": {"ANSIBLE_FORKS": 7}}
    run = run_playbook(lambda argv: execute(["env", *ours, "KEPT=yes", *argv]), tmp_path, playbook=INSTALL, **options)
    os.kill(int((tmp_path / "daemon").read_text()), signal.SIGKILL)  # it is still there, and did not hold up the run
    seen = dict(line.split("=", 1) for line in (tmp_path / "seen").read_text().splitlines())
    assert (run.status, seen["KEPT"], seen["PATH"], seen["ANSIBLE_FORKS"]) == (0, "yes", "/usr/bin:/bin", "7")
    assert {name for name in seen if "ANSIBLE" in name or "PYTHON" in name or "ENV" in name} == {
        "ANSIBLE_CONFIG",
        "ANSIBLE_FORKS",
    }
    assert (tmp_path / "config").read_text() == ""


def is_alive(process):
    stat = Path(f"/proc/{process}/stat")
    try:
        return stat.read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "killed"])
def test_output_is_live_and_no_orphan_is_left(tmp_path, number):
    script = """
        trap 'echo tidying up; exit 1' INT
        echo $$ >>processes
        (setsid sh -c 'trap "" INT TERM; echo $$ >>processes; echo under way; exec sleep 200' &)
        for tick in $(seq 600); do sleep 0.1; done
    """
    Plan({**FILES, "installer": script}).write(tmp_path)
    options = {f"shiftready_{name}": value for name, value in OPTIONS.items()}
    extra = json.dumps({**options, "shiftready_installer_command": ["sh", "installer"]})
    with subprocess.Popen(
        [*_without_network(), "env", "--default-signal=INT", BIN / "ansible-playbook", INSTALL, "-e", extra],
        cwd=tmp_path,
        env={"PATH": os.environ["PATH"], "HOME": str(tmp_path), "LANG": "C.UTF-8"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    ) as ansible:
        assert "under way\n" in ansible.stdout
        os.killpg(ansible.pid, number)
        assert ansible.wait(120) != 0
    processes = (tmp_path / "processes").read_text().split()
    deadline = time.monotonic() + (120 if number == signal.SIGKILL else 0)  # after Ctrl-C, Ansible has waited for them
    while any(map(is_alive, processes)) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert (len(processes), list(filter(is_alive, processes))) == (2, [])
    assert number == signal.SIGKILL or "tidying up" in (tmp_path / LOG).read_text()


def test_postflight_offline_proves_nothing(offline):
    run = offline(files=FILES, playbook="shiftready.openshift.postflight", **OPTIONS)
    assert (run.status, run.report["verdict"], run.ids("pass")) == (2, "incomplete", set())


def test_postflight_without_a_cluster_fails(offline):
    run = offline(playbook="shiftready.openshift.postflight", offline=False, wait=600)
    assert (run.status, run.ids("fail"), run.ids("pass")) == (2, {"cluster.kubeconfig"}, set())
