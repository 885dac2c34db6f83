"""The command as a program, with and without its playbook. tests/lab has it over SSH and against a real API."""

import json
import os
import pty
import re
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest

from tests.support.ansible_run import BIN, ROOT, run_playbook
from tests.support.command import COMMAND, comparable, flags, run_command
from tests.support.site4 import FILES, Plan

LOGS = ROOT / "examples/failed-install"
SITE = {"install_dir": "install", "lb_config": ["haproxy.cfg"], "dns_files": ["forward.zone"], "offline": True}
FAILS = f"sh -c 'cat {LOGS}/master0-console.txt; exit 3'"
# The command lines of the installer's supervisor, Ansible's worker, Ansible, and the command.
SAVE_ANCESTORS = "p=$$; for n in 1 2 3 4; do p=$(cut -d' ' -f4 /proc/$p/stat); cat /proc/$p/cmdline >>lines; done"
THROUGH_ANSIBLE = ["-i", "localhost,", "-c", "local"]


@pytest.fixture
def command(execute, tmp_path):
    Plan({**FILES, "broken.cfg": FILES["haproxy.cfg"].replace("*:443", "*:4")}).write(tmp_path)
    return partial(run_command, execute, tmp_path)


@pytest.mark.parametrize(
    ("job", "options", "fault", "status"),
    [
        ("postflight", {"kubeconfig": ["haproxy.cfg"]}, "cluster.kubeconfig", 1),
        ("install", {**SITE, "installer_command": FAILS, "etcd_dir": "/srv"}, "dns.missing_record", 1),
        ("preflight", {"evidence": str(ROOT / "tests/fixtures/schema-1/diagnosis/evidence.json")}, None, 0),
    ],
    ids=["postflight", "install", "replay"],
)
def test_same_findings_without_ansible_as_in_the_playbook(execute, command, tmp_path, job, options, fault, status):
    """test_cases.py has preflight and diagnose."""
    blocked = "import sys; sys.modules['ansible'] = None; sys.argv.pop(0); exec(open(sys.argv[0]).read())"
    local = run_command(lambda argv: execute([sys.executable, "-c", blocked, *argv]), tmp_path, job, *flags(options))
    playbook = run_playbook(execute, tmp_path, playbook=f"shiftready.openshift.{job}", **options)
    assert (local.status, playbook.status) == (status, 2 * status), local.output
    assert comparable(local) == comparable(playbook)
    assert fault in local.ids("fail") if fault else local.ids("fail")


def test_through_ansible_it_prints_the_same_whatever_the_configuration(command, tmp_path):
    odd = "{{ 1 + 1 }} {% if %}.cfg"
    (tmp_path / "broken.cfg").rename(tmp_path / odd)
    arguments = ["preflight", "install", "--offline", "--lb-config", odd, "--release", "4.10", "--skip", "dsn"]
    local = command(*arguments)
    other_copy = "collections/ansible_collections/shiftready/openshift/playbooks/preflight.yml"
    config = "[defaults]\nstdout_callback = oneline\nforce_color = true\ncollections_path = collections\n"
    Plan({"ansible.cfg": config, other_copy: "[]", "json.py": "raise SystemExit(9)"}).write(tmp_path)
    run = command(*arguments, *THROUGH_ANSIBLE)
    assert (run.status, run.stdout, run.stderr) == (1, local.stdout, local.stderr)
    assert odd in run.stdout


def test_vault_and_templates_work_and_no_secret_is_on_a_command_line(execute, command, tmp_path):
    Plan({"vault.yml": "my_file: broken.cfg\n", "key": "lab-vault-key"}).write(tmp_path)
    execute([BIN / "ansible-vault", "encrypt", "--vault-password-file", "key", "vault.yml"])
    variables = ["-e", "@vault.yml", "-e", "shiftready_lb_config={{ my_file }}", "-e", "my_token=Secret7Token"]
    arguments = ["install", "install", "--offline", "--fail-on", "never", *variables]

    locked = command(*arguments, "--", "true")
    assert (locked.status, locked.stdout, "no vault secrets" in locked.stderr) == (2, "", True), locked.output

    lines = ["sh", "-c", f"{SAVE_ANCESTORS}; echo the installer speaks"]
    run = command(*arguments, "--vault-password-file", "key", "-vvvv", "--format", "json", "--", *lines)
    assert (run.status, json.loads(run.stdout), "lb.listener" in run.ids("fail")) == (0, run.report, True), run.output
    assert [each in run.stderr for each in ("PLAY RECAP", "\nthe installer speaks\n", "Secret7")] == [True, True, False]
    seen = (tmp_path / "lines").read_text(errors="replace")
    assert ("launcher.py" in seen, seen.count("my_token=Secret7Token")) == (True, 1)  # as the user typed it


def test_wrong_variable_in_the_inventory_is_a_wrong_call(command, tmp_path):
    Plan({"hosts": "[lb]\nhelper shiftready_ofline=true\n"}).write(tmp_path)
    run = command("preflight", "-i", "hosts", "--offline")
    assert (run.status, run.stdout) == (2, "")
    assert re.fullmatch(r"Error: shiftready_ofline is not a variable.*\n", run.stderr)


def start(folder, *arguments, **details):
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "LANG": "C.UTF-8", **details.pop("env", {})}
    usual = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE, "start_new_session": True}
    usual["preexec_fn"] = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    return subprocess.Popen([COMMAND, *map(str, arguments)], cwd=folder, env=environment, **usual | details)


def test_closed_pipe_costs_neither_the_files_nor_the_status(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe, start(tmp_path, "diagnose", LOGS, stdout=pipe) as process:
        assert (process.communicate()[1], process.returncode) == (b"", 0)
    assert (tmp_path / "shiftready-report/report.html").exists()


def test_full_disk_is_an_error(tmp_path):
    with open("/dev/full", "wb") as full, start(tmp_path, "diagnose", LOGS, stdout=full) as process:
        assert (b"No space left" in process.communicate()[1], process.returncode) == (True, 2)


@pytest.mark.parametrize(("environment", "is_coloured"), [({}, True), ({"NO_COLOR": "1"}, False)], ids=str)
def test_colour_on_a_terminal(tmp_path, environment, is_coloured):
    ours, theirs = pty.openpty()
    shown = b""
    with start(tmp_path, "diagnose", LOGS, stdout=theirs, env=environment), open(ours, "rb", 0) as terminal:
        os.close(theirs)
        with suppress(OSError):  # the other side has closed
            while block := terminal.read(4096):
                shown += block
    assert (b"FAIL dns.missing_record" in shown, b"\x1b[31m" in shown) == (True, is_coloured)


def test_one_ctrl_d_ends_a_paste(tmp_path):
    ours, theirs = pty.openpty()
    with open(ours, "wb", 0) as terminal, open(theirs, "rb") as keyboard:
        terminal.write(b"dial tcp: lookup api.ocp.example.test on 192.0.2.5:53: no such host\n\x04")
        process = start(tmp_path, "diagnose", "-", stdin=keyboard, stdout=subprocess.PIPE)
        assert b"dns.missing_record" in process.communicate(timeout=60)[0]


@pytest.mark.usefixtures("command")
@pytest.mark.parametrize(
    ("arguments", "send", "number"),
    [([], os.killpg, signal.SIGINT), (THROUGH_ANSIBLE, os.kill, signal.SIGTERM)],
    ids=["Ctrl-C", "killed, with Ansible"],
)
def test_interrupt_ends_the_installer_without_a_traceback(tmp_path, arguments, send, number):
    installer = ["sh", "-c", "echo pid $$; exec sleep 100"]
    with start(tmp_path, "install", "install", "--offline", *arguments, "--", *installer) as process:
        pid = next(int(line.split()[1]) for line in process.stderr if line.startswith(b"pid "))
        send(process.pid, number)
        assert (process.stderr.read(), process.wait()) == (b"", -number)
    assert not Path(f"/proc/{pid}").exists()
