"""DNS records, pools and commands in fixes/. The lab tests give them to the real programs."""

import json
import re
from pathlib import Path
from urllib.parse import quote

import pytest
import yaml
from ansible_collections.shiftready.openshift.plugins.plugin_utils.anonymize.document import anonymized

from tests.rules import shape_rules as shapes
from tests.rules.host_rules import iptables
from tests.rules.readiness_rules import ENTERPRISE
from tests.rules.site_changes import COMPACT, DNSMASQ, PRIVATE, ZERO_WORKERS, config, vips
from tests.rules.site_rules import RULES
from tests.rules.sites import edited, of_hosts, of_inventory, of_site
from tests.support.fake_cluster import RECORDS
from tests.support.fake_site import live, on_helper
from tests.support.installer_output import DOMAIN
from tests.support.reporting import results, texts, write
from tests.support.saved import replayed
from tests.support.site4 import CONFIG, HELPER, NODES, append, both, edit, given, put, without

BARE = given(lb_config=[], dns_files=[], boot_files=[], nodes=NODES)


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fixes(evidence):
    write(Path("out"), evidence)
    return texts(Path("out/fixes"))


def faults(evidence, *topics):
    return {each.id for each in replayed(evidence).findings if each.is_fault and each.topic in topics}


def entries(text):
    return [line for line in text.splitlines() if line and line[0] not in ";#"]


def test_healthy_sites_get_no_fixes():
    assert fixes(of_hosts()) == fixes(of_site()) == fixes(of_site(live(lb_host={}))) == {}
    assert not Path("out/fixes").exists()


@pytest.mark.parametrize("version", ["4.3", "4.16"])
def test_install_config_and_nodes_yield_the_whole_configuration(version):
    made = fixes(of_site(BARE, given(version=version)))
    assert f"#host-record=api.{DOMAIN},ADDRESS" in made["dns/dnsmasq.conf"]
    assert f"api.{DOMAIN}" in made["README.md"].partition("By hand")[2]
    for sign, given_files in (("#", ["dns/dnsmasq.conf"]), (";", ["dns/zones"])):
        completed = {
            name: "".join(
                line.lstrip(sign).replace("ADDRESS", HELPER) if "ADDRESS" in line else line
                for line in text.splitlines(True)
            )
            for name, text in made.items()
        }
        steps = [put(f"made/{name}", text) for name, text in completed.items()]
        options = given(
            version=version, dns_files=[f"made/{name}" for name in given_files], lb_config="made/haproxy.cfg"
        )
        evidence = of_site(BARE, *steps, options)
        assert faults(evidence, "dns", "lb", "hostname") == set()
        passed = {"dns.entrance", "dns.node_record", "dns.pointer", "lb.control_plane_pool", "lb.ingress_pool"}
        assert {(name, "pass") for name in passed | ({"dns.etcd"} if version == "4.3" else set())} <= results(
            replayed(evidence)
        )


@pytest.mark.parametrize(
    "fault",
    [
        without("forward.zone", "api-int"),
        without("forward.zone", "*.apps"),
        both(without("forward.zone", "master1"), without("reverse.zone", "worker0"), given(nodes=NODES)),
        both(without("forward.zone", "api"), edit("haproxy.cfg", "*:", f"{HELPER}:")),
        given(version="4.3"),
    ],
)
def test_records_for_bind_mend_the_zones(fault):
    evidence = of_site(fault)
    made = fixes(evidence)
    added = [append(f"{kind}.zone", made.get(f"dns/{kind}.records", "")) for kind in ("forward", "reverse")]
    assert faults(evidence, "dns")
    assert faults(of_site(fault, *added), "dns", "hostname") == set()


def test_only_what_is_missing_is_written_for_dnsmasq():
    fault = both(DNSMASQ, given(nodes=NODES), without("dnsmasq.conf", "master1"), without("dnsmasq.conf", "apps"))
    made = fixes(of_site(fault))["dns/dnsmasq.conf"]
    assert entries(made) == [f"host-record=master1.{DOMAIN},192.0.2.22", f"address=/apps.{DOMAIN}/{HELPER}"]
    assert faults(of_site(fault, append("dnsmasq.conf", made)), "dns") == set()


def test_wrong_record_is_named_for_deletion():
    made = fixes(of_site(edit("forward.zone", "int IN A 192.0.2.5", "int IN A 192.0.2.21")))["dns/forward.records"]
    assert f"delete the existing A record of api-int.{DOMAIN}: 192.0.2.21" in made
    assert entries(made) == [f"api-int.{DOMAIN}. IN A {HELPER}"]


@pytest.mark.parametrize(
    "fault",
    [
        without("haproxy.cfg", "master2"),
        without("haproxy.cfg", "bootstrap"),
        without("haproxy.cfg", "worker"),
        edit("haproxy.cfg", "*:22623", "*:22632"),
        edit("haproxy.cfg", "mode tcp", "mode http"),
        both(COMPACT, without("haproxy.cfg", "master1")),
    ],
)
def test_haproxy_configuration_mends_the_balancer(fault):
    evidence = of_site(fault)
    assert faults(evidence, "lb")
    assert faults(of_site(fault, put("haproxy.cfg", fixes(evidence)["haproxy.cfg"])), "lb") == set()


def test_each_platform_gets_only_what_its_admin_makes():
    assert fixes(of_site(BARE, PRIVATE)) == {}
    with_vips = fixes(of_site(BARE, vips(HELPER, "192.0.2.6")))
    assert entries(with_vips["dns/forward.records"]) == [
        f"api.{DOMAIN}. IN A {HELPER}",
        f"*.apps.{DOMAIN}. IN A 192.0.2.6",
    ]
    single = fixes(of_site(BARE, ZERO_WORKERS, config("replicas: 3", "replicas: 1"), given(nodes=NODES[1:2])))
    assert f"api-int.{DOMAIN}. IN A 192.0.2.21" in single["dns/forward.records"]
    assert "haproxy.cfg" not in {*with_vips, *single}


@pytest.mark.parametrize(
    ("fault", "stale", "records"),
    [
        (shapes.DUAL_VIPS, "", ["api AAAA 2001:db8::10", "*.apps AAAA 2001:db8::11"]),
        (
            both(shapes.DUAL_VIPS, shapes.VIP_AAAA, edit("forward.zone", ":0:10", ":0:99")),
            "::99",
            ["api AAAA 2001:db8::10"],
        ),
        (both(shapes.DUAL_DNS, without("forward.zone", "apps", "AAAA")), "", ["*.apps AAAA 2001:db8::5"]),
        (
            both(shapes.DUAL_DNS, without("forward.zone", "api-int")),
            "",
            ["api-int A 192.0.2.5", "api-int AAAA 2001:db8::5"],
        ),
        (
            both(shapes.DUAL_DNS, given(nodes=shapes.DUAL_NODES), edit("forward.zone", "::22", "::42")),
            "::42",
            ["master1 AAAA 2001:db8::22"],
        ),
        (both(shapes.AGENT, without("forward.zone", "api-int")), "", ["api-int A 192.0.2.5"]),
    ],
)
def test_only_the_records_of_the_faulty_family_are_written(fault, stale, records):
    made = fixes(of_site(fault))["dns/forward.records"]
    assert entries(made) == [each.replace(" ", f".{DOMAIN}. IN ", 1) for each in records]
    assert re.findall(r"delete the existing (\w+) record .*db8(.*)", made) == [("AAAA", stale)] * bool(stale)


def test_haproxy_configuration_and_request_cover_both_families():
    made = fixes(of_site(shapes.DUAL_DNS))
    assert faults(of_site(shapes.DUAL_DNS, put("haproxy.cfg", made["haproxy.cfg"])), "lb") == set()
    assert "192.0.2.21, 2001:db8::21" in made["network-request.md"]


def test_arbiter_is_in_the_request_and_in_no_pool():
    made = fixes(of_site(shapes.ARBITER, without("haproxy.cfg", "master1")))
    assert "master1" in made["haproxy.cfg"]
    assert "arbiter" not in made["haproxy.cfg"]
    assert re.search(r"arbiter.*2379", made["network-request.md"])


def test_pools_say_what_they_lack():
    assert "No bootstrap machine is known" in fixes(of_site(BARE, given(nodes=NODES[1:])))["haproxy.cfg"]


@pytest.mark.parametrize("port", [443, 8443])
def test_api_on_the_routers_port_gets_the_only_pool_there(port):
    inventory = edited(f"openshift_master_api_port={port}\nopenshift_master_console_port={port}")
    without_lb = re.sub(r"(?m)^lb$|^\[lb\]\n.*$", "", inventory)
    configuration = fixes(of_inventory(without_lb))["haproxy.cfg"]
    assert sorted(map(int, re.findall(r"bind \S*:(\d+)", configuration))) == sorted({80, 443, port})
    assert ("second address" in configuration) == (port == 443)


def test_records_of_a_3x_site():
    records = {"n1.example.com": None, "m2.example.com": "10.0.0.77"}
    names = (
        "openshift_master_default_subdomain=apps.example.com\nopenshift_master_cluster_public_hostname=ui.example.com"
    )
    assert entries(fixes(of_hosts(records=records, inventory=names))["dns/forward.records"]) == [
        "m2.example.com. IN A 10.0.0.12",
        "n1.example.com. IN A 10.0.0.22",
        "ui.example.com. IN A 10.0.0.9",
        "*.apps.example.com. IN A 10.0.0.21",
    ]


def test_no_record_is_guessed_or_blamed_for_a_dead_server():
    made = fixes(of_hosts(records={"n1.example.com": None}, n1={"addresses": ("10.0.0.22", "10.9.0.22")}))
    assert entries(made["dns/forward.records"]) == []
    assert "Fill in the address of n1.example.com" in made["dns/forward.records"]
    assert fixes(of_hosts(everywhere={"resolv_conf": "nameserver 10.0.0.2\n"})) == {}


def test_request_sheet_names_the_blocked_flows():
    sheet = fixes(of_hosts(blocked=[(RECORDS["m3.example.com"], 2379)]))["network-request.md"]
    assert "| m1.example.com (10.0.0.11), m2.example.com (10.0.0.12) | m3.example.com (10.0.0.13) | 2379/tcp |" in sheet


CLOSED = {"inventory": "os_firewall_enabled=false", "blocked": [("10.0.0.22", 10250)]}
SHORT = {"hostname": "n1", "resolv_conf": "nameserver 10.0.0.1\n"}


@pytest.mark.parametrize(
    ("site", "command"),
    [
        ({"n1": {"hostname": "N1.example.com"}}, "hostnamectl set-hostname n1.example.com "),
        ({"n1": {"hostname": "localhost"}}, "hostnamectl set-hostname n1.example.com "),
        ({"n1": {"machine_id": "i1" * 16}}, "systemd-machine-id-setup"),
        ({"n1": {"output": {"chronyc": {"rc": 1}}}}, 'systemctl enable --now "$daemon"'),
        ({"n1": {"output": {"getenforce": "Permissive"}}, "inventory": ENTERPRISE}, "setenforce 1"),
        ({"n1": SHORT}, "+ipv4.dns-search example.com"),
        ({"n1": {"output": {"systemctl show NetworkManager": "ActiveState=inactive"}}}, "enable --now NetworkManager"),
        (
            {"n1": iptables("-A INPUT -p tcp --dport 10250 -j DROP"), **CLOSED},
            "-I INPUT -p tcp -m multiport --dports 10250 -j ACCEPT",
        ),
    ],
)
def test_commands_for_a_host(site, command):
    assert command in fixes(of_hosts(**site))["hosts/n1.example.com.sh"]


def test_no_command_where_the_admin_must_choose():
    assert "hosts/n1.example.com.sh" not in fixes(
        of_hosts(n1={"hostname": "localhost"}, records={"n1.example.com": None})
    )
    made = fixes(of_hosts(n1=iptables("-A INPUT -s 10.0.0.11 -j DROP"), **CLOSED))
    assert "firewall.host_rules" in made["README.md"]
    assert "hosts/n1.example.com.sh" not in made


def test_selinux_on_the_balancer_host():
    host = {"getenforce": "Enforcing", "getsebool haproxy_connect_any": "haproxy_connect_any --> off"}
    assert "setsebool -P haproxy_connect_any 1" in fixes(of_site(live(lb_host=host)))["hosts/helper.sh"]


def test_request_sheet_names_the_flows_blocked_between_booted_nodes():
    rule = next(rule for rule in RULES if (rule.id, rule.status) == ("firewall.blocked", "fail"))
    sheet = fixes(of_site(rule.fault))["network-request.md"]
    assert "| master0 | master1 (192.0.2.22) | 2379/tcp |" in sheet


def machine_config(chrony_conf):
    files = [{"path": "/etc/chrony.conf", "contents": {"source": f"data:,{quote(chrony_conf)}"}}]
    config = {"ignition": {"version": "3.2.0"}, "storage": {"files": files}}
    return yaml.safe_dump({"kind": "MachineConfig", "spec": {"config": config}})


def test_request_lists_the_servers_that_the_files_name():
    mirror = "imageDigestSources:\n- source: quay.io/a\n  mirrors: [mirror.example.test:5000/a, other.example.test/a]"
    site = (
        without("forward.zone", "api-int"),
        append("dhcpd.conf", "option ntp-servers 192.0.2.7, tick.example.test;"),
        put("install/openshift/99-master-chrony.yaml", machine_config("server clock.example.test iburst\n")),
        append(CONFIG, mirror),
    )
    evidence = of_site(*site)
    request = fixes(evidence)["network-request.md"]
    for row in (
        "| every machine | mirror.example.test | 5000/tcp | mirror registry |",
        "| every machine | other.example.test | 443/tcp | mirror registry |",
        "| every machine | DHCP server | 67/udp |",
        "| DHCP server | every machine | 68/udp |",
        "| every machine | 192.0.2.5 | 69/udp |",
        "| every machine | 192.0.2.5 | 8080/tcp | Ignition files and boot images |",
        "| every machine | time servers | 123/udp |",
        "| time servers | clock.example.test, 192.0.2.7, tick.example.test |",
    ):
        assert row in request
    assert not re.search("clock.example|tick.example", json.dumps(anonymized(evidence)))

    proxy = "proxy: {httpsProxy: 'http://me:hunter22@proxy.example.test:3128', noProxy: other.example.test}"
    request = fixes(of_site(*site, append(CONFIG, proxy)))["network-request.md"]
    assert "| proxy.example.test | 3128/tcp | mirror registry mirror.example.test:5000 and proxy |" in request
    assert "| other.example.test | 443/tcp |" in request
    assert not re.search("5000/tcp|hunter22|me:", request)


def test_request_without_the_helpers_addresses():
    site = of_site(without("forward.zone", "api-int"), on_helper({"ip addr": ""}))
    assert "| every machine | DHCP server | 67/udp |" in fixes(site)["network-request.md"]


def test_request_lists_no_server_that_the_files_do_not_show():
    request = fixes(of_site(BARE))["network-request.md"]
    assert not re.search(r"DHCP|TFTP|Ignition|\| mirror registry", request)
    assert "name no time server" in request


def test_request_of_3x_lists_the_mirror_and_the_repositories():
    variables = (
        "[OSEv3:vars]\noreg_url=mirror.example.com:5000/openshift/origin-${component}:${version}\n"
        "openshift_additional_repos=[{'id': 'a', 'name': 'a', 'baseurl': 'http://yum.example.com/a', 'enabled': 1}]"
    )
    request = fixes(of_hosts(inventory=variables, blocked=[("10.0.0.13", 2379)]))["network-request.md"]
    assert "| every host | mirror.example.com | 5000/tcp | mirror registry |" in request
    assert "| every host | yum.example.com | 80/tcp | package repository |" in request
    assert "| every host | time servers | 123/udp | NTP |" in request
    assert "| name servers | 10.0.0.1 |" in request
