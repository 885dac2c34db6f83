import base64
import json
from importlib import import_module

import pytest
from ansible.errors import AnsibleFilterError

from tests.support.installer_output import SECRETS, ignition_files
from tests.support.site4 import CONFIG, FILES, NODES

FINDINGS = [{"id": "dns.a", "status": "fail", "hosts": ["m1"]}, {"id": "lb.b", "status": "warn", "hosts": []}]
SKIPPED = {"changed": False, "skipped": True, "skip_reason": "Conditional result was False"}
LOST = {"changed": False, "unreachable": True, "msg": "No route", "findings": []}


def apply(name, *arguments, **options):
    module = import_module(f"ansible_collections.shiftready.openshift.plugins.filter.{name}")
    return module.FilterModule().filters()[name](*arguments, **options)


def test_required_ports_follow_the_release_and_the_api_port():
    assert apply("required_ports", "masters", "1.1", api_port=443) == ["53/tcp", "53/udp", "443/tcp", "8444/tcp"]
    assert "4789/udp" in apply("required_ports", ["node"])


def test_required_ports_of_openshift_4():
    assert apply("required_ports", ["bootstrap"]) == ["2379-2380/tcp", "6443/tcp", "22623/tcp"]
    assert apply("required_ports", "lb", "4.16") == ["80/tcp", "443/tcp", "6443/tcp", "22623/tcp"]
    master = apply("required_ports", ["masters", "dc1"], version="4.16")
    assert master == apply("required_ports", "control_plane")
    assert set(master) >= {"6443/tcp", "6081/udp", "10250-10259/tcp", "9000-9999/udp", "30000-32767/tcp"}
    assert set(apply("required_ports", "workers", "4.11")) - set(master) == {"80/tcp", "443/tcp", "4789/udp"}
    assert "6081/udp" in apply("required_ports", "worker", "4.11", network_type="OVNKubernetes")
    assert apply("required_ports", ["OSEv3", "masters", "workers"]) == apply("required_ports", "masters", "3.11")


def test_parsers_take_lines():
    assert apply("parse_resolv_conf", ["search a", " nameserver ::1"])["misread"][0]["line"] == 2
    assert apply("parse_listeners", ["LISTEN 0 1 *:22 *:*"])[0]["port"] == 22


def slurped(text):
    return {"changed": False, "encoding": "base64", "content": base64.b64encode(text.encode()).decode()}


def test_filters_take_registered_results():
    assert apply("parse_resolv_conf", slurped("search a"))["search"] == ["a"]
    assert apply("parse_listeners", {"rc": 0, "stdout": "LISTEN 0 1 *:22 *:*"})[0]["port"] == 22
    error = "dial tcp: lookup api.ocp.example.com on 192.0.2.5:53: no such host"
    assert apply("explain", {"results": [SKIPPED, slurped(error)]})[0]["id"] == "dns.missing_record"
    assert [finding["status"] for finding in apply("explain", SKIPPED)] == ["unknown"]


def test_network_overlaps():
    assert apply("network_overlaps", ["10.0.0.0/8", "::/0", "10.1.1.1"]) == [["10.0.0.0/8", "10.1.1.1"]]


def test_required_dns_records_follow_the_release():
    old = apply("required_dns_records", "OCP.example.test.", NODES, "4.3", "2001:db8::5")
    assert old[0] == {"name": "api.ocp.example.test", "type": "AAAA", "value": "2001:db8::5"}
    assert old[-1]["value"] == "0 10 2380 etcd-2.ocp.example.test."
    assert "SRV" not in {record["type"] for record in apply("required_dns_records", "ocp.example.test", NODES, "4.4")}


@pytest.mark.parametrize("form", [str, json.loads, slurped])
def test_ignition_certificates_come_by_expiry_and_without_keys(form):
    found = apply("ignition_certificates", form(ignition_files(FILES[CONFIG], hours_old=30)["bootstrap.ign"]))
    assert (found[0]["subject"], found[0]["expired"], round(found[0]["hours_left"])) == ("kubelet-signer", True, -6)
    assert not [secret for secret in SECRETS if secret in json.dumps(found)]


def test_select_findings():
    assert apply("select_findings", FINDINGS, status=["warn"]) == FINDINGS[1:]
    assert apply("select_findings", {"findings": FINDINGS}, "[?starts_with(id, 'dns')].hosts[]") == ["m1"]
    assert apply("select_findings", FINDINGS, id="d*", host="m2") == []
    finding = {"id": "dns.a", "status": "fail", "hosts": ["M1.example.com", "10.0.0.1"]}
    hosts = ("m1", "m1.example.com", "m1.example", "10")
    assert [bool(apply("select_findings", [finding], host=host)) for host in hosts] == [True, True, False, False]


def test_select_findings_unwraps_loops_and_lists_of_results():
    first, second = ({"failed": True, "findings": [finding]} for finding in FINDINGS)
    loop = {"failed": True, "msg": "One or more items failed", "results": [first, SKIPPED, second]}
    empty_loop = {"changed": False, "skipped": True, "results": []}
    assert apply("select_findings", loop) == FINDINGS
    assert apply("select_findings", [empty_loop, loop, {"changed": False, "findings": []}, SKIPPED]) == FINDINGS
    assert apply("select_findings", [first, [FINDINGS[1]]], "[].id") == ["dns.a", "lb.b"]
    assert apply("select_findings", [{"id": "site.nic", "status": "fail"}], host="m1") == []


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("required_ports", ["mastr"], "none of the names"),
        ("required_ports", ["master", 3.1], "quotes"),
        ("required_ports", ["workers", "3.11"], "group of OpenShift 3"),
        ("required_ports", ["master", "3.11", "80-90"], "not a range"),
        ("required_ports", ["master", "4.16", 8443], "always on port 6443"),
        ("required_ports", ["master", "4.16", None, "Calico"], "OVNKubernetes or"),
        ("required_ports", ["master", None, None, "OVNKubernetes"], "only for OpenShift 4"),
        ("required_dns_records", ["ocp"], "NAME.BASEDOMAIN"),
        ("required_dns_records", ["a.test", [{"name": "x"}]], "role"),
        ("ignition_certificates", ["install/bootstrap.ign"], "not the content"),
        ("network_overlaps", [["10.1"]], "not a network"),
        ("parse_listeners", [{"changed": False}], "must be text"),
        ("parse_listeners", [{"stdout": "", "rc": 127, "failed": False}], "the task failed"),
        ("parse_listeners", [{"stdout": "", **SKIPPED}], "was skipped"),
        ("parse_listeners", [{"results": [{"stdout": ""}]}], "has a loop"),
        ("parse_listeners", ["", "tcp"], "too many .* it takes no arguments"),
        ("parse_resolv_conf", [LOST], "could not reach its host"),
        ("parse_resolv_conf", [{"encoding": "base64", "content": "a"}], "not valid base64"),
        ("parse_listeners", ["tcp LISTEN".encode("utf-16").decode(errors="replace")], "UTF-16"),
        ("static_pod_names", [None], "must be text"),
        ("select_findings", [{"name": "x"}], "neither"),
        ("select_findings", ["report.json"], "neither"),
        ("select_findings", [{"changed": True, "rc": 0}], "the task returned no findings"),
        ("select_findings", [{"failed": True, "msg": "give ports"}], "the task failed, so .*: give ports"),
        ("select_findings", [[{"findings": FINDINGS}, LOST]], "the task could not reach its host, .*: No route"),
        ("select_findings", [{"results": [SKIPPED, {**LOST, "ansible_loop_var": "item"}]}], "an item .* not reach"),
        ("select_findings", [FINDINGS, "[?"], "query is not valid"),
        ("select_findings", [FINDINGS, "@", "failed"], "not a status"),
    ],
)
def test_bad_input_is_named(name, arguments, cause):
    with pytest.raises(AnsibleFilterError, match=cause):
        apply(name, *arguments)
