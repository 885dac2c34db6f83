"""What the rule tables cannot say of the machines' checks: what is left out, and what is one finding."""

import json

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.installer.credentials import (
    read_auths,
    read_pull_secret,
)

from tests.rules.node_rules import QEMU64, booted, declared
from tests.rules.readiness_rules import ENTERPRISE, has, stops
from tests.rules.sites import of_hosts, of_site
from tests.support.fake_machine import REPOSITORIES, files, ip_link, lsblk
from tests.support.fake_site import network
from tests.support.judging import assert_quiet, judged
from tests.support.site4 import NODES, both

ONE, OTHER = "YTpi", "Yzpk"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("check_id", "inventory"),
    [("registry.epel", ENTERPRISE), ("registry.epel", "openshift_epel_rpm_url=epel-release"), ("system.kernel", "")],
)
def test_check_with_nothing_to_judge_is_left_out(check_id, inventory):
    assert_quiet(judged(of_hosts(inventory=inventory)), check_id, left_out=True)


def test_cpu_level_is_not_judged_for_a_release_that_needs_none():
    assert_quiet(judged(of_site(booted("master1", version="4.12", output=QEMU64))), "system.cpu_level", left_out=True)


@pytest.mark.parametrize(("key", "check_id"), [("ss", "ports.taken"), ("ip addr", "address.mtu")])
@pytest.mark.parametrize("result", [{}, ""])
def test_blank_answer_is_unknown(key, check_id, result):
    run = judged(of_hosts(**has("n1", {key: result})))
    assert (check_id in run.ids("unknown"), run.ids("fail", "warn")) == (True, set())


def test_interfaces_that_are_too_small_by_different_amounts_are_one_finding():
    run = judged(of_hosts(**has("n1", {"ip link": ip_link(1450)}) | has("i1", {"ip link": ip_link(1400)})))
    assert set(run.only("address.mtu", "fail")["hosts"]) == {"n1.example.com", "i1.example.com"}


def test_repositories_behind_one_dead_server_are_one_finding():
    repositories = files(**{name: f"[own{name}]\nbaseurl=http://yum.example.com/{name}" for name in "ab"})
    machine = {"output": {REPOSITORIES: repositories}, "results": {"repository own": stops("dropped")}}
    evidence = judged(of_hosts(everywhere=machine)).only("registry.repository", "fail")["evidence"]
    assert {"[owna]", "[ownb]"} <= {line["text"] for line in evidence}


def test_nodes_that_resolve_nothing_are_one_finding():
    machines = {node["name"]: {"results": {"lookup": {"addresses": []}}} for node in NODES}
    run = judged(of_site(both(booted(), network(machines=machines))))
    faults = [each for each in run.findings if each["id"] == "dns.from_nodes"]
    assert {host for each in faults for host in each["hosts"]} == set(machines)
    assert len({each["message"] for each in faults}) == 1


def test_install_disks_missing_under_different_names_are_one_finding():
    machines = {name: {"output": {"lsblk": lsblk(("vda", 120))}} for name in ("master0", "master1")}
    run = judged(of_site(booted(), declared("master1", install_disk="/dev/nvme0n1"), network(machines=machines)))
    assert run.only("system.disk", "fail")["hosts"] == ["master0", "master1"]


@pytest.mark.parametrize("keys", [("m.test", "https://m.test/v1/"), ("https://m.test/v1/", "m.test")])
def test_exact_key_goes_before_one_with_a_scheme(keys):
    auths = {key: {"auth": ONE if key == "m.test" else OTHER} for key in keys}
    assert read_auths(json.dumps({"auths": auths})) == {"m.test": ONE}


@pytest.mark.parametrize("key", ["me:hunter2@m.test", "https://me:hun/ter2@m.test"])
def test_login_in_a_key_is_not_kept(key):
    assert read_pull_secret(json.dumps({"auths": {key: {"auth": ONE}}})).registries == ["LOGIN@m.test"]
