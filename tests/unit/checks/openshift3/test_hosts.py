import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.runner import all_checks
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.requirements import (
    PortRange,
    Requirements,
    Target,
)

from tests.rules.host_rules import RULES
from tests.support.ansible_run import names
from tests.support.fake_cluster import ADDRESSES, FakeCluster
from tests.support.inventories import HEALTHY
from tests.support.judging import assert_fires, assert_quiet, judged

each_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: f"{rule.id}-{rule.word}")


@pytest.fixture
def check(read_inventory):
    def run(version="3.11.570", *, inventory="", without="", wants=None, installer=None, **site):
        readers = {"listening_ports": PortRange.parse, "targets": Target.parse}
        wanted = Requirements(**{k: tuple(map(readers[k], v)) if k in readers else v for k, v in (wants or {}).items()})
        text = f"{HEALTHY.replace(without, without.partition(chr(10))[0])}{inventory}\n"
        evidence = FakeCluster(**site).evidence(read_inventory(text), wanted, version=version, installer=installer)
        return judged(evidence, wanted)

    return run


@each_rule
def test_fires(check, rule):
    assert_fires(check(rule.version, **rule.fault), rule.id, rule.status, rule.word)


@each_rule
def test_stays_quiet_on_a_look_alike(check, rule):
    assert_quiet(check(rule.version, **rule.healthy), rule.id)


def test_healthy_site_is_ready(check):
    run = check(installer={"program": "ansible-playbook", "ansible": "2.9.13"})
    assert run.report["verdict"] == "pass", run.output


def test_no_live_check_passes_without_a_host(check):
    run = check(down=list(ADDRESSES), inventory="openshift_master_default_subdomain=apps.example.com")
    assert run.ids("pass") & {each.id for each in all_checks() if each.live and each.generation == 3} == set()
    assert run.ids("fail", "warn") == {"installer.unreachable"}


@pytest.mark.parametrize("name", ADDRESSES)
def test_one_dead_host_raises_no_other_alarm(check, name):
    assert check(down=[name]).ids("fail", "warn") == {"installer.unreachable"}


@pytest.mark.parametrize("key", ["ip addr", "ip route", "ss", "iptables-save", "/etc/resolv.conf", "/etc/hosts"])
def test_what_a_host_withholds_is_unknown(check, key):
    run = check(m1={"output": {key: {"error": "Permission denied"}}})
    assert run.ids("fail", "warn") == set()
    assert any(key in finding["message"] for finding in run.with_status("unknown"))


def test_one_fault_on_many_hosts_is_one_finding(check):
    found = check(everywhere={"resolv_conf": "nameserver 10.0.0.2\n"}).only("resolver.nameserver_dead", "fail")
    assert len(found["hosts"]) == len(ADDRESSES)


@pytest.mark.parametrize(
    ("check_id", "version", "site"),
    [
        ("resolver.network_manager", "3.6", {"inventory": "openshift_use_dnsmasq=false"}),
        ("resolver.search_wildcard", "3.11", {"everywhere": {"resolv_conf": "nameserver 10.0.0.1\n"}}),
        *(
            (check_id, "3.11", {})
            for check_id in ("dns.servers_disagree", "resolver.filters_private", "resolver.search_missing")
        ),
        ("address.not_on_host", "3.11", {}),
    ],
)
def test_with_nothing_to_judge_a_check_is_left_out(check, check_id, version, site):
    assert_quiet(check(version, **site), check_id, left_out=True)


SHORT_NAMES = {name: {"hostname": name} for name in ("m1", "m2", "m3")}
BEHIND_NAT = {name: {"addresses": ("10.0.2.15", ADDRESSES[name])} for name in ("m1", "m2", "m3")}


@pytest.mark.parametrize(
    ("check_id", "version", "site", "words"),
    [
        ("hostname.pod_name", "3.10.50", SHORT_NAMES, ["master-etcd-m1.example.com", "set-hostname m3.example.com"]),
        ("address.etcd_interface", "3.11.570", BEHIND_NAT, ["etcd_ip=10.0.0.11", "etcd_ip=10.0.0.13"]),
        (
            "dns.host_record",
            "3.11.570",
            {"records": {"m2.example.com": None, "i1.example.com": None, "n1.example.com": None}},
            ["should be 10.0.0.21", "should be 10.0.0.22"],
        ),
        (
            "dns.host_record",
            "3.11.570",
            {"records": {"i1.example.com": "10.0.0.31", "n1.example.com": "10.0.0.32"}},
            ["resolves to 10.0.0.31", "should be 10.0.0.22"],
        ),
    ],
)
def test_fault_that_differs_only_in_its_host_is_one_finding(check, check_id, version, site, words):
    assert names(check(version, **site).only(check_id, "fail"), *words)
