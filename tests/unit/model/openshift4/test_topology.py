"""Each cluster shape sets its own fields of the topology, and leaves the others at their defaults."""

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.openshift4.site import Site4
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.openshift4.topology import Topology

from tests.rules.site_changes import ZERO_WORKERS, config, more, schedulable, vips
from tests.support.fake_site import evidence_of
from tests.support.saved import opened
from tests.support.site4 import NODES, both, given, planned, put

MASTERS = [node for node in NODES if node["role"] == "master"]
ONE_MASTER = both(config("replicas: 3", "replicas: 1"), ZERO_WORKERS, given(nodes=MASTERS[:1]))
SINGLE_NODE = {
    "needs_bootstrap": False,
    "is_single_node": True,
    "is_compact": True,
    "masters_run_routers": True,
    "router_replicas": 1,
}
SHAPES = {
    "user-provisioned": (both(), {}),
    "agent": (put("install/agent-config.yaml", ""), {"needs_bootstrap": False, "enforces_machine_network": True}),
    "workers added later": (ZERO_WORKERS, {"masters_run_routers": True}),
    "masters made unschedulable": (both(ZERO_WORKERS, schedulable("false")), {}),
    "compact": (both(ZERO_WORKERS, given(nodes=NODES[:4])), {"is_compact": True, "masters_run_routers": True}),
    "single node": (ONE_MASTER, SINGLE_NODE),
    "single node without a load balancer": (
        both(ONE_MASTER, given(lb_config=[])),
        SINGLE_NODE | {"load_balancer": "none"},
    ),
    "VIPs": (vips("192.0.2.8", "192.0.2.9"), {"dns": "vips", "load_balancer": "installer"}),
    "private cloud": (
        both(config("none: {}", "aws: {}"), more("publish: Internal")),
        {"dns": "installer", "load_balancer": "installer", "enforces_machine_network": True, "is_private": True},
    ),
}


@pytest.mark.parametrize(("change", "fields"), SHAPES.values(), ids=SHAPES)
def test_shape(change, fields, tmp_path, monkeypatch):
    plan = planned(change)
    plan.write(tmp_path)
    monkeypatch.chdir(tmp_path)
    assert Site4(opened(evidence_of(plan))).topology == Topology(**fields)
