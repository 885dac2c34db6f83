import pytest

from tests.lab.needs import obstacle
from tests.lab.network import Lab, old_python

_PROGRAMS = "dnsmasq haproxy nft iptables sudo pgrep openssl firewalld dbus-daemon"
_PROGRAMS += " named named-checkzone nginx apache2 dhcpd ignition-validate sshpass"
_PROGRAMS += " chronyd createrepo_c docker-registry htpasswd rpmbuild strace tinyproxy in.tftpd curl setpriv"


@pytest.fixture(scope="session")
def lab_is_possible():
    if reason := obstacle(_PROGRAMS):
        pytest.skip(reason)


@pytest.fixture
def lab(lab_is_possible):
    with Lab() as network:
        yield network


@pytest.fixture(scope="module")
def shared_lab(lab_is_possible):
    """For the tests of a whole file, since an API server is slow to start."""
    with Lab() as network:
        yield network


@pytest.fixture(scope="session")
def old_pythons():
    if not (old_python("2.7") and old_python("3.6")):
        pytest.skip("needs Python 2.7 and 3.6, from pyenv or in SHIFTREADY_LAB_PYTHONS")
