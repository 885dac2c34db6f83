"""Which Ansible and which openshift-ansible the installer command would run. The installer is never started."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from ...decoding import decode
from ...errors import InputError
from ...evidence.inventory import InstallerCommand
from ...knowledge.releases import Release

_TIMEOUT_SECONDS = 20
_HARMLESS_PREFIX = re.compile(r"(?:\S*/)?(?:env|nice|nohup|python[\d.]*)|\w+=.*")
ASSIGNMENT = re.compile(r"\w+=.*", re.DOTALL)
_RPM_ROOT = Path("/usr/share/ansible/openshift-ansible")


def own_environment() -> dict[str, str]:
    """The environment without the settings of the Ansible that runs this collection."""
    own = ("ANSIBLE_", "_ANSIBLE", "PYTHON")
    return {name: value for name, value in os.environ.items() if not name.startswith(own)}


def describe_installer(command: list[str]) -> InstallerCommand:
    return replace(_ansible_of(command), release=_release_of(command)) if command else InstallerCommand()


def split_assignments(command: list[str]) -> tuple[dict[str, str], list[str]]:
    """The leading NAME=value words, and the rest. As arguments of env they would show in the process list."""
    leading = list(takewhile(ASSIGNMENT.fullmatch, command[:-1]))
    return dict(word.split("=", 1) for word in leading), command[len(leading) :]


def _output(command: list[str]) -> str:
    assigned, argv = split_assignments(command)
    done = subprocess.run(
        argv,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env=own_environment() | assigned,
        timeout=_TIMEOUT_SECONDS,
        check=False,
    )
    return decode(done.stdout) if done.returncode == 0 else ""


def program_position(command: list[str]) -> int:
    return next((i for i, word in enumerate(command) if not _HARMLESS_PREFIX.fullmatch(word)), 0)


def _ansible_of(command: list[str]) -> InstallerCommand:
    position = program_position(command)
    program = os.path.expanduser(command[position])
    if position == 0 and not shutil.which(program):
        return InstallerCommand(program, missing=True)
    # Any other program might ignore --version and start an install.
    if not Path(program).name.startswith("ansible-playbook"):
        return InstallerCommand(program, error="it is not ansible-playbook, so its Ansible version cannot be queried")
    try:
        output = _output([*command[:position], program, "--version"])
    except (OSError, subprocess.TimeoutExpired):
        output = ""
    if not (found := re.search(r"(?m)^ansible\S* (?:\[core )?(\d+(?:\.\d+)+)", output)):
        return InstallerCommand(program, error="it did not answer --version")
    return InstallerCommand(shutil.which(program) or program, ansible=found[1])


def _release_of(command: list[str]) -> str | None:
    """From the checkout or the package that contains the command's playbook."""
    playbooks = (Path(os.path.expanduser(word)).absolute() for word in command if word.endswith((".yml", ".yaml")))
    for folder in (folder for playbook in playbooks for folder in playbook.parents):
        try:
            if folder == _RPM_ROOT:
                text = _output(["rpm", "-q", "--qf", "Version: %{VERSION}", "openshift-ansible"])
            else:
                text = decode((folder / "openshift-ansible.spec").read_bytes())
            if found := re.search(r"(?m)^Version:\s+(\S+)", text):
                Release.parse(found[1])
                return found[1]
        except (OSError, subprocess.TimeoutExpired, InputError):
            continue
    return None
