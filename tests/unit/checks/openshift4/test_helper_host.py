"""The machine that serves the nodes: rule sets of each kind, the commands that open them, and DHCP's boot files."""

import json

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.boot.dhcpd import read_dhcpd

from tests.rules.helper_rules import DENIED, HELPER6, IPV6, helper, saved, sockets
from tests.rules.site_changes import DHCP, PXE, mirror, proxy
from tests.rules.sites import of_site
from tests.support.fake_site import listeners, live, network
from tests.support.judging import assert_fires, assert_quiet, judged
from tests.support.site4 import HELPER, both, edit, given, put
from tests.unit.checks.test_earned_passes import unearned

CHECKS = {"firewall.helper", "ports.helper", "boot.server", "boot.tftp", "boot.menu", "boot.lease"}
CLOSED = saved(policy="DROP")


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(*steps):
    return judged(of_site(*steps))


def status_of(*steps):
    (status,) = {each["status"] for each in check(*steps).findings if each["id"] == "firewall.helper"}
    return status


def nft(*rules, family="inet", name="own", more=""):
    chain = "\n".join(["chain input {", "type filter hook input priority 0; policy drop;", *rules, "}"])
    return {"nft": f"table {family} {name} {{\n{more}\n{chain}\n}}\n"}


@pytest.mark.parametrize(
    ("output", "over_ipv4", "over_ipv6"),
    [
        ({"iptables-save": saved("-A INPUT -p tcp --dport 6443 -j DROP")}, "fail", "pass"),
        ({"ip6tables-save": saved("-A INPUT -p tcp --dport 6443 -j DROP")}, "pass", "fail"),
        (nft("udp dport 0-999 accept", "tcp dport != 6443 accept", family="ip"), "fail", "pass"),
        (nft(family="ip6"), "pass", "fail"),
        (
            nft("ip saddr 192.0.2.0/24 accept", "tcp dport { 53, 8080 } accept", "meta l4proto 17 accept"),
            "pass",
            "fail",
        ),
        (
            nft("ip6 saddr 2001:db8::/64 accept", "meta nfproto 2 tcp dport != 6443 accept", "meta l4proto 17 accept"),
            "fail",
            "pass",
        ),
        (nft("ip saddr != 198.51.100.0/24 accept"), "pass", "fail"),
    ],
)
def test_each_family_meets_its_own_rules(output, over_ipv4, over_ipv6):
    assert status_of(helper(output)) == over_ipv4
    assert status_of(IPV6, helper(output, own_addresses=[HELPER, HELPER6])) == over_ipv6


@pytest.mark.parametrize(
    ("output", "status"),
    [
        (nft("ct status 0x20 accept"), "fail"),
        (nft("ct state vmap { 0x1 : drop, 0x2 : accept }", "limit rate 5/second burst 5 packets accept"), "pass"),
        (nft("meta l4proto . th dport { 6 . 1-30000, 17 . 53-69 } accept"), "pass"),
        (nft("meta l4proto . th dport { 6 . 1-30000, 17 . 53 } accept"), "fail"),
        (nft("fib daddr type 2 meta mark set 0x1 accept"), "pass"),
        (nft("meta mark 0x1 accept"), "unknown"),
        (nft(more="flags dormant"), "pass"),
        ({"iptables-save": saved("-A INPUT -p tcp -m tcp ! --tcp-flags FIN,SYN,RST,ACK SYN -j DROP")}, "pass"),
        ({"iptables-save": saved("-A INPUT -p tcp -m tcp --tcp-flags FIN,SYN,RST,ACK SYN -j DROP")}, "fail"),
        ({"iptables-save": saved("-A INPUT -p udp -m udp --sport 53 -j ACCEPT", policy="DROP")}, "fail"),
        ({"iptables-save": saved("-A INPUT -m addrtype ! --dst-type LOCAL -j DROP")}, "pass"),
        (
            {"iptables-save": {"text": "", "stderr": "iptables-legacy tables present"}, "iptables-legacy-save": CLOSED},
            "fail",
        ),
    ],
)
def test_matches_that_real_rule_sets_use(output, status):
    assert status_of(helper(output)) == status


@pytest.mark.parametrize(("forward", "status"), [("ACCEPT", "pass"), ("DROP", "fail")])
def test_port_published_by_a_container_meets_the_rules_for_forwarding(forward, status):
    nat = saved("-A PREROUTING -p tcp --dport 8080 -j DNAT --to-destination 10.88.0.2:80", table="nat")
    rules = saved("-A INPUT -p tcp --dport 8080 -j DROP", f"-A FORWARD -d 10.88.0.2/32 -p tcp --dport 80 -j {forward}")
    container = helper({"iptables-save": nat + rules, **sockets("httpd")})
    assert status_of(container) == status
    assert_quiet(check(container), "ports.helper")


def test_zones_of_a_firewalld_that_chooses_them_among_its_policies():
    names = ("filter_IN_policy_allow-host-ipv6", "filter_IN_lab", "filter_IN_public")
    choice = "\n".join(
        f"{match} {verdict}"
        for match, zone in (("ip saddr 192.0.2.0/24", names[1]), ('iifname "eth0"', names[2]))
        for verdict in (f"jump {names[0]}", f"jump {zone}", "reject with icmpx 3")
    )
    chains = "".join(f"chain {name} {{\n}}\n" for name in names) + f"chain filter_INPUT_POLICIES {{\n{choice}\n}}"
    run = check(helper(nft("jump filter_INPUT_POLICIES", name="firewalld", more=chains)))
    numbers = ("53/tcp", "53/udp", "69/udp", "80/tcp", "443/tcp", "6443/tcp", "8080/tcp", "22623/tcp")
    ports = " ".join(f"--add-port={each}" for each in numbers)
    commands = run.only("firewall.helper", "fail")["fix"].splitlines()[-1]
    assert commands == f"firewall-cmd --zone=lab {ports} && firewall-cmd --permanent --zone=lab {ports}"


@pytest.mark.parametrize(
    ("service", "port"),
    [
        (mirror(f"{HELPER}:8443/ocp"), 8443),
        (proxy("", f"http://u:hunter2@{HELPER}:3128"), 3128),
        (edit(DHCP, "pxelinux.0", f"http://u:hunter2@{HELPER}:8081/boot.ipxe"), 8081),
    ],
)
def test_registry_proxy_and_boot_script_on_the_helper(service, port):
    rules = saved(f"-A INPUT -p tcp --dport {port} -j DROP")
    listening = sockets(more=listeners("x", [port], address="127.0.0.1"))
    run = judged(evidence := of_site(service, helper({"iptables-save": rules, **listening})))
    assert_fires(run, "firewall.helper", "fail", port)
    assert_fires(run, "ports.helper", "fail", port)
    assert "hunter2" not in json.dumps(evidence)


def test_name_server_that_the_nodes_may_not_use_is_no_failure():
    rules = {"iptables-save": saved("-A INPUT -p udp --dport 53 -j DROP")}
    assert status_of(given(boot_files=[PXE]), helper(rules)) == "warn"


@pytest.mark.parametrize(
    ("rules", "told_by"), [(CLOSED, "firewall.balancer"), (saved("-A INPUT -p udp -j DROP"), "firewall.helper")]
)
def test_helper_in_the_group_lb_has_one_finding_and_lends_its_root(rules, told_by):
    addresses = {"ip addr": f"2: eth0    inet {HELPER}/24"}
    run = check(helper({**addresses, "iptables-save": DENIED}, uid=1000, lb_host={**addresses, "iptables-save": rules}))
    (finding,) = [each for each in run.with_status("fail", "warn", "unknown") if each["id"].startswith("firewall.")]
    assert (finding["id"], finding["hosts"], "53/udp" in finding["message"]) == (told_by, ["helper"], True)


def test_rules_of_a_machine_that_serves_nothing_stay_out_of_the_evidence():
    evidence = of_site(live())
    assert {"ss", "nft", "iptables-save"}.isdisjoint(evidence["openshift4"]["network"]["survey"])
    assert (CHECKS - {"boot.lease"}).isdisjoint(each["id"] for each in judged(evidence).findings)


def test_evidence_without_ip6tables_settles_nothing_for_ipv6():
    evidence = of_site(IPV6, network(lb_host={}))
    del evidence["hosts"]["helper"]["survey"]["ip6tables-save"]
    assert_fires(judged(evidence), "firewall.balancer", "unknown", "ip6tables")


def test_no_pass_without_its_evidence():
    evidence = of_site(helper())
    assert judged(evidence).ids("pass") >= CHECKS
    assert {each for each in unearned(evidence) if each[0] in CHECKS} == set()


def test_download_claims_only_what_was_fetched():
    claim = check(live()).only("boot.download", "pass")["message"]
    assert claim == "The web server has each Ignition file and rootfs in the boot URLs."


@pytest.mark.parametrize(
    ("change", "check_id"),
    [
        (edit(DHCP, "fixed-address 192.0.2.", "fixed-address 192.0.3."), "boot.dhcp"),
        (edit(DHCP, "fixed-address 192.0.2.2", "fixed-address 192.0.2.4"), "boot.address"),
        (both(edit(PXE, ":8080/", ":8080/old/"), live()), "boot.download"),
    ],
)
def test_one_mistake_on_many_lines_is_one_finding(change, check_id):
    assert len(check(change).only(check_id, "fail")["evidence"]) > 3


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('FILENAME "EFI/Shim.efi";', [("EFI/Shim.efi", "")]),
        ('next-server a; group { next-server b; filename "x"; }', [("x", "b")]),
        ('filename "x"; next-server a; host h { next-server b; }', [("x", "a"), ("x", "b")]),
        ('class "pxe" { filename "x"; } group { next-server b; }', [("x", "b")]),
        ('class "pxe" { filename "x"; } group { next-server a; } group { next-server b; }', []),
        ('option tftp-server-name "a"; option bootfile-name "x";', [("x", "a")]),
        ('host h { filename ""; }', []),
        ('filename = concat("x", host-decl-name);', []),
    ],
)
def test_boot_files_of_dhcpd(text, expected):
    assert [(each.name, each.server) for each in read_dhcpd(text, "f").boot_files] == expected


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("# DHCPv6 Server Configuration file.\n#   default values\n", "it contains only comments"),
        ("# (default is 0)\noption dhcp6.info-refresh-time 21600;\n", "it configures DHCPv6, which is not checked"),
    ],
)
def test_packaged_dhcpd6_conf_is_no_boot_menu(text, reason):
    evidence = of_site(given(boot_files=[PXE, DHCP, "dhcp"]), put("dhcp/dhcpd6.conf", text))
    inputs = evidence["openshift4"]["contents"]["inputs"]
    assert [each["unused"] for each in inputs if each["file"].endswith("dhcpd6.conf")] == [reason]
