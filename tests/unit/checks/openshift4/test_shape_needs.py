"""What each shape needs from the load balancer and DNS, in the findings and in the generated files."""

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
from tests.support.reporting import texts, write
from tests.support.saved import replayed
from tests.support.site4 import NODES, edit, given, without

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
