"""The load balancer's access rules."""

import json

import pytest

from tests.rules.source_rules import (
    CASES,
    CONTENT,
    HAPROXY,
    REJECT,
    TO_NODES,
    in_defaults,
    listed,
    listen,
    nginx,
    split,
)
from tests.support.fake_site import on_helper
from tests.support.installer_output import DOMAIN
from tests.support.judging import judged
from tests.support.site4 import HELPER, both, edit, given, put


def said(evidence, prefix="lb."):
    found = judged(evidence).findings
    return [
        (f["id"], f["status"]) for f in found if f["id"].startswith(prefix) and f["status"] not in ("pass", "skipped")
    ]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_access_rule(collect, case):
    expected = [] if case.is_let_in else [("lb.access", "warn" if case.port == 80 else "fail")]
    evidence = collect(case.change)
    assert said(evidence) == expected
    assert ("lb.access" in judged(evidence).ids("pass")) == case.is_let_in


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(listen(f"{REJECT} unless {{ src -f /etc/haproxy/absent.lst }}"), id="absent list"),
        pytest.param(listen(f"{REJECT} unless {{ src admin.example.test }}"), id="host name"),
        pytest.param(listen(f'{REJECT} unless {{ src "${{NODES}}" }}'), id="variable"),
        pytest.param(listen(f"{REJECT} unless {{ src,map_ip(nets.map) -m found }}"), id="map"),
        pytest.param(listen(".if defined(LOCKED)", REJECT, ".endif"), id="conditional block"),
        pytest.param(listen("tcp-request connection expect-proxy layer4 if { src 192.0.2.0/24 }"), id="PROXY header"),
        pytest.param(edit(HAPROXY, "*:22623", "*:22623 interface eth1"), id="interface"),
        pytest.param(both(listen(f"{REJECT} unless {{ src 8.8.4.4 }}"), given(address="8.8.4.4")), id="NAT"),
        pytest.param(both(in_defaults(REJECT), split([TO_NODES], defaults="from guarded")), id="version decides"),
        pytest.param(listen(f"{CONTENT} accept if {{ req.ssl_hello_type 1 }}", f"{CONTENT} reject"), id="no delay"),
        pytest.param(nginx("allow $nodes;", "deny all;"), id="nginx"),
    ],
)
def test_what_cannot_be_decided_is_unknown(collect, change):
    assert said(collect(change)) == [("lb.access", "unknown")]


def test_unread_list_does_not_matter_where_the_nodes_are_named(collect):
    assert said(collect(listen(f"{REJECT} unless {{ src -f absent.lst 192.0.2.0/24 }}"))) == []


def test_list_may_be_given_with_the_configuration(collect):
    assert said(collect(listed("192.0.2.0/24\n"), given(lb_config=[HAPROXY, "nodes.lst"]))) == []


@pytest.mark.parametrize(("interface", "expected"), [("eth0", []), ("eth1", [("lb.access", "fail")])])
def test_interface_is_checked_on_the_host(collect, interface, expected):
    assert said(collect(edit(HAPROXY, "*:22623", f"*:22623 interface {interface}"), on_helper())) == expected


def test_refusal_names_the_nodes_and_the_rule(collect):
    run = judged(collect(listen("acl ok src 192.0.2.20/30", f"{REJECT} if !ok")))
    found = run.only("lb.access", "fail")
    assert found["hosts"] == [f"worker{number}.{DOMAIN}" for number in (0, 1)]
    assert [line["text"] for line in found["evidence"][:2]] == [f"{REJECT} if !ok", "acl ok src 192.0.2.20/30"]


def test_rule_for_the_outer_api_address_is_not_the_nodes_concern(collect):
    outer = f"listen outer\n  bind 192.0.2.6:6443\n  {REJECT} unless {{ src 10.0.0.0/8 }}\nlisten api\n"
    moved = edit("forward.zone", f"api IN A {HELPER}", "api IN A 192.0.2.6")
    assert said(collect(edit(HAPROXY, "listen api\n", outer), moved), "lb.access") == []


def test_values_of_other_tests_stay_out_of_the_evidence(collect):
    rules = ("mode http", "acl key hdr(x-key) hunter2", "http-request deny unless key or { url_param(t) hunter2 }")
    evidence = collect(listen(*rules, f"{REJECT} if {{ src -f key }}", port=80), put("key", "hunter2\n"))
    assert "hunter2" not in json.dumps(evidence)


def test_evidence_without_source_rules_does_not_pass(collect):
    evidence = collect()
    del evidence["openshift4"]["contents"]["balancers"][0]["has_source_rules_read"]
    assert said(evidence) == [("lb.access", "unknown")]
