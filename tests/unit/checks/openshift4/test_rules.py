"""The rule tables of OpenShift 4, and whole sites."""

import json

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.runner import all_checks

from tests.rules.file_variants import VARIANTS
from tests.rules.site_changes import (
    COMPACT,
    DNSMASQ,
    ETCD,
    NGINX,
    OLD_BOOT,
    PRIVATE,
    STATE,
    STATIC,
    ZERO_WORKERS,
    config,
    mirror,
    proxy,
    vips,
)
from tests.rules.site_rules import RULES
from tests.support.fake_site import live, network
from tests.support.installer_output import DOMAIN, cluster_config, state_file
from tests.support.judging import assert_fires, assert_quiet
from tests.support.site4 import CONFIG, FILES, HELPER, NODES, append, both, edit, generated, given, put, remove

each_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: f"{rule.id}-{rule.word}")


NO_FILES = given(lb_config=[], dns_files=[], boot_files=[])


@each_rule
def test_fires(check, rule):
    assert_fires(check(rule.fault), rule.id, rule.status, rule.word)


@each_rule
def test_passes_on_a_similar_healthy_site(check, rule):
    assert_quiet(check(rule.healthy), rule.id, left_out=rule.left_out)


@pytest.mark.parametrize("variant", VARIANTS, ids=lambda variant: f"{variant.check}-{variant.cause}")
def test_file_is_accepted_or_its_fault_is_named(check, variant):
    if variant.cause:
        assert_fires(check(variant.change), variant.check, variant.status, variant.cause)
    else:
        assert_quiet(check(variant.change), variant.check)


def test_healthy_site_is_ready(check):
    run = check(live(lb_host={}))
    assert run.report["verdict"] == "pass", run.output


@pytest.mark.parametrize(
    "steps",
    [
        pytest.param(both(NGINX, DNSMASQ, STATIC), id="nginx, dnsmasq and iPXE"),
        pytest.param(given(boot_files="grub.cfg", nodes=NODES), id="GRUB and a list of nodes"),
        pytest.param(COMPACT, id="compact"),
        pytest.param(both(ETCD, OLD_BOOT, generated(spec="2.2.0")), id="4.3"),
        pytest.param(given(version=""), id="no version"),
        pytest.param(both(NO_FILES, PRIVATE, network(servers={HELPER: {}})), id="private cloud"),
        pytest.param(both(NO_FILES, config("none", "aws"), network(servers={HELPER: {}})), id="public cloud"),
        pytest.param(both(NO_FILES, vips(HELPER, "192.0.2.6")), id="VIPs"),
        pytest.param(both(NO_FILES, ZERO_WORKERS, config("replicas: 3", "replicas: 1")), id="single node"),
    ],
)
def test_other_healthy_shapes_raise_no_alarm(check, steps):
    run = check(steps)
    assert run.ids("fail", "warn") == set(), run.output


@pytest.mark.parametrize(
    "copy",
    [
        pytest.param(put(STATE, state_file(FILES[CONFIG])), id="state file"),
        pytest.param(put("install/manifests/cluster-config.yaml", cluster_config(FILES[CONFIG])), id="manifests"),
        pytest.param(generated(), id="bootstrap.ign"),
    ],
)
def test_consumed_config_is_recovered(check, copy):
    run = check(copy, remove(CONFIG))
    assert run.ids("fail", "warn") == set(), run.output
    assert {"install_config.networks", "address.machine_network", "dns.entrance"} <= run.ids("pass")


def test_dns_and_load_balancer_alone_are_checked_and_the_rest_skipped(check):
    run = check(given(install_dir="", boot_files=[], cluster_domain=DOMAIN), network())
    assert run.ids("fail", "warn", "unknown") == set(), run.output
    assert {"dns.entrance", "lb.control_plane_pool", "lb.unreachable"} <= run.ids("pass")
    assert {"install_config.file", "certs.expired", "boot.download"} <= run.ids("skipped")


def test_nothing_passes_without_the_vantage_host(check):
    run = check(given(vantage="bastion"), network(vantage_failure="timed out"))
    assert (run.ids("pass"), run.ids("fail", "warn")) == (set(), {"installer.unreachable"})


def test_no_live_check_passes_offline(check):
    assert (
        check(generated()).ids("pass") & {each.id for each in all_checks() if each.live and each.generation == 4}
        == set()
    )


@pytest.mark.parametrize(
    "spare",
    [
        append("forward.zone", "worker9 IN A 192.0.2.39"),
        append("dhcpd.conf", "host worker9 { fixed-address 192.0.2.39; }"),
    ],
)
def test_spare_worker_in_one_file_is_no_failure(check, spare):
    assert check(spare).ids("fail") == set()


def test_mistyped_domain_comes_before_the_records_that_it_hides(check):
    assert check(config("name: ocp", "name: opc"), given(nodes=NODES)).findings[0]["id"] == "dns.entrance"


def test_dead_name_server_is_one_cause(check):
    run = check(NO_FILES, given(nodes=NODES, nameservers=HELPER), network(servers={}))
    assert run.ids("fail", "warn") == {"dns.server"}
    assert run.only("dns.entrance", "unknown")["caused_by"] == "dns.server"


def test_a_broken_file_leaves_the_others_checked(check):
    run = check(put(CONFIG, "a: [\n"), edit("haproxy.cfg", "*:22623", "*:22624"))
    assert run.ids("fail") == {"install_config.file", "lb.listener"}
    assert "dns.entrance" in run.ids("pass")


def test_newer_release_is_checked_as_the_newest_known(check):
    assert "5.1" in json.dumps(check(given(version="5.1")).report)


def test_logins_in_urls_stay_out_of_the_evidence(check):
    logins = (proxy(".example.test"), edit("pxelinux.cfg", "//", "//user:hunter2@"), mirror("'u:hunter2@m.test/a'"))
    assert "boot.download" in check(*logins, live(), given(ignition_url=f"http://u:hunter2@{HELPER}:8080")).ids("pass")


@pytest.mark.parametrize("change", [lambda text: text.replace("\n", "\r\n"), lambda text: f"\n\n{text}\n\n"])
def test_line_ends_and_blank_lines_change_nothing(check, change):
    def resaved(plan):
        plan.files = {name: change(text) for name, text in plan.files.items()}

    assert check(generated(), resaved).ids("pass") == check(generated()).ids("pass")


def test_query_that_a_working_server_loses_is_asked_again(check):
    def losing(times):
        return check(given(nodes=NODES), network(lost_queries={f"master1.{DOMAIN}": times}))

    assert_quiet(losing(1), "dns.node_record")
    assert_fires(losing(2), "dns.node_record", "fail", "timeout")
