"""Answers that the lab's API server does not give."""

import json
import subprocess
from datetime import datetime, timedelta, timezone

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.postflight import openshift4, web
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.postflight.api import Api
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.cluster_snapshot import (
    ClusterSnapshot,
    Postflight,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.document import (
    PostflightEvidence,
    Site4Evidence,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.site_files import SiteFiles
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.site_options import SiteOptions
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.postflight.expected import Expected, matched
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.cluster.kubeconfig import Kubeconfig
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.cluster.kubernetes import KubeNode

from tests.support import objects
from tests.support.judging import assert_fires
from tests.support.judging_runs import reported
from tests.support.saved import as_saved

SERVER = "https://api.ocp.example.test:6443"


def answer(status, body=""):
    return {"outcome": "open", "status": status, "text": body if isinstance(body, str) else json.dumps(body)}


def page(*names, rest=""):
    return answer(200, {"items": [{"metadata": {"name": name}} for name in names], "metadata": {"continue": rest}})


class Scripted:
    """For each path its answers in turn. The last one stays."""

    name = "the controller"

    def __init__(self, script, otherwise):
        self._script, self._otherwise = {"/healthz": [answer(200, "ok")], **script}, otherwise

    def run(self, requests, _seconds):
        paths = {key: request["url"].removeprefix(SERVER).partition("?")[0] for key, request in requests.items()}
        turns = {key: self._script.get(path, [self._otherwise]) for key, path in paths.items()}
        return {key: answers.pop(0) if answers[1:] else answers[0] for key, answers in turns.items()}


def seen_with(script, otherwise=None):
    snapshot = ClusterSnapshot()
    Api(Scripted(script, otherwise or answer(404)), Kubeconfig(SERVER, token="t")).read_into(
        snapshot, openshift4.RESOURCES
    )
    return snapshot


def judged(snapshot):
    site = Site4Evidence(SiteOptions(), SiteFiles())
    return reported(as_saved(PostflightEvidence(openshift4=site, postflight=Postflight(4, snapshot=snapshot))))


def test_list_starts_again_when_its_pages_have_expired():
    snapshot = seen_with(
        {objects.NODES: [page("old", rest="1"), answer(410), page("a", rest="2"), answer(429), page("b")]}
    )
    assert [node.name for node in snapshot.nodes] == ["a", "b"]


@pytest.mark.parametrize("later", [answer(500), answer(200, "{"), page("a", rest="again")])
def test_half_a_list_counts_for_nothing(later):
    run = judged(seen_with({objects.NODES: [page("a", rest="1"), later]}))
    assert "cluster.api" in run.ids("fail")
    assert run.only("cluster.node_ready", "unknown")["caused_by"] == "cluster.api"


def busy(seconds, status=429):
    return {**answer(status), "headers": {"retry-after": seconds}}


@pytest.mark.parametrize(
    ("turns", "waits", "is_read"),
    [
        ([busy("2"), busy("1", 503), busy("0"), page("a")], [2, 1, 0], True),
        ([*[busy("1")] * 10, page("a")], [1] * 10, True),
        ([busy("1")], [1] * 10, False),
        ([busy("25")], [25, 25], False),
        ([busy("40"), page("a", rest="1"), busy("40"), page("b")], [40], False),
        ([busy("3600"), page("a")], [], False),
        ([busy("-1"), busy("Wed, 21 Oct 2026 07:28:00 GMT"), page("a")], [0], False),
        ([busy("5", 403), page("a")], [], False),
    ],
)
def test_retry_after_is_obeyed_within_bounds(monkeypatch, turns, waits, is_read):
    slept = []
    monkeypatch.setattr(web.time, "sleep", slept.append)
    assert bool(seen_with({objects.NODES: list(turns)}).nodes) == is_read
    assert slept == waits


def test_old_cluster_is_asked_for_the_beta_of_requests():
    old = answer(200, {"items": [objects.request("worker0", serving=True)]})
    assert seen_with({objects.REQUESTS.replace("v1", "v1beta1"): [old]}).signing_requests[0].node == "worker0"


@pytest.mark.parametrize(
    ("everything", "words"),
    [
        (answer(200, "<h1>It works!</h1>"), "not a Kubernetes API"),
        (answer(404), "not a Kubernetes API"),
        (answer(500, "[+]ping ok\n[-]etcd failed: reason withheld\n"), "etcd failed"),
        ({"outcome": "proxy", "status": 403}, "the proxy answers 403"),
        ({"outcome": "metadata", "status": 0}, "metadata address"),
        (busy("3600"), "overloaded"),
        ({"late": True}, "no answer in time"),
    ],
)
def test_what_is_no_healthy_api(everything, words):
    run = judged(seen_with({"/healthz": [everything]}, everything))
    assert_fires(run, "cluster.api", "fail", words)
    assert "cluster.access" not in run.ids("fail")


def test_objects_of_odd_shapes_pass_no_check_of_health():
    odd = {"metadata": None, "spec": {"request": "?", "storage": []}, "status": {"conditions": [7, {"type": None}]}}
    run = judged(seen_with({}, answer(200, {**odd, "items": [odd, "text", None]})))
    assert {"cluster.version", "cluster.operators", "cluster.node_ready", "cluster.router"} <= run.ids("fail")


def serving_requests(minutes_old, *names, decision=""):
    created = f"{datetime.now(timezone.utc) - timedelta(minutes=minutes_old):%Y-%m-%dT%H:%M:%SZ}"
    nodes = [{**objects.node("192.0.2.31"), "metadata": {"name": f"worker{n}"}} for n in range(len(names))]
    requests = [
        {**objects.request(f"worker{n}", True, decision), "metadata": {"name": name, "creationTimestamp": created}}
        for n, name in enumerate(names)
    ]
    lists = {objects.NODES: nodes, objects.REQUESTS: requests}
    return judged(seen_with({path: [answer(200, {"items": items})] for path, items in lists.items()}))


def test_request_that_a_ready_node_has_not_repeated_for_an_hour_is_left_over():
    assert "certs.pending_requests" in serving_requests(50, "csr-a").ids("fail")
    assert "certs.pending_requests" in serving_requests(70, "csr-a").ids("pass")


@pytest.mark.parametrize("decision", ["Denied", "Approved Failed"])
@pytest.mark.parametrize(("minutes_old", "status"), [(5, "fail"), (70, "unknown")])
def test_refused_request_never_passes(decision, minutes_old, status):
    run = serving_requests(minutes_old, "csr-a", decision=decision)
    assert run.only("certs.pending_requests", status)["hosts"] == ["worker0"]


def test_topology_alone_tells_of_a_missing_arbiter():
    platform = answer(200, {"status": {"controlPlaneTopology": "HighlyAvailableArbiter"}})
    run = judged(seen_with({objects.NODES: [page("master0", "master1")], objects.PLATFORM: [platform]}))
    assert_fires(run, "cluster.node_missing", "fail", "0 of the 1 arbiters")


def test_printed_approve_command_can_be_pasted():
    names = [*(f"csr-{n:05}" for n in range(12)), "it's $(echo a name); with spaces", "--all"]
    printed = serving_requests(1, *names).output.partition(", run:\n")[2].partition("\n\n")[0]
    assert max(map(len, printed.splitlines())) <= 80
    script = f'oc() {{ printf "%s\\n" "$@"; }}\n{printed}'
    words = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout.splitlines()
    assert words == ["adm", "certificate", "approve", *names[:-1], "csr/--all"]


def test_one_node_does_not_stand_for_two_machines():
    nodes = [KubeNode(name, [], ["10.0.2.15"], {}, False) for name in ("app.a.test", "app.b.test", "master")]
    names = ("app.b.test", "master.a.test", "master.b.test", "lost")
    found = matched([Expected(name, [name], ["10.0.2.15"]) for name in names], nodes)
    assert {each.label: node.name for each, node in found.items()} == {
        "app.b.test": "app.b.test",
        "master.a.test": "master",
    }
