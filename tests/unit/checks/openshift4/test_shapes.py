"""Whole sites with an arbiter, a single node or two IP families."""

from types import SimpleNamespace

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.errors import InputError
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.site_options import site_options_of
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.openshift4.role_ports import role_ports
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.openshift4.site_options import parse_nodes

from tests.rules import shape_rules as shapes
from tests.rules.node_rules import booted, dropped, pools
from tests.rules.site_changes import ZONE
from tests.support.fake_nodes import CONTROL_PLANE
from tests.support.fake_site import network, options_of
from tests.support.installer_output import DOMAIN
from tests.support.judging import assert_fires
from tests.support.site4 import HELPER, NODES, append, both, edit, generated, given, put, without


@pytest.mark.parametrize("name", shapes.HEALTHY)
def test_healthy_shape_raises_no_alarm(check, name):
    run = check(shapes.HEALTHY[name])
    assert run.ids("fail", "warn") == set(), run.output


@pytest.mark.parametrize(
    ("node", "role"),
    [
        ({"name": "tiebreak", "role": "arbiter"}, "arbiter"),
        ({"name": "arb-1"}, "arbiter"),
        ({"name": "control-plane-arbiter", "role": "master"}, "arbiter"),
        ({"name": "barb1", "role": "master"}, "master"),
    ],
)
def test_arbiter_in_the_list_of_nodes(node, role):
    assert parse_nodes([node])[0].role == role


def test_each_address_of_a_node_is_parsed():
    (node,) = parse_nodes([{"name": "master0", "address": ["192.0.2.21", "2001:DB8:0::21"]}])
    assert (node.address, node.other_addresses) == ("192.0.2.21", ["2001:db8::21"])
    with pytest.raises(InputError, match="2001:db8:21"):
        parse_nodes([{"name": "master0", "address": ["192.0.2.21", "2001:db8:21"]}])


def test_arbiter_has_the_ports_of_a_master_except_the_api_and_the_config_server():
    master, arbiter = (set(role_ports([role], "4.20")) for role in ("master", "arbiter"))
    assert arbiter < master
    assert {each.first for each in master - arbiter} == {6443, 22623}


def test_booted_arbiter_is_tested_for_etcd_and_expected_in_no_pool(check):
    nodes = [node | {"role": "arbiter"} if node["name"] == "master2" else node for node in NODES]
    site = both(shapes.NAMED_AS_MASTER, pools(p6443=CONTROL_PLANE[:3], p22623=CONTROL_PLANE[:3]), given(nodes=nodes))
    assert {"firewall.blocked", "lb.pool"} <= check(site).ids("pass")
    blocked = check(site, booted("master2", results=dropped(2380)), given(nodes=nodes))
    assert_fires(blocked, "firewall.blocked", "fail", "2379-2380/tcp")


@pytest.mark.parametrize(("pool", "status"), [("master", "fail"), ("arbiter", "pass")])
def test_arbiter_file_fetches_its_own_pool(check, pool, status):
    def arbiter_file(plan):
        put("install/arbiter.ign", plan.files["install/master.ign"].replace("/master", f"/{pool}"))(plan)

    assert "ignition.pointer" in check(shapes.ARBITER, generated(), arbiter_file).ids(status)


@pytest.mark.parametrize(("own_lookup", "status"), [([], "fail"), (["198.51.100.7"], "fail"), (["192.0.2.21"], "warn")])
def test_hosts_file_is_enough_for_the_api_of_an_agent_install(check, own_lookup, status):
    live = network(servers={HELPER: {f"*.apps.{DOMAIN}": "192.0.2.21"}}, own_lookup=own_lookup)
    assert_fires(check(shapes.AGENT_SNO, given(dns_files=[]), live), "dns.entrance", status, f"api.{DOMAIN}")


def test_node_whose_aaaa_record_comes_first_still_has_ipv4(check):
    moved = both(without(ZONE, "master0 IN A "), append(ZONE, "master0 IN A 192.0.2.21"))
    assert check(shapes.DUAL_DNS, moved).ids("fail", "warn") == {"lb.ip_family"}


def test_ipv6_only_nodes_cannot_fall_back(check):
    site = both(shapes.IPV6_SITE, shapes.endpoints("2001:db8::5"), shapes.endpoints(HELPER))
    balanced = both(given(lb_config="haproxy.cfg"), edit("haproxy.cfg", "192.0.2.", "2001:db8::"))
    assert_fires(check(site, balanced), "lb.bind", "fail", "2001:db8::5")


def test_arbiter_in_an_inventory():
    groups = {"control_plane": ["m0", "m1", "third", "arbiter0"], "arbiters": ["third"], "workers": ["m0"]}
    nodes = site_options_of(options_of({}), SimpleNamespace(groups=groups, login_name=str)).nodes
    assert [node.role for node in nodes] == ["master", "master", "arbiter", "arbiter"]
