"""The command where it needs Ansible for SSH or sudo. test_discovery.py has it with a vantage host."""

import sys
from functools import partial
from pathlib import Path

from tests.lab.cluster import NOT_MODELLED, SMALL, Cluster
from tests.lab.site import LiveSite
from tests.lab.test_diagnose import DIRECTORY_ALONE, add_bootstrap
from tests.support.ansible_run import ROOT
from tests.support.command import run_command
from tests.support.site4 import FILES, Plan


def test_over_ssh_with_a_sudo_password(lab):
    cluster = Cluster(lab, SMALL)
    for name in cluster.names:
        cluster[name].add_user("admin", sudoers="admin ALL=(ALL) ALL", password="lab-login-8231")
    cluster.write_inventory()

    def execute(argv):
        """With no terminal, Ansible reads the password from standard input."""
        return lab.run(["setsid", "--wait", *argv], cwd=lab.dir, stdin="lab-login-8231\n", check=False)

    arguments = ["-i", "hosts", "-u", "admin", "-bK", "--release", "3.11.570", "--skip", ",".join(NOT_MODELLED)]
    run = run_command(execute, lab.dir, "preflight", *arguments)
    assert (run.status, run.ids("fail", "warn")) == (0, set()), run.output
    assert {"installer.become", "firewall.blocked"} <= run.ids("pass")
    assert [words for words in ("TASK [", "PLAY", "lab-login-8231") if words in run.output] == []


def open_the_way_to_python(lab):
    """It may lie in root's home. An overlay shows that folder with another mode, in the lab alone."""
    paths = (Path(sys.executable), Path(sys.executable).resolve(), ROOT / "plugins")
    closed = sorted({folder for path in paths for folder in path.parents if not folder.stat().st_mode & 1})
    for number, folder in enumerate(closed):
        upper, work = f"/run/up/{number}", f"/run/work/{number}"
        lab.run(["mkdir", "-m755", upper, work])
        lab.run(["mount", "-toverlay", f"-olowerdir={folder},upperdir={upper},workdir={work}", "overlay", str(folder)])


def test_become_reads_the_files_of_this_machine_as_root(lab):
    Plan({"install/install-config.yaml": FILES["install/install-config.yaml"]}).write(lab.dir)
    lab.controller.write("/etc/haproxy/haproxy.cfg", FILES["haproxy.cfg"].replace("*:443", "*:4"))
    lab.controller.add_user("admin", sudoers="admin ALL=(ALL) NOPASSWD: ALL")
    lab.run(f"chmod 600 /etc/haproxy/haproxy.cfg; chown -R admin {lab.dir}; usermod -d {lab.dir} admin")
    open_the_way_to_python(lab)

    def execute(argv):
        return lab.run(["setpriv", "--reuid=admin", "--regid=admin", "--clear-groups", *argv], cwd=lab.dir, check=False)

    preflight = partial(run_command, execute, lab.dir, "preflight", "install", "--offline")
    assert "installer.discovery" in preflight().ids("unknown")
    unknown_method = preflight("-b", "--become-method", "absent")
    assert (unknown_method.status, "Invalid become method" in unknown_method.stderr) == (1, True), unknown_method.output
    run = preflight("-b")
    assert (run.status, "lb.listener" in run.ids("fail")) == (1, True), run.output
    lab.controller.write("/etc/sudoers", "")
    refused = preflight("-b")
    assert "installer.discovery" in refused.ids("unknown")
    assert refused.stderr.startswith("Warning: become failed on localhost"), refused.output


def test_failed_install_gets_the_journals_over_ssh(lab):
    LiveSite(lab, DIRECTORY_ALONE)
    error = "pinging container registry quay.io: unauthorized: authentication required"
    add_bootstrap(lab, (), f"Mar 02 10:00:00 bootstrap release-image-download.sh[7]: docker://quay.io/a: {error}\n")
    execute = partial(lab.run, cwd=lab.dir, env={"ANSIBLE_PRIVATE_KEY_FILE": str(lab.key)}, check=False)
    arguments = ["--fail-on", "never", "--no-discover", "--", "sh", "-c", "echo ran >>runs; exit 1"]
    run = run_command(execute, lab.dir, "install", "install", *arguments)
    assert (run.status, run.findings[0]["id"]) == (1, "registry.login"), run.output
    assert ((lab.dir / "runs").read_text(), run.stdout.count("Report: ")) == ("ran\n", 1)
