"""Ports and ranges on the one host of a task."""

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.checks.runner import judge
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.targets import target_requests
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.document import Evidence, Site4Evidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.site_files import SiteFiles
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.site_options import Node, SiteOptions
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.sites import site_of

from tests.rules.task_rules import RULES, allows, listed, role, sockets
from tests.support.ansible_run import names
from tests.support.fake_cluster import Machine

each_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: f"{rule.id}-{rule.word}")


def findings(check_id, wants, state):
    host = Machine(
        "h.example.test", ("10.0.0.5",), "", output={k: v for k, v in state.items() if k != "outcomes"}
    ).visit()
    outcomes = state.get("outcomes", {})
    host.connectivity = {
        key: {"address": request["address"], "outcome": outcomes.get(request["port"], "open")}
        for key, request in target_requests(wants).items()
    }
    section = Site4Evidence(SiteOptions(nodes=[Node(role="master", label="h")], booted={"h": 0}), SiteFiles())
    site = site_of(Evidence(openshift4=section, single_host="h", hosts={"h": host}), wants)
    return [finding.as_data() for finding in judge(site, f"check_{check_id.partition('.')[0]}")]


@each_rule
def test_fault_is_one_short_finding(rule):
    [finding] = findings(rule.id, rule.wants, rule.fault)
    assert (finding["id"], finding["status"], names(finding, rule.word)) == (rule.id, rule.status, True), finding
    assert len(finding["message"]) < 200
    assert len(finding["evidence"]) <= 8


@each_rule
def test_look_alike_passes(rule):
    assert [(each["id"], each["status"]) for each in findings(rule.id, rule.wants, rule.healthy)] == [(rule.id, "pass")]


def test_many_gaps_are_counted():
    [finding] = findings("firewall", listed(allowed_ports="1-200"), allows(*range(2, 201, 2)))
    assert "block ports 1/tcp, 3/tcp, 5/tcp, 7/tcp, 9/tcp and 95 more of 1-200/tcp." in finding["message"]


def test_running_node_is_no_conflict():
    assert [each["status"] for each in findings("ports", role("worker"), sockets("kubelet", 10250))] == ["skipped"]
