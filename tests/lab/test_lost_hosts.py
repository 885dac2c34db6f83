"""A host that has left the play before a role begins."""

import pytest

from tests.lab.cluster import SMALL, Cluster, full
from tests.lab.site import LiveSite
from tests.lab.test_booted import UNMODELLED, booted_site
from tests.support.ansible_run import names, run_playbook
from tests.support.installer_output import DOMAIN

NO_SSH = "tcp dport 22 reject with tcp reset"
PLAY = """
{earlier}
- hosts: {hosts}
  gather_facts: {facts}
  gather_subset: ["!all", "!min"]
  tasks:
    - import_role: {{name: shiftready.openshift.{role}}}
    - debug: {{msg: next task ran}}
- hosts: localhost
  gather_facts: false
  tasks:
    - debug: {{msg: next play ran}}
"""
FAILING = "- {hosts: all, gather_facts: false, tasks: [{fail: {}, when: \"'masters' in group_names\"}]}"


def play(role="preflight", hosts="all", earlier=""):
    return PLAY.format(role=role, hosts=hosts, earlier=earlier, facts=not earlier)


def assert_stopped_for(run, host):
    finding = run.only("installer.unreachable", "fail")
    assert (finding["hosts"], names(finding, "left the play")) == ([host], True), run.output
    assert (run.status != 0, "next task ran" in run.output, "next play ran" in run.output) == (True, False, False)


@pytest.mark.parametrize("role", ["preflight", "install", "postflight"])
def test_master_that_is_dead_when_facts_are_gathered(lab, role):
    cluster = Cluster(lab, SMALL)
    cluster["master1"].nft(NO_SSH)
    assert_stopped_for(cluster.play(play(role), installer_command="touch started"), full("master1"))
    assert not (lab.dir / "started").exists()


def test_master_that_failed_in_an_earlier_play(lab):
    assert_stopped_for(Cluster(lab, SMALL).play(play(earlier=FAILING)), full("master1"))


@pytest.mark.parametrize(("hosts", "arguments"), [("all", ["--limit", full("node1")]), ("all:!masters", [])])
def test_dead_master_that_the_play_is_not_meant_for(lab, hosts, arguments):
    cluster = Cluster(lab, SMALL)
    cluster["master1"].nft(NO_SSH)
    run = cluster.play(play(hosts=hosts), *arguments)
    assert run.only("installer.unreachable", "skipped")["hosts"] == [full("master1")]
    assert (run.status, "next task ran" in run.output) == (0, True), run.output


def test_first_master_with_a_skip_of_its_own(lab):
    cluster = Cluster(lab, SMALL)
    cluster.host_variables["master1"] = "shiftready_skip=hostname"
    for name in SMALL:
        cluster[name].run(f"echo {name}_ >/proc/sys/kernel/hostname")
    cluster.write_inventory()
    run = run_playbook(lambda argv: lab.run(argv, cwd=lab.dir, check=False), lab.dir, "-i", "hosts", version="3.11.570")
    assert run.only("hostname.characters", "fail")["hosts"] == [full("node1")]
    assert run.only("hostname.characters", "skipped")["hosts"] == [full("master1")]


def site_play(site, **options):
    (site.lab.dir / "play.yml").write_text(play(hosts="all:localhost"))
    return site.preflight("-i", "hosts", playbook="play.yml", **options)


def test_dead_balancer_host(lab):
    site = LiveSite(lab)
    site.helper.nft(NO_SSH)
    assert_stopped_for(site_play(site), "helper")


def test_dead_vantage_host(lab):
    site = LiveSite(lab, programs=())
    site.helper.nft(NO_SSH)
    (lab.dir / "hosts").write_text((lab.dir / "hosts").read_text().replace("[lb]", "[helpers]"))
    run = site_play(site, vantage="helper", install_dir="/srv/install", lb_config=[], dns_files=[], boot_files=[])
    assert run.only("installer.unreachable", "fail")["hosts"] == ["helper"]
    assert (run.status != 0, "next task ran" in run.output) == (True, False)


def test_dead_node_stops_the_play_only_if_it_is_said_to_be_booted(lab):
    site = booted_site(lab)
    lab.hosts["worker1"].nft(NO_SSH)
    assert_stopped_for(site_play(site, skip=[*UNMODELLED, "lb"]), f"worker1.{DOMAIN}")
    assert "next task ran" in site_play(site, nodes_booted=False).output
