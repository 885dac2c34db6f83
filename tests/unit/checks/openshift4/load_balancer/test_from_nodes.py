import pytest

from tests.rules.source_rules import (
    HAPROXY,
)
from tests.support.fake_site import network
from tests.support.judging import judged
from tests.support.site4 import HELPER, NODES, both, edit, given

BOOTED = given(nodes=NODES, nodes_booted=True)


def said(evidence, prefix="lb."):
    found = judged(evidence).findings
    return [
        (f["id"], f["status"]) for f in found if f["id"].startswith(prefix) and f["status"] not in ("pass", "skipped")
    ]


@pytest.mark.parametrize(
    ("step", "status"),
    [
        (both(), "fail"),
        (edit(HAPROXY, "23:6443 check", "23:6443 check downinter 5m"), "unknown"),
        (edit(HAPROXY, "23:6443 check", "23:6443 check port 6080"), "unknown"),
        (network(machines={"master2": {"results": {"listen 6443": {"left_early": True}}}}), "unknown"),
    ],
)
def test_silent_server_fails_only_if_its_check_would_have_been_seen(collect, step, status):
    evidence = collect(BOOTED, network(pools={6443: ("bootstrap", "master0", "master1")}), step)
    assert said(evidence, "lb.pool") == [("lb.pool", status)]


def test_node_whose_connections_alone_are_never_forwarded_does_not_pass(collect):
    shut_out = {"worker0": {"results": {f"balancer {HELPER} 22623": {"heard": []}}}}
    assert judged(collect(BOOTED, network(machines=shut_out))).only("lb.from_nodes", "unknown")["hosts"] == ["worker0"]
