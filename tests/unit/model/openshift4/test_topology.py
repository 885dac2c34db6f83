from dataclasses import replace

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.openshift4 import topology
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.openshift4.topology import Topology
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.sites import site_of

from tests.rules.site_changes import HAPROXY, PRIVATE, SECOND, ZONE, config, more, vips
from tests.rules.sites import of_site
from tests.support.judging import judged
from tests.support.saved import opened
from tests.support.site4 import HELPER, both, generated, given, put, without

ONE_MASTER = config("replicas: 3", "replicas: 1")
NO_FILES = given(lb_config=[], dns_files=[], boot_files=[])
AGENT = put("install/agent-config.yaml", "kind: AgentConfig\n")
IN_PLACE = more("bootstrapInPlace: {installationDisk: /dev/sda}")
USER_MANAGED = config("apiVIPs:", "loadBalancer: {type: UserManaged}, apiVIPs:")
SINGLE_NODE = Topology(needs_bootstrap=False, is_single_node=True, router_replicas=1)
BY_AGENT = {"enforces_machine_network": True, "validates_dns": True, "needs_address_records": False}
CLOUD = Topology(load_balancer="installer", dns="installer", enforces_machine_network=True)

SHAPES = {
    "user-provisioned": (both(), Topology()),
    "vSphere without VIPs": (config("none", "vsphere"), Topology()),
    "agent": (AGENT, Topology(needs_bootstrap=False, **BY_AGENT)),
    "one master and a bootstrap machine": (ONE_MASTER, Topology(router_replicas=1)),
    "single node": (both(ONE_MASTER, NO_FILES), replace(SINGLE_NODE, load_balancer="none")),
    "single node in place, with a load balancer": (
        both(ONE_MASTER, IN_PLACE),
        replace(SINGLE_NODE, bootstraps_in_place=True, needs_address_records=False),
    ),
    "bootstrapInPlace, but generated for a bootstrap machine": (
        both(ONE_MASTER, IN_PLACE, generated()),
        Topology(router_replicas=1),
    ),
    "single node by agent": (
        both(ONE_MASTER, NO_FILES, AGENT),
        replace(
            SINGLE_NODE,
            load_balancer="none",
            bootstraps_in_place=True,
            resolves_endpoints=True,
            serves_configs=False,
            **BY_AGENT,
        ),
    ),
    "VIPs": (vips(HELPER, SECOND), Topology(load_balancer="installer", dns="vips")),
    "VIPs on the admin's load balancer": (both(vips(HELPER, SECOND), USER_MANAGED), Topology(dns="vips")),
    "OpenStack": (config("none", "openstack"), Topology(load_balancer="installer", dns="vips")),
    "public cloud": (config("none", "aws"), CLOUD),
    "libvirt": (config("none", "libvirt"), CLOUD),
    "private cloud": (PRIVATE, replace(CLOUD, is_private=True)),
}


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(("change", "expected"), SHAPES.values(), ids=SHAPES)
def test_shape_gives_its_fields(change, expected):
    assert site_of(opened(of_site(change))).topology == expected


@pytest.mark.parametrize(
    ("fields", "fault", "check_id"),
    [
        ({"needs_bootstrap": False}, without(HAPROXY, "bootstrap"), "lb.control_plane_pool"),
        ({"load_balancer": "installer"}, without(HAPROXY, "master1"), "lb.control_plane_pool"),
        ({"dns": "vips"}, without(ZONE, "api-int"), "dns.entrance"),
    ],
)
def test_one_added_row_lifts_a_requirement_for_its_shape_only(monkeypatch, fields, fault, check_id):
    new_shape = config("none: {}", "external: {}")
    assert judged(of_site(new_shape, fault)).ids("fail") == {check_id}

    row = (lambda site, _: site.known_config.get("platform.external") is not None, fields)
    monkeypatch.setattr(topology, "SHAPES", [*topology.SHAPES, row])
    assert judged(of_site(new_shape, fault)).ids("fail") == set()
    assert judged(of_site(fault)).ids("fail") == {check_id}


def test_one_added_row_changes_which_checks_apply(monkeypatch):
    before = {finding["id"] for finding in judged(of_site()).findings}
    row = (lambda _site, _nodes: True, {"load_balancer": "installer", "dns": "installer"})
    monkeypatch.setattr(topology, "SHAPES", [*topology.SHAPES, row])
    left_out = before - {finding["id"] for finding in judged(of_site()).findings}
    assert {"lb.listener", "lb.control_plane_pool", "lb.unreachable", "dns.node_record", "dns.server"} <= left_out
    assert not [check_id for check_id in left_out if check_id.startswith(("ignition.", "certs."))]
