"""What an answer at a VIP or a node's address proves, and the NTP servers of an agent-based install."""

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.anonymize.document import anonymized
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.openshift4.site import collect_site
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.document import (
    DiagnosisEvidence,
    Evidence,
    Site4Evidence,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.site_options import SiteOptions
from ansible_collections.shiftready.openshift.plugins.plugin_utils.probe import presence

from tests.rules.agent_config_rules import OWN_LB
from tests.rules.site_changes import STATE, vips
from tests.rules.taken_rules import ntp, present
from tests.support.agent_example import AGENT_CONFIG, API_VIP, FILES, INGRESS_VIP, MACS, MASTER0, MASTER1, STRANGER
from tests.support.fake_site import FakeVantage, live
from tests.support.installer_output import state_file
from tests.support.judging import assert_fires, assert_quiet, judged
from tests.support.site4 import CONFIG, append, both, edit, generated, given, planned, put, remove

ROUTED = {"outcome": "routed", "source": "198.51.100.9"}
OPEN, REFUSED = ROUTED | {"open": [443]}, ROUTED | {"refused": [22, 80, 443, 6443]}
NO_HOSTS = put(AGENT_CONFIG, f"apiVersion: v1beta1\nkind: AgentConfig\nrendezvousIP: {MASTER0}\n")
LEASES = both(
    append("dnsmasq.conf", "dhcp-range=192.0.2.0,static", f"dhcp-host={MACS[MASTER0][0]},{MASTER0},master0"),
    given(boot_files="dnsmasq.conf"),
)
CARD = edit(AGENT_CONFIG, MACS[MASTER0][0], "3c:fd:fe:00:00:10")
ONE_PORT = edit(AGENT_CONFIG, f'      - name: eno2\n        macAddress: "{MACS[MASTER0][1]}"\n', "")
OTHER_RENDEZVOUS = edit(AGENT_CONFIG, f"rendezvousIP: {MASTER0}", "rendezvousIP: 192.0.2.30")


def has_run(plan):
    plan.files[STATE] = state_file(plan.files[CONFIG])


@pytest.mark.parametrize(
    ("answers", "change", "status", "words"),
    [
        ({}, both(), "pass", "No other machine answered ARP"),
        ({API_VIP: STRANGER, INGRESS_VIP: STRANGER}, both(), "fail", INGRESS_VIP),
        ({API_VIP: {"outcome": "own", "macs": [STRANGER]}}, both(), "fail", "vantage host"),
        ({API_VIP: STRANGER}, has_run, "fail", STRANGER),
        ({API_VIP: STRANGER}, both(NO_HOSTS, has_run), "warn", "already run"),
        ({API_VIP: STRANGER, MASTER0: STRANGER}, NO_HOSTS, "warn", "this cluster's machines"),
        ({API_VIP: MACS[MASTER1][0], **{each: MACS[each][1] for each in MACS}}, both(), "pass", "master1"),
        ({MASTER0: {"outcome": "own", "macs": [STRANGER, *MACS[MASTER0]]}}, both(), "pass", "its own MAC"),
        ({MASTER0: MACS[MASTER1][0]}, both(), "warn", "master1"),
        ({MASTER0: "3c:fd:fe:00:00:13"}, CARD, "warn", "same card"),
        ({MASTER0: "3c:fd:fe:00:01:13"}, CARD, "fail", "master0"),
        ({MASTER0: STRANGER}, ONE_PORT, "warn", "port eno2"),
        ({MASTER0: STRANGER}, given(nodes=[{"name": "master0", "address": MASTER0}]), "fail", "master0"),
        ({"192.0.2.30": STRANGER}, OTHER_RENDEZVOUS, "fail", "the rendezvous host"),
        ({"192.0.2.30": MACS[MASTER1][0]}, OTHER_RENDEZVOUS, "pass", "its own MAC"),
        ({MASTER0: STRANGER}, NO_HOSTS, "unknown", "node itself"),
        ({MASTER0: STRANGER}, both(NO_HOSTS, LEASES), "fail", STRANGER),
        ({MASTER0: MACS[MASTER0][0]}, both(NO_HOSTS, LEASES), "pass", "its own MAC"),
        ({"*": STRANGER}, both(), "unknown", "proxy ARP"),
        ({"*": ROUTED}, both(), "unknown", "silence"),
        ({"*": {"source": "192.0.3.1"}}, both(), "unknown", "silence"),
        ({"*": REFUSED}, both(), "unknown", "firewall"),
        ({"*": OPEN}, both(), "unknown", "transparent proxy"),
        ({"*": ROUTED, API_VIP: OPEN}, both(), "fail", "port 443"),
        ({"*": REFUSED, API_VIP: OPEN}, both(), "fail", "port 443"),
        ({"*": ROUTED, API_VIP: REFUSED}, both(), "warn", "firewall"),
        ({"*": ROUTED, API_VIP: OPEN, MASTER0: OPEN}, both(), "warn", "this cluster's machines"),
        ({"*": ROUTED, MASTER0: OPEN}, both(), "unknown", "node itself"),
        ({"*": {"outcome": ""}}, both(), "unknown", "in time"),
    ],
)
def test_what_an_answer_proves(check, answers, change, status, words):
    run = check(present(answers), change)
    found = [each for each in run.findings if each["id"] == "address.taken"]
    assert found[0]["status"] == status, found
    assert any(words in str(each) for each in found if each["status"] == status), found


@pytest.mark.parametrize(
    ("own", "answer", "status"),
    [
        ("3c:fd:fe:00:00:fe", "3c:fd:fe:00:01:01", "warn"),
        ("3c:fd:fe:00:00:10", "3c:fd:fe:00:00:18", "fail"),
        ("52:54:00:00:00:10", "52:54:00:00:00:11", "fail"),
    ],
)
def test_anonymous_evidence_tells_the_ports_of_a_card_alike(collect, own, answer, status):
    evidence = collect(present({MASTER0: answer}), edit(AGENT_CONFIG, MACS[MASTER0][0], own))
    anonymous = anonymized(evidence)
    assert own[:14] not in str(anonymous)
    assert all("address.taken" in judged(each).ids(status) for each in (evidence, anonymous))


def test_vips_of_a_user_managed_load_balancer_may_answer(check):
    assert_quiet(check(present({API_VIP: STRANGER}), OWN_LB, remove(AGENT_CONFIG)), "address.taken", left_out=True)


def test_agent_based_install_ignores_the_type_of_load_balancer(check):
    assert_fires(check(present({API_VIP: STRANGER}), OWN_LB), "address.taken", "fail", "use platform none")


def test_installed_cluster_has_its_addresses(check):
    installed = put("install/.openshift_install.log", 'level=info msg="Install complete!"\n')
    assert_quiet(check(present({API_VIP: STRANGER}), installed), "address.taken", left_out=True)


def test_only_new_nodes_are_tested_when_nodes_are_added(check):
    hosts = FILES[AGENT_CONFIG].partition("hosts:")[2].partition("  - hostname: master1")[0]
    hosts = hosts.replace("master0", "worker0").replace("    role: master\n", "").replace(MASTER0, "192.0.2.31")
    adding = both(remove(AGENT_CONFIG), put("install/nodes-config.yaml", f"hosts:{hosts}"), given(add_nodes=True))
    assert_quiet(check(present({API_VIP: STRANGER, MASTER1: STRANGER}), adding), "address.taken")
    assert_fires(check(present({"192.0.2.31": STRANGER}), adding), "address.taken", "fail", "worker0")


def test_vip_of_another_install_method_may_be_on_its_bootstrap_machine(check):
    site = both(vips(API_VIP, INGRESS_VIP), given(offline=False), lambda plan: plan.network.update(present=taken))
    taken = {API_VIP: STRANGER}
    assert_fires(check(site), "address.taken", "fail", API_VIP)
    assert_fires(check(site, generated()), "address.taken", "warn", "already run")


@pytest.mark.parametrize(
    ("kind", "step", "is_tested"),
    [
        (Evidence, present({}), True),
        (DiagnosisEvidence, present({}), False),
        (Evidence, both(present({}), given(offline=True)), False),
        (Evidence, live(), False),
    ],
    ids=["preflight", "diagnosis", "offline", "user-provisioned"],
)
def test_who_asks(kind, step, is_tested, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plan, options = planned(step), SiteOptions(install_dir="install")
    plan.write(tmp_path)
    evidence = kind(offline=plan.options["offline"], openshift4=Site4Evidence(options))
    collect_site(evidence, options, FakeVantage(plan))
    network = evidence.openshift4.network
    assert bool(network and network.addresses) == is_tested


def test_metadata_address_is_not_even_routed(monkeypatch):
    """Everything that could send is replaced."""
    used, result = [], {}
    for name in ("route_to", "is_own", "solicit", "try_once"):
        monkeypatch.setattr(presence, name, lambda address, *_: used.append(address))
    monkeypatch.setattr(presence, "is_metadata", lambda address: address == API_VIP)
    presence.presence({"addresses": [API_VIP], "ports": [22]}, result)
    assert (result["found"][API_VIP]["outcome"], used) == ("metadata", [])


def test_silent_ntp_server_is_a_risk_only_from_the_nodes_network(check):
    silent = ntp({"outcome": "dropped"})
    assert_fires(check(silent), "time.ntp_sources", "warn", "No NTP server")
    far = check(silent, lambda plan: plan.network.update(own_addresses=["198.51.100.9"]))
    assert_fires(far, "time.ntp_sources", "unknown", "nodes' network")


def test_ntp_server_without_a_record(check):
    run = check(
        present({}), edit(AGENT_CONFIG, "  - ntp.example.test\n", "  - ntp.example.test\n  - npt.example.test\n")
    )
    assert_fires(run, "time.ntp_sources", "warn", "npt.example.test: the name does not resolve")


def test_agent_install_is_not_asked_for_ignition_or_boot_files(check):
    """Files that it does have are still checked."""
    assert check(present({})).ids("skipped", "unknown") <= {"time.clock", "registry.image"}
    assert "ignition.file" in check(present({}), put("install/worker.ign", "{")).ids("fail")
    assert "boot.file" in check(present({}), LEASES).ids("pass")
