"""Postflight's checks on objects that the lab's cluster does not have."""

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.cluster_snapshot import Postflight
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.document import (
    PostflightEvidence,
    Site4Evidence,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.site_files import SiteFiles
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.site_options import SiteOptions

from tests.support import objects
from tests.support.judging_runs import reported
from tests.support.saved import as_saved
from tests.unit.collect.postflight.test_api import answer, judged, seen_with


def with_nodes(nodes):
    items = [{**node, "metadata": {"name": name}} for name, node in nodes.items()]
    return seen_with({objects.NODES: [answer(200, {"items": items})]})


@pytest.mark.parametrize(
    ("name", "status"), [("localhost4.localdomain4", "fail"), ("localhost6", "fail"), ("localhost-a", "pass")]
)
def test_node_under_a_name_of_loopback(name, status):
    assert "cluster.node_state" in judged(with_nodes({name: objects.node("192.0.2.31")})).ids(status)


def test_cordon_that_cannot_be_judged_hides_no_other_node(read_inventory):
    nodes = {"a": objects.node("192.0.2.31", cordoned=True), "b": objects.node("192.0.2.32", DiskPressure=True)}
    snapshot = with_nodes(nodes)
    snapshot.replies |= dict.fromkeys(("control_plane_pods", "hosted_pods"), snapshot.replies["nodes"])
    run = reported(
        as_saved(
            PostflightEvidence(
                inventory=read_inventory("[bastion]\nb1\n"), version="3.11", postflight=Postflight(3, snapshot=snapshot)
            )
        )
    )
    assert run.only("cluster.node_state", "warn")["hosts"] == ["b"]


@pytest.mark.parametrize(("version", "status"), [("", "unknown"), ("4.16.8", "pass")])
def test_release_passes_only_if_the_cluster_names_it(version, status):
    snapshot = seen_with({objects.VERSION: [answer(200, objects.cluster_version(version=version))]})
    site = Site4Evidence(SiteOptions(), SiteFiles())
    run = reported(
        as_saved(PostflightEvidence(version="4.16", openshift4=site, postflight=Postflight(4, snapshot=snapshot)))
    )
    assert "cluster.release" in run.ids(status)
