"""A run at its most talkative, with all that it prints, writes and puts into a process list."""

import json
import shutil

from tests.lab.network import PATH
from tests.support.ansible_run import BIN, run_playbook

_CONTROL = "control-of-the-watcher"
_TRACE = "--quiet=all --trace=execve,execveat --signal=none --string-limit=1000000"
# The tracer goes into the background and lets go of the output, since ssh's masters outlive the run.
_TRACED = f'exec strace --follow-forks {_TRACE} --daemonize --seccomp-bpf --output controller.trace "$@" 2>/dev/null'
_ENVIRONMENT = {"PATH": f"{BIN}:{PATH}", "ANSIBLE_LOG_PATH": "ansible.log", "ANSIBLE_SHOW_CUSTOM_STATS": "true"}


class Watcher:
    """It sees each program that starts on the controller under a run, or on one of the hosts under sshd."""

    def __init__(self, lab, hosts=()):
        self._lab, self._hosts = lab, hosts
        for host in hosts:
            host.trace_sshd(f"{_TRACE} --output /run/sshd.trace")

    def run(self, playbook, *arguments, environment=None, **variables):
        """The run, and its outputs by name. Variables go in a file, as they must if they hold a secret."""
        folder = self._lab.dir
        shutil.rmtree(folder / "shiftready-report", ignore_errors=True)
        (folder / "ansible.log").unlink(missing_ok=True)
        named = {f"shiftready_{name}": value for name, value in {"anonymize": True, **variables}.items()}
        (folder / "variables.json").write_text(json.dumps(named))
        controls = [f"/bin/true {_CONTROL}"]
        controls += [f"ssh {' '.join(self._lab.ssh_args)} {host.ip} {controls[0]}" for host in self._hosts]

        def execute(argv):
            script = f'"$@" 2>&1; status=$?; {"; ".join(controls)}; exit $status'
            command = ["sh", "-c", _TRACED, "-", "sh", "-c", script, "-", *argv]
            return self._lab.run(command, cwd=folder, env=_ENVIRONMENT | (environment or {}), check=False)

        run = run_playbook(
            execute, folder, "-vvv", "-e", "@variables.json", *arguments, playbook=f"shiftready.openshift.{playbook}"
        )
        files = [folder / "ansible.log", *(folder / "shiftready-report").rglob("*")]
        written = {str(path.relative_to(folder)): path.read_text() for path in files if path.is_file()}
        processes = {"processes of the controller": (folder / "controller.trace").read_text()}
        processes |= {f"processes of {host.name}": host.run("cat /run/sshd.trace").stdout for host in self._hosts}

        assert [name for name, text in processes.items() if f'["/bin/true", "{_CONTROL}"]' not in text] == []
        assert "shiftready_result" in run.output.partition("CUSTOM STATS")[2], run.output
        assert "PLAY RECAP" in written["ansible.log"]
        assert "shiftready-report/evidence-anonymous.json" in written
        return run, {"the terminal": run.output, **written, **processes}
