"""The example site's nodes, booted: a stand-in answers the requests that the real planner makes."""

from dataclasses import replace

from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.openshift4.connectivity import (
    plan_connectivity_test,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.pull_tests import with_parsed_certificates
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.host import HostEvidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.openshift4.site import Site4

from tests.support import fake_machine
from tests.support.fake_cluster import Machine
from tests.support.installer_output import DOMAIN
from tests.support.site4 import HELPER, NODES

CONTROL_PLANE, WORKERS = ("bootstrap", "master0", "master1", "master2"), ("worker0", "worker1")
POOLS = {6443: CONTROL_PLANE, 22623: CONTROL_PLANE, 443: WORKERS, 80: WORKERS}


def add_nodes(evidence, state):
    """`state` has `machines` by name, `pools` by port, the number of `health_checks`, and the nodes that are `down`."""
    machines = {}
    for node in NODES:
        healthy = Machine(f"{node['name']}.{DOMAIN}", (node["address"],), "", routes="default via 192.0.2.1 dev eth0")
        machines[node["name"]] = machine = replace(healthy, **state.get("machines", {}).get(node["name"], {}))
        is_down = node["name"] in state.get("down", ())
        evidence.hosts[node["name"]] = HostEvidence(unreachable="timed out") if is_down else machine.visit()
    for name, requests in plan_connectivity_test(Site4(evidence)).items():
        results = {key: _answer(name, key, request, state) for key, request in requests.items()}
        evidence.hosts[name].connectivity = with_parsed_certificates(
            fake_machine.changed(results, machines[name].results)
        )


def _answer(name, key, request, state):
    pool = (POOLS | state.get("pools", {})).get(request.get("port"), ())
    if (result := fake_machine.answer(key, request)) is not None:
        return result
    if request["op"] == "lookup":
        return {"addresses": [HELPER]}
    if request["op"] == "listen":
        heard = [mark for mark in request["tokens"] if "-via-" in mark and name in pool]
        checks = [HELPER] * state.get("health_checks", 2) * (name in pool)
        return {"outcome": "listening", "heard": heard, "strangers": checks}
    heard = request.get("tokens", [])[: len(pool) or 1]
    turns = state.get("turns", 50) if len(heard) > 1 else 0
    return {"outcome": "open", "address": request["address"], "heard": heard, "turns": turns}
