"""Diagnose lends nothing to a machine whose host key it does not check, and a killed run leaves no secret."""

import json
import signal

import pytest

from tests.lab.network import wait_until
from tests.lab.site import LiveSite
from tests.lab.test_booted import booted_site
from tests.lab.test_diagnose import DIAGNOSE, DIRECTORY_ALONE, add_bootstrap
from tests.support.ansible_run import BIN, PREFLIGHT, run_playbook
from tests.support.installer_output import AUTH
from tests.support.planting import Planted

AGENT = {"SSH_AUTH_SOCK": "/run/agent"}
LENDS = "-o ForwardAgent=yes -o ControlMaster=auto -o ControlPersist=60 -o ControlPath=/run/shared"
NOTES = 'echo "agent=${SSH_AUTH_SOCK:+yes} port=$(ss -Hltn sport = :7007 | wc -l)" >>/tmp/logins\n'


@pytest.mark.parametrize(
    ("variables", "config"),
    [
        ({"ansible_ssh_args": f"{LENDS} -R 7007:127.0.0.1:7007"}, ""),
        ({"ansible_ssh_common_args": "-A -S /run/shared", "ansible_ssh_extra_args": "-AXK -R 7007:127.0.0.1:7007"}, ""),
        ({}, "ForwardAgent yes\nControlPath /run/shared\nRemoteForward 7007 127.0.0.1:7007\n"),
    ],
    ids=["ssh_args", "flags", "ssh_config"],
)
def test_nothing_is_forwarded(lab, variables, config):
    site = LiveSite(lab, DIRECTORY_ALONE)
    host = add_bootstrap(lab)
    host.write("/etc/ssh/sshrc", NOTES)
    lab.controller.spawn(["ssh-agent", "-D", "-a", AGENT["SSH_AUTH_SOCK"]], says="SSH_AUTH_SOCK")
    lab.run(["ssh-add", str(lab.key)], env=AGENT)
    lab.run(f"ssh {' '.join(lab.ssh_args)} {LENDS} core@{host.ip} true >/dev/null 2>&1", env=AGENT)  # the user's own
    lab.controller.write("/etc/ssh/ssh_config", config)

    def execute(argv):
        return lab.run(argv, env=AGENT, cwd=lab.dir, check=False)

    run = run_playbook(execute, lab.dir, "-e", json.dumps(variables), playbook=DIAGNOSE, **site.plan.options)
    assert run.status == 0, run.output
    assert host.run("cat /tmp/logins").stdout.splitlines() == ["agent=yes port=0", "agent= port=0"]
    assert host.log.read_text().count("Accepted publickey for core") == 2


@pytest.mark.parametrize("number", [signal.SIGHUP, signal.SIGTERM, signal.SIGKILL], ids=lambda number: number.name)
def test_a_killed_run_leaves_no_secret(lab, number):
    """Booted nodes get the pull secret in a later task than the one that reads it."""
    site, planted = booted_site(lab), Planted()
    planted.add("the pull secret", AUTH)
    lab.hosts["master0"].write("/etc/ssh/sshrc", "touch /tmp/reached; sleep 60\n")
    options = {f"shiftready_{name}": value for name, value in site.plan.options.items()}
    (lab.dir / "options.json").write_text(json.dumps(options))
    lab.controller.spawn(
        f"cd {lab.dir}; echo $$ >pid; exec {BIN}/ansible-playbook {PREFLIGHT} -i hosts -e @options.json"
    )
    wait_until(lambda: lab.hosts["master0"].succeeds("test -e /tmp/reached"), lab.controller)
    before = {str(path): path.read_text("latin-1") for path in lab.dir.glob(".ansible/tmp/*/shiftready-*/*")}
    lab.run(f"kill -{int(number)} $(cat {lab.dir}/pid)")
    after = {str(path): path.read_text("latin-1") for path in lab.dir.glob(".ansible/tmp/**/*") if path.is_file()}
    assert [name for name in before if "/secrets-" in name]
    assert planted.leaks(before) + planted.leaks(after) == []
