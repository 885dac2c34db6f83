"""What the lab needs of this machine, and where it finds the programs that Debian does not have."""

import os
import shutil
import subprocess
from pathlib import Path

from tests.lab.network import PATH

_ALWAYS = "unshare nsenter ip ss ssh ssh-keygen sshd"
# Program: the variable that names its prefix, and what that holds.
_ELSEWHERE = {
    "kube-apiserver": ("SHIFTREADY_LAB_KUBERNETES", "kube-apiserver and etcd 3.4"),
    "etcd": ("SHIFTREADY_LAB_KUBERNETES", "kube-apiserver and etcd 3.4"),
    "ansible-playbook": ("SHIFTREADY_LAB_ANSIBLE29", "Ansible 2.9"),
}


def obstacle(programs):
    """Why a lab that runs these programs cannot be built here, or None."""
    if os.geteuid() != 0:
        return "the lab needs root"
    names = f"{_ALWAYS} {programs}".split()
    if missing := [name for name in names if name not in _ELSEWHERE and not shutil.which(name, path=PATH)]:
        return f"the lab needs {', '.join(missing)}, from the packages in .ci/packages.txt"
    for name in names:
        if name in _ELSEWHERE and not prefixed(name):
            return why_missing(name)
    if subprocess.run(["unshare", "-nmupf", "--mount-proc", "true"], capture_output=True, check=False).returncode:
        return "the lab needs to create namespaces"
    return None


def prefixed(program):
    prefix = os.environ.get(_ELSEWHERE[program][0])
    return Path(prefix, "bin", program).absolute() if prefix and Path(prefix, "bin", program).exists() else None


def why_missing(program):
    variable, content = _ELSEWHERE[program]
    return f"the lab needs {content}, under the prefix that {variable} names"
