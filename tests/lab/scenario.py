"""A lab that lasts from Molecule's create step to its destroy step.

    python -m tests.lab.scenario create FOLDER SCENARIO
    python -m tests.lab.scenario destroy FOLDER
    python -m tests.lab.scenario run FOLDER ANSIBLE_PLAYBOOK ARGUMENT...

FOLDER is Molecule's ephemeral directory. A detached process keeps the lab, and holds a lock on a file in FOLDER. It
ends when that file is deleted, so no process id is ever trusted, and `molecule reset` leaves nothing either.
"""

import fcntl
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path

from tests.lab.needs import obstacle
from tests.lab.network import PATH, Lab

LOCK, LINK, ENTRY = "lab.lock", "lab", "entry.json"
PROGRAMS = {
    "preflight": "dnsmasq",
    "preflight_openshift4": "named haproxy nginx dhcpd in.tftpd",
    "diagnose": "dnsmasq nft",
    "postflight": "named haproxy nginx nft kube-apiserver etcd",
    "install": "dnsmasq haproxy kube-apiserver etcd ansible-playbook",
}
# Proxies and SSH agents mean nothing in the lab.
_INHERITED = ("ANSIBLE_", "MOLECULE_", "PYTHON", "TERM", "NO_COLOR")


def create(folder, scenario):
    if reason := obstacle(PROGRAMS[scenario]):
        sys.exit(f"The scenario {scenario} runs in the lab, and {reason}. See docs/molecule.md.")
    if missing := [package for package in ("jsonschema", "pytest") if not find_spec(package)]:
        sys.exit(f"The lab needs the Python packages {' and '.join(missing)}. Run: scripts/setup molecule")
    destroy(folder)
    keeper = subprocess.Popen(
        ["unshare", "--net", sys.executable, "-m", __spec__.name, "keep", folder, scenario],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        start_new_session=True,
    )
    output = keeper.stdout.read()  # ends when the lab is ready, or the keeper has failed
    if not _is_ready(folder):
        destroy(folder)
        sys.exit(f"The lab did not start.\n{output}")


def keep(folder, scenario):
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    lock = os.open(folder / LOCK, os.O_CREAT | os.O_WRONLY, 0o600)  # stays open until this process ends
    fcntl.flock(lock, fcntl.LOCK_EX)
    from tests.lab import scenario_sites  # slow, and the other commands do without it

    with Lab() as lab:
        (folder / LINK).symlink_to(lab.dir)
        getattr(scenario_sites, scenario)(lab)
        entry = {"command": lab.controller.command([], cwd=lab.dir), "environment": lab.controller.env}
        (lab.dir / ENTRY).write_text(json.dumps(entry))
        with open(os.devnull, "w") as nowhere:
            os.dup2(nowhere.fileno(), 1)
            os.dup2(nowhere.fileno(), 2)
        while os.fstat(lock).st_nlink:
            time.sleep(0.2)


def destroy(folder):
    if (folder / LOCK).exists():
        with (folder / LOCK).open() as lock:
            (folder / LOCK).unlink()
            fcntl.flock(lock, fcntl.LOCK_EX)
    if (folder / LINK).is_symlink():
        shutil.rmtree((folder / LINK).resolve(), ignore_errors=True)  # still there if the keeper was killed
        (folder / LINK).unlink()


def run(folder, program, *arguments):
    """Runs ansible-playbook on the lab's controller, with the lab's inventory."""
    if not _is_ready(folder):
        sys.exit(
            "The lab of this scenario is not running. Start again with `molecule destroy` and `molecule converge`."
        )
    lab = (folder / LINK).resolve()
    entry = json.loads((lab / ENTRY).read_text())
    environment = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED)}
    environment |= entry["environment"] | {"PATH": f"{Path(program).parent}:{PATH}", "SHIFTREADY_LAB": str(lab)}
    command = [*entry["command"], program, f"--inventory={lab}/hosts", *arguments]
    os.execve(command[0], command, environment)


def _is_ready(folder):
    try:
        with (folder / LOCK).open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return (folder / LINK / ENTRY).exists()
    except FileNotFoundError:
        pass
    return False


if __name__ == "__main__":
    action = {"create": create, "keep": keep, "destroy": destroy, "run": run}[sys.argv[1]]
    action(Path(sys.argv[2]), *sys.argv[3:])
