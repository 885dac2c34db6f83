import os
import shutil
import subprocess
from functools import cache

import pytest

from tests.lab.network import PATH, Lab, old_python

_PROGRAMS = "unshare nsenter ip ss ssh sshd dnsmasq haproxy nft iptables sudo pgrep openssl firewalld dbus-daemon"
_PROGRAMS += " named named-checkzone nginx dhcpd ignition-validate sshpass"
_PROGRAMS += " chronyd createrepo_c docker-registry htpasswd rpmbuild strace tinyproxy in.tftpd curl setpriv"


@cache
def _obstacle():
    if os.geteuid() != 0:
        return "the lab needs root"
    if missing := [program for program in _PROGRAMS.split() if not shutil.which(program, path=PATH)]:
        return f"the lab needs {', '.join(missing)}"
    if subprocess.run(["unshare", "-nmupf", "--mount-proc", "true"], capture_output=True, check=False).returncode:
        return "the lab needs to create namespaces"
    return None


def _new_lab():
    if _obstacle():
        pytest.skip(_obstacle())
    return Lab()


@pytest.fixture
def lab():
    with _new_lab() as network:
        yield network


@pytest.fixture(scope="module")
def shared_lab():
    """For the tests of a whole file, since an API server is slow to start."""
    with _new_lab() as network:
        yield network


@pytest.fixture(scope="session")
def old_pythons():
    if not (old_python("2.7") and old_python("3.6")):
        pytest.skip("needs Python 2.7 and 3.6, from pyenv or in SHIFTREADY_LAB_PYTHONS")
