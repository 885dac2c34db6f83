"""The installer's command line and environment."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Mapping
from pathlib import Path

from ..collect.openshift3.installer import ASSIGNMENT, own_environment, program_position, split_assignments

_OWN_VARIABLES = ("VIRTUAL_ENV", "VIRTUAL_ENV_PROMPT", "__PYVENV_LAUNCHER__")
_CONFIG = "ansible.cfg"
_CHECKOUT_FILES = "playbooks/deploy_cluster.yml", "playbooks/byo/config.yml"
# A command with one of these, and none of the words that finish an install, leaves no cluster to check.
_PARTIAL_STEPS = re.compile(
    r"\b(?:bootstrap-complete|prerequisites\.yml"
    r"|create (?:manifests|ignition-configs|image|single-node-ignition-config))\b"
)
_FINAL_STEPS = re.compile(r"install-complete|deploy_cluster|create cluster")
_OPTION_WITH_FILE = re.compile(r"(?<!\S)(?:-[ie]|--inventory(?:-file)?|--extra-vars|--vault-[\w-]+)[ =]?\S+")


def argv_of(command: list[str]) -> list[str]:
    """As a shell would read it. The program is searched for on the user's PATH, as in preflight."""
    assigned, words = split_assignments([os.path.expanduser(word) for word in command])
    return [shutil.which(words[0], path=assigned.get("PATH")) or words[0], *words[1:]]


def program_of(command: list[str]) -> str:
    word = command[program_position(command)]
    return "The installer" if ASSIGNMENT.fullmatch(word) else Path(word).name


def partial_step(command: list[str]) -> str:
    """In a shell command line, only the last command counts."""
    line = _OPTION_WITH_FILE.sub("", re.split(r"&&|;(?=\s*\S)", " ".join(command))[-1])
    found = _PARTIAL_STEPS.search(line)
    has_more = found and re.search(r"\.ya?ml\b", line[found.end() :])
    return found[0] if found and not has_more and not _FINAL_STEPS.search(" ".join(command)) else ""


def outdated_checks(command: list[str], *, has_bootstrapped: bool) -> list[str]:
    """The checks that no longer matter to a command that waits for an install that has begun."""
    line = " ".join(command)
    only_waits = "wait-for" in line and not re.search(r"\bcreate\b", line)
    outdated = ["address.taken"] if only_waits else []  # the cluster's own machines may have the addresses
    is_last_wait = has_bootstrapped and only_waits and "install-complete" in line
    return [*outdated, "certs.expired", "ignition.reused_directory"] if is_last_wait else outdated


def environment_for(
    command: list[str], own_config: str | None, scratch: Path, variables: Mapping[str, str]
) -> dict[str, str]:
    """The user's environment, without this Ansible's settings and this Python's paths."""
    environment = {name: value for name, value in own_environment().items() if name not in _OWN_VARIABLES}
    if sys.prefix != sys.base_prefix and "PATH" in environment:
        own = os.path.realpath(Path(sys.prefix, "bin"))
        folders = environment["PATH"].split(os.pathsep)
        environment["PATH"] = os.pathsep.join(folder for folder in folders if os.path.realpath(folder) != own)
    if program_of(command).startswith("ansible-playbook") and _would_read(own_config):
        environment["ANSIBLE_CONFIG"] = str(_installers_config(command) or _empty_config(scratch))
    return {**environment, **variables, **split_assignments(command)[0]}


def _would_read(own_config: str | None) -> bool:
    """Ansible reads the ansible.cfg in the current folder. In the installer's checkout that is the installer's own."""
    here = Path(_CONFIG)
    is_ours = bool(own_config) and here.exists() and here.resolve() == Path(own_config or "").resolve()
    return is_ours and not _is_checkout(Path.cwd())


def _is_checkout(folder: Path) -> bool:
    return any((folder / name).exists() for name in _CHECKOUT_FILES)


def _installers_config(command: list[str]) -> Path | None:
    playbooks = (Path(word).absolute() for word in argv_of(command) if word.endswith((".yml", ".yaml")))
    checkouts = (folder for playbook in playbooks for folder in playbook.parents if _is_checkout(folder))
    return next((folder / _CONFIG for folder in checkouts if (folder / _CONFIG).exists()), None)


def _empty_config(scratch: Path) -> Path:
    (scratch / _CONFIG).touch()
    return scratch / _CONFIG


def named_folders(command: list[str]) -> list[str]:
    """The install directories that it names, also inside a shell script."""
    return re.findall(r"(?:^|\s)--dir[= ](\S+)", " ".join(command))
