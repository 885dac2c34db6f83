"""A host that was not contacted gets the true reason."""

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.ansible_adapter.play_inventory import PlayInventory
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.document import (
    DiagnosisEvidence,
    Evidence,
    PostflightEvidence,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.host import HostEvidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs import diagnose
from ansible_collections.shiftready.openshift.plugins.plugin_utils.jobs.context import Context
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.finding import MissingEvidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.host import Host
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.left_out import host_evidence
from ansible_collections.shiftready.openshift.plugins.plugin_utils.options import Options

from tests.rules.sites import of_hosts
from tests.support.inventories import HEALTHY
from tests.support.judging import judged


def reason(evidence, name):
    with pytest.raises(MissingEvidence) as gap:
        Host(name, 0, set(), host_evidence(evidence, name)).require_facts()
    return str(gap.value)


def test_the_kind_of_run_tells():
    assert "outside this play" in reason(Evidence(), "h")
    assert "offline" in reason(Evidence(offline=True), "h")
    assert "only the host of its task" in reason(Evidence(single_host="other"), "h")
    assert "rescue block" in reason(DiagnosisEvidence(hosts={"h": HostEvidence()}), "h")
    assert "no group OSEv3" in reason(PostflightEvidence(), "h")


def test_diagnose_records_where_each_host_is(read_inventory):
    active, later, lost, outside = (f"{name}.example.com" for name in ("m1", "m2", "m3", "n1"))
    play = {
        "groups": {"OSEv3": [active]},
        "ansible_play_batch": [active],
        "ansible_play_hosts": [active, later],
        "ansible_play_hosts_all": [active, later, lost],
    }
    inventory = PlayInventory(None, play)
    inventory.read = lambda path: read_inventory(HEALTHY)
    evidence = diagnose.start(Options(), Context(inventory))
    words = {active: "did not run", later: "serial batch", lost: "had failed", outside: "outside this play"}
    assert [host for host, word in words.items() if word not in reason(evidence, host)] == []


def test_host_in_the_play_is_not_blamed_for_another_that_is_outside(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    evidence, inside = of_hosts(), "n1.example.com"
    evidence["hosts"] = {inside: evidence["hosts"][inside]}
    outside = [each for each in judged(evidence).findings if "outside this play" in each["message"]]
    assert "address.mtu" in {each["id"] for each in outside}
    assert [each["id"] for each in outside if inside in each["hosts"]] == []
