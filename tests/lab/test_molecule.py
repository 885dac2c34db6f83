from tests.lab.cluster import Cluster
from tests.lab.molecule import molecule
from tests.lab.site import LiveSite, start_netboot


def test_preflight_scenario(lab, old_pythons):
    Cluster(lab, master2={"python": "2.7"}, node1={"python": "3.6"}).write_inventory()
    output = molecule(lab, "preflight")
    assert output.count("Preflight for OpenShift 3.11") == 2
    assert "All assertions passed" in output


def test_openshift4_scenario(lab):
    start_netboot(LiveSite(lab).helper)
    output = molecule(lab, "preflight_openshift4")
    assert output.count("Preflight for OpenShift 4.16") == 2
    assert "All assertions passed" in output


def test_diagnose_scenario(lab):
    Cluster(lab).write_inventory()
    lab.filter_between_hosts("tcp dport 2380 drop")
    assert "All assertions passed" in molecule(lab, "diagnose")
