"""Whole agent-based sites, at each stage of their directory."""

import json

import pytest
import yaml

from tests.rules.agent_config_rules import NO_BOOTSTRAP, NO_SERVER, NONE, ONLY_MANIFESTS, WITH_FILES, dhcp, link, top
from tests.rules.site_changes import config
from tests.support.agent_site import AGENT, NETWORKS, STATE, agent, agent_config, consumed, first, last, manifests
from tests.support.judging import assert_fires, judged
from tests.support.site4 import CONFIG, NODES, append, both, edit, given, put, remove

WRONG_GATEWAY = last("address: 192.0.2.1", "address: 192.0.3.1")
STORAGE_ONLY = append(
    AGENT,
    "  networkConfig:",
    "    interfaces:",
    "    - {name: eno2, ipv4: {enabled: true, address: [{ip: 10.9.0.1, prefix-length: 24}]}}",
)


def in_install_config(plan):
    """Without hosts in agent-config.yaml, the installer takes those of platform.baremetal."""
    values, own = (yaml.safe_load(plan.files[name]) for name in (CONFIG, AGENT))
    values["platform"]["baremetal"]["hosts"] = hosts = []
    for each in own.pop("hosts"):
        each["networkConfig"]["interfaces"] += (
            {"name": nic["name"], "type": "ethernet", "mac-address": nic["macAddress"]} for nic in each["interfaces"]
        )
        boot = {"name": each["hostname"], "bootMACAddress": each["interfaces"][0]["macAddress"]}
        hosts.append(boot | {"role": each["role"], "networkConfig": each["networkConfig"]})
    plan.files |= {CONFIG: yaml.safe_dump(values), AGENT: yaml.safe_dump(own)}


def _copy_up(plan):
    """The copy has no hosts, so only the directory below it gives the expected findings."""
    plan.files |= {"install-config.yaml": plan.files[CONFIG], "agent-config.yaml": agent_config(0)}


STAGES = {
    "as written": both(),
    "after the image": consumed,
    "after the manifests": both(manifests, consumed, remove("install/rendezvousIP")),
    "only manifests": ONLY_MANIFESTS,
    "the file named": given(install_dir=AGENT),
    "found in a folder": both(consumed, given(install_dir=".", discover=True), lambda plan: _keep(plan, "install/")),
    "hosts in install-config": in_install_config,
    "below a copy of its files": both(
        lambda plan: _keep(plan, "install/"), _copy_up, consumed, given(install_dir=".", discover=True)
    ),
}


def _keep(plan, prefix):
    plan.files = {name: text for name, text in plan.files.items() if name.startswith(prefix)}


@pytest.mark.parametrize("stage", STAGES)
def test_each_stage_shows_the_same_site(check, stage):
    healthy = check(agent(STAGES[stage]))
    assert healthy.ids("fail", "warn") == set(), healthy.output
    assert {"agent.rendezvous", "agent.route", "agent.replicas", "install_config.vips"} <= healthy.ids("pass")
    assert healthy.report["cluster"] == "ocp.example.test"
    assert check(agent(WRONG_GATEWAY, STAGES[stage])).ids("fail", "warn") == {"agent.route"}


@pytest.mark.parametrize(
    "site",
    [
        agent(NO_BOOTSTRAP, **WITH_FILES),
        agent(NO_BOOTSTRAP, edit(AGENT, "  role: master\n", ""), edit(AGENT, "  role: worker\n", ""), **WITH_FILES),
        agent(NO_BOOTSTRAP, given(nodes=NODES[1:]), **WITH_FILES),
        agent(NO_BOOTSTRAP, put(AGENT, agent_config(0)), **WITH_FILES),
        agent(NO_BOOTSTRAP, put(AGENT, agent_config(3)), **WITH_FILES),
        agent(masters=1, platform=NONE),
        agent(config("  machineNetwork:\n  - cidr: 192.0.2.0/24\n", ""), ONLY_MANIFESTS),
        agent(STORAGE_ONLY, dhcp((21, 21)), masters=1, platform=NONE, static=False),
        agent(put(AGENT, agent_config(0)), masters=1, platform=NONE),
    ],
    ids=[
        "load balancer",
        "no roles",
        "listed",
        "no hosts",
        "no workers listed",
        "single node",
        "no machineNetwork",
        "NMState for storage",
        "single by DHCP",
    ],
)
def test_healthy_site_is_quiet(check, site):
    run = check(site)
    assert run.ids("fail", "warn") == set(), run.output


def test_mistake_on_every_host_is_one_finding(check):
    (finding,) = check(agent(edit(AGENT, "interface: bond0.120", "interface: bond0.12"))).with_status("fail")
    assert finding["hosts"] == ["master0", "master1", "master2"]


def test_edited_manifest_wins_over_the_state_file(check):
    run = check(agent(manifests, consumed, edit(NETWORKS, "ip: 192.0.2.23", "ip: 192.0.2.22")))
    assert_fires(run, "address.duplicate", "fail", "master1 and master2")


def test_agent_config_wins_over_an_old_state_file_and_old_manifests(collect):
    evidence = collect(agent(NO_SERVER, manifests, consumed), agent())
    assert judged(evidence).ids("fail", "warn") == set()
    inputs = evidence["openshift4"]["contents"]["inputs"]
    assert [each["file"] for each in inputs if "makes it again" in str(each)] == [NETWORKS]


def test_manifests_give_the_release(check):
    assert "4.18" in json.dumps(check(agent(ONLY_MANIFESTS, given(version=""))).report["version"])


def test_unreadable_part_earns_no_pass_and_raises_no_other_alarm(check):
    run = check(agent(first("dns-resolver:", "dns-resolvers:"), first("{ip: 192.0.2.21,", "{ip: 192.0.2.21/24,")))
    assert run.ids("fail", "warn") == {"agent.file"}
    assert {"agent.name_server", "agent.rendezvous", "agent.address"} <= run.ids("unknown")


@pytest.mark.parametrize("stage", ["as written", "after the image", "only manifests"])
def test_passwords_reach_no_evidence(collect, stage):
    port = link("name: eno1, 802.1x: {private-key-password: s3cret-a}")
    bmc = first("  role:", "  bmc: {username: root, password: s3cret-b}\n  role:")
    url = top("bootArtifactsBaseURL: https://boot:s3cret-c@www.example.test/a")
    assert "s3cret" not in json.dumps(collect(agent(port, bmc, url, STAGES[stage])))


def test_another_programs_file_of_a_similar_name_is_left_alone(check):
    run = check(put("install/agent_config.yml", "metrics: {wal_directory: /tmp}\n"))
    assert (run.ids("fail", "warn"), "agent.rendezvous" in run.output) == (set(), False)


def test_damaged_state_file_is_named(check):
    assert_fires(check(agent(consumed, put(STATE, "{"))), "ignition.file", "fail", "damaged")
