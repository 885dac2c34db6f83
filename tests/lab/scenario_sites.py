"""The site of each Molecule scenario that needs the lab. Each leaves its inventory in the lab's folder, as `hosts`."""

import shutil
from pathlib import Path

from tests.lab.cluster import Cluster
from tests.lab.installed3 import Installed3
from tests.lab.installed4 import Installed4
from tests.lab.needs import prefixed
from tests.lab.network import old_python
from tests.lab.site import LiveSite, start_netboot


def _old_pythons(**versions):
    """A host keeps the system's Python if this machine does not have the old one."""
    return {name: {"python": version} for name, version in versions.items() if old_python(version)}


def preflight(lab):
    Cluster(lab, **_old_pythons(master2="2.7", node1="3.6")).write_inventory()


def preflight_openshift4(lab):
    start_netboot(LiveSite(lab).helper)


def diagnose(lab):
    Cluster(lab).write_inventory()
    lab.filter_between_hosts("tcp dport 2380 drop")


def postflight(lab):
    Installed4(lab).prepare()


def install(lab):
    Installed3(lab, **_old_pythons(master1="2.7")).prepare(installed=False)
    shutil.copy(Path(__file__).with_name("deploy_cluster.yml"), lab.dir)
    (lab.dir / "installer").symlink_to(prefixed("ansible-playbook").parent)
