"""What each shape needs from the load balancer and DNS, in the findings and in the generated files."""

import base64
import json
from pathlib import Path

import pytest

from tests.rules.shape_rules import (
    AGENT_SNO,
    AGENT_VIPS,
    BEFORE_VIPS,
    CATCH_ALL,
    TO_THE_NODE,
    in_place,
)
from tests.rules.site_changes import HAPROXY, ZONE, config
from tests.rules.sites import of_site
from tests.support import agent_site
from tests.support.agent_site import agent
from tests.support.installer_output import DOMAIN
from tests.support.reporting import texts, write
from tests.support.saved import replayed
from tests.support.site4 import CONFIG, NODES, append, both, edit, given, put, remove, without

NO_FILES = given(lb_config=[], dns_files=[], boot_files=[], discover=False)
VIPS = "apiVIPs: [192.0.2.10], ingressVIPs: [192.0.2.11]"
REQUEST = "fixes/network-request.md"


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(*steps):
    write(Path("out"), of_site(*steps))
    return texts(Path("out"))


def faults(*steps):
    return [each for each in replayed(of_site(*steps)).findings if each.is_fault]


def test_a_lone_node_is_asked_for_no_machine_config_port():
    files = written(AGENT_SNO, TO_THE_NODE, edit(HAPROXY, "*:443", "*:8443"))
    for name in ("fixes/haproxy.cfg", REQUEST):
        assert "6443" in files[name]
        assert "22623" not in files[name]


def test_a_new_worker_of_a_single_node_needs_the_machine_config_port():
    found = faults(in_place(), TO_THE_NODE, given(add_nodes=True))
    assert any(each.id == "lb.listener" and "22623" in each.message for each in found)


def test_a_user_managed_load_balancer_has_the_vips():
    platform = config("none: {}", f"baremetal: {{{VIPS}, loadBalancer: {{type: UserManaged}}}}")
    assert "| load balancer | 192.0.2.10, 192.0.2.11 |" in written(platform, NO_FILES, given(nodes=NODES))[REQUEST]


@pytest.mark.parametrize(
    ("section", "row"),
    [
        ("vsphere: {vcenters: [{server: vc.test, password: hunter2}]}", "vc.test | 443/tcp | vCenter"),
        ("vsphere: {vcenters: [null, {server: 'u:hunter2@vc.test', port: 8443}]}", "vc.test | 8443/tcp | vCenter"),
        ("vsphere: {vCenter: vc.test}", "vc.test | 443/tcp | vCenter"),
        ("nutanix: {prismCentral: {endpoint: {address: pc.test, port: 9440}}}", "pc.test | 9440/tcp | Prism Central"),
        ("vsphere: {vcenters: [{server: vc.test, port: 99999}]}", "| DNS |"),
    ],
)
def test_the_request_has_the_platforms_api(section, row):
    files = written(config("none: {}", section), NO_FILES)
    assert row in files[REQUEST]
    assert "hunter2" not in "".join(files.values())


def test_the_load_balancer_in_front_of_the_vips_is_found_and_requested():
    def only_the_folder(plan):
        plan.files = {name: text for name, text in plan.files.items() if name in (HAPROXY, ZONE) or "install/" in name}
        plan.options = {"install_dir": ".", "offline": True, "version": "4.18", "discover": True}

    files = written(BEFORE_VIPS, without(ZONE, "*.apps"), only_the_folder)
    assert "| load balancer | VIPs | 6443/tcp |" in files[REQUEST]
    assert "dns.entrance_target" not in files["fixes/README.md"]


def test_a_wildcard_is_no_record_of_a_host_that_needs_none():
    assert [each.id for each in faults(AGENT_VIPS, CATCH_ALL)] == ["dns.catch_all"]


def test_a_name_that_only_a_wildcard_answers_has_no_record_to_delete():
    records = written(AGENT_VIPS, CATCH_ALL, without(ZONE, "api IN"))["fixes/dns/forward.records"]
    assert "192.0.2.10" in records
    assert "delete" not in records


def test_a_wildcard_does_not_hide_a_missing_record():
    files = written(given(nodes=NODES), CATCH_ALL, without(ZONE, "master1"))
    assert "There is no address record for master1" in files["report.md"]
    assert "192.0.2.22" in files["fixes/dns/forward.records"]
    assert "delete" not in files["fixes/dns/forward.records"]


NONE = {"none": {}}
OWN_NAME = "cluster-scheduler-02-config.yml"
SCHEDULER = "kind: Scheduler\nmetadata: {name: cluster}\nspec: {mastersSchedulable: true}\n"
UNSCHEDULABLE = SCHEDULER.replace("true", "false")
CLUSTER_INSTALL = "install/cluster-manifests/agent-cluster-install.yaml"
NEW_WORKER = put("install/nodes-config.yaml", "hosts:\n" + agent_site.host(33, "worker2", "worker"))


def extra(name, text=SCHEDULER):
    return put(f"install/openshift/{name}", text)


def in_state(asset, text):
    def step(plan):
        file = {"Filename": f"openshift/{OWN_NAME}", "Data": base64.b64encode(text.encode()).decode()}
        state = json.loads(plan.files[agent_site.STATE]) | {f"*manifests.{asset}": {"File": file, "FileList": [file]}}
        plan.files[agent_site.STATE] = json.dumps(state)

    return both(agent_site.consumed, step)


@pytest.mark.parametrize(
    ("workers", "step", "fix"),
    [
        (1, put(f"install/manifests/{OWN_NAME}", UNSCHEDULABLE), "always"),
        (1, extra(OWN_NAME, UNSCHEDULABLE), "always"),
        (2, put(f"install/manifests/{OWN_NAME}", SCHEDULER), ""),
        (2, extra(OWN_NAME), "remove"),
        (2, extra(OWN_NAME, UNSCHEDULABLE), ""),
        (2, extra("99-all.yaml", f"kind: ConfigMap\n---\n{SCHEDULER}"), "remove"),
        (2, extra("scheduler.yaml"), ""),
        (2, both(extra(OWN_NAME), extra("50.yaml", UNSCHEDULABLE)), ""),
        (2, both(agent_site.manifests, edit(CLUSTER_INSTALL, "spec:", "spec:\n  mastersSchedulable: true")), "remove"),
        (2, in_state("ExtraManifests", SCHEDULER), "remove"),
        (2, in_state("AgentClusterInstall", "spec: {mastersSchedulable: true}"), "remove"),
    ],
)
def test_an_agents_schedulable_masters_belong_in_the_routers_pools(workers, step, fix):
    site = agent(step, workers=workers, platform=NONE, files=["lb_config"])
    (found,) = (each for each in replayed(of_site(site)).findings if each.id == "lb.ingress_pool")
    assert found.status == ("warn" if fix else "pass")
    assert fix in found.fix


def test_api_int_of_a_single_node_never_points_at_the_new_worker():
    def site(records):
        zone = put("dnsmasq.conf", f"host-record=api.{DOMAIN},192.0.2.21\n{records}")
        return agent(NEW_WORKER, zone, given(add_nodes=True, dns_files=["dnsmasq.conf"]), masters=1, platform=NONE)

    files = written(site(""))
    assert f"\nhost-record=api-int.{DOMAIN},192.0.2.21" in files["fixes/dns/dnsmasq.conf"]
    assert "points at the control plane node master0" in files["report.md"]
    for address, is_wrong in (("192.0.2.33", True), ("192.0.2.21", False)):
        found = faults(site(f"host-record=api-int.{DOMAIN},{address}\n"))
        assert any(each.id == "dns.entrance_target" for each in found) == is_wrong


def test_only_the_agents_installer_needs_the_mirror_of_the_release():
    sources = {"openshift-release-dev/ocp-release": "m.test:8443/a", "operators": "other.test/b"}
    rules = "".join(f"- {{source: quay.io/{name}, mirrors: [{mirror}]}}\n" for name, mirror in sources.items())
    mirrors = append(CONFIG, f"imageDigestSources:\n{rules}")
    assert "host | m.test" not in written(mirrors, NO_FILES)[REQUEST]
    request = written(agent(mirrors))[REQUEST]
    assert "| the installer's host | m.test | 8443/tcp | mirror registry, for agent create image |" in request
    assert "host | other.test" not in request


@pytest.mark.parametrize("static", [False, True])
def test_hosts_on_dhcp_get_reservations_and_the_records_that_the_pools_use(static):
    files = written(agent(platform=NONE, static=static))
    for row in (f"| master1.{DOMAIN} | A |", "rendezvous host | that machine's | 192.0.2.21 |", "ab:22:01", " 67/udp"):
        assert (row in files[REQUEST]) != static
    assert ("master1" in files[f"fixes/dns/zones/{DOMAIN}.zone"]) != static


def test_a_lone_nodes_config_assumes_no_load_balancer():
    alone = remove(CONFIG), NEW_WORKER, given(add_nodes=True, cluster_domain=DOMAIN, version="")
    request = written(*alone, NO_FILES)[REQUEST]
    for text in ("4.16 to", "only if the cluster has a load balancer", "VIPs needs none", "all other nodes"):
        assert text in request
    assert "\n| 6443/tcp" not in request
    assert "only if" not in written(*alone, given(dns_files=[]))[REQUEST]
