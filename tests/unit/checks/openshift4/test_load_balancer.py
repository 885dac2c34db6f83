"""The load balancer's source rules, and how its findings are worded and joined."""

import json

import pytest

from tests.rules.site_changes import ZERO_WORKERS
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
from tests.support.fake_site import evidence_of, network, on_helper
from tests.support.installer_output import DOMAIN
from tests.support.judging import judged
from tests.support.site4 import FILES, HELPER, NODES, both, edit, given, planned, put, without

BOOTED = given(nodes=NODES, nodes_booted=True)


@pytest.fixture
def collect(tmp_path, monkeypatch):
    def run(*steps):
        plan = planned(*steps)
        plan.write(tmp_path)
        monkeypatch.chdir(tmp_path)
        return json.loads(json.dumps(evidence_of(plan)))

    return run


def said(evidence, prefix="lb."):
    found = judged(evidence).findings
    return [
        (f["id"], f["status"]) for f in found if f["id"].startswith(prefix) and f["status"] not in ("pass", "skipped")
    ]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_source_rule(collect, case):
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
def test_interface_is_judged_on_the_host(collect, interface, expected):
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


@pytest.mark.parametrize("check_id", ["lb.unreachable", "lb.ends_tls"])
def test_call_to_itself_claims_no_more(collect, check_id):
    assert "own machine" in judged(collect(on_helper())).only(check_id, "pass")["message"]
    assert "the controller" in judged(collect(network())).only(check_id, "pass")["message"]


@pytest.mark.parametrize(
    ("change", "check_id", "ports"),
    [
        (edit(HAPROXY, " check\n", "\n"), "lb.health_check", "6443, 22623, 443 and 80"),
        (edit(HAPROXY, "*:", "10.9.0.4:"), "lb.bind", "6443, 22623, 443 and 80"),
        (edit(HAPROXY, "mode tcp", "mode http"), "lb.passthrough", "6443, 22623 and 443"),
        (without(HAPROXY, "bootstrap"), "lb.control_plane_pool", "6443 and 22623"),
        (without(HAPROXY, "worker1"), "lb.ingress_pool", "443 and 80"),
    ],
)
def test_fault_on_several_ports_is_one_finding(collect, change, check_id, ports):
    (found,) = [each for each in judged(collect(change)).findings if each["id"] == check_id]
    assert f"ports {ports}" in found["message"]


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


def test_node_whose_calls_alone_are_never_passed_on_does_not_pass(collect):
    shut_out = {"worker0": {"results": {f"balancer {HELPER} 22623": {"heard": []}}}}
    assert judged(collect(BOOTED, network(machines=shut_out))).only("lb.from_nodes", "unknown")["hosts"] == ["worker0"]


@pytest.mark.parametrize(
    "text",
    [
        "# Listen: a port\nListen 8080\n",
        "[global]\nlog level = 1\nserver role = x\n",
        "Defaults env_reset\n",
        "listen 80\n",
    ],
)
def test_other_programs_file_in_the_folder_is_not_read(collect, text):
    files = put("lb/haproxy.cfg", FILES[HAPROXY]), put("lb/other.conf", text)
    assert said(collect(*files, given(lb_config="lb"))) == []


def test_pool_of_workers_waits_for_the_schedulers_manifest(collect):
    assert "mastersSchedulable" in judged(collect(ZERO_WORKERS)).only("lb.ingress_pool", "skipped")["fix"]
