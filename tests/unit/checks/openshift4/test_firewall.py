"""The firewall of the host that serves the nodes: each type of rule set, and the commands that open it."""

import pytest

from tests.rules.helper_rules import DENIED, HELPER6, IPV6, helper, saved, sockets
from tests.rules.site_changes import PXE
from tests.support.fake_site import network
from tests.support.judging import assert_fires, assert_quiet, judged
from tests.support.site4 import HELPER, given


@pytest.fixture
def status_of(check):
    def run(*steps):
        (status,) = {each["status"] for each in check(*steps).findings if each["id"] == "firewall.helper"}
        return status

    return run


def nft(*rules, family="inet", name="own", more=""):
    chain = "\n".join(["chain input {", "type filter hook input priority 0; policy drop;", *rules, "}"])
    return {"nft": f"table {family} {name} {{\n{more}\n{chain}\n}}\n"}


CLOSED = saved(policy="DROP")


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
def test_each_family_meets_its_own_rules(status_of, output, over_ipv4, over_ipv6):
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
def test_matches_that_real_rule_sets_use(status_of, output, status):
    assert status_of(helper(output)) == status


@pytest.mark.parametrize(("forward", "status"), [("ACCEPT", "pass"), ("DROP", "fail")])
def test_port_published_by_a_container_meets_the_rules_for_forwarding(check, status_of, forward, status):
    nat = saved("-A PREROUTING -p tcp --dport 8080 -j DNAT --to-destination 10.88.0.2:80", table="nat")
    rules = saved("-A INPUT -p tcp --dport 8080 -j DROP", f"-A FORWARD -d 10.88.0.2/32 -p tcp --dport 80 -j {forward}")
    container = helper({"iptables-save": nat + rules, **sockets("httpd")})
    assert status_of(container) == status
    assert_quiet(check(container), "ports.helper")


def test_zones_of_a_firewalld_that_chooses_them_among_its_policies(check):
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


def test_name_server_that_the_nodes_may_not_use_is_no_failure(status_of):
    rules = {"iptables-save": saved("-A INPUT -p udp --dport 53 -j DROP")}
    assert status_of(given(boot_files=[PXE]), helper(rules)) == "warn"


@pytest.mark.parametrize(
    ("rules", "reported_by"), [(CLOSED, "firewall.balancer"), (saved("-A INPUT -p udp -j DROP"), "firewall.helper")]
)
def test_helper_in_the_group_lb_has_one_finding_and_shares_its_root_access(check, rules, reported_by):
    addresses = {"ip addr": f"2: eth0    inet {HELPER}/24"}
    run = check(helper({**addresses, "iptables-save": DENIED}, uid=1000, lb_host={**addresses, "iptables-save": rules}))
    (finding,) = [each for each in run.with_status("fail", "warn", "unknown") if each["id"].startswith("firewall.")]
    assert (finding["id"], finding["hosts"], "53/udp" in finding["message"]) == (reported_by, ["helper"], True)


def test_evidence_without_ip6tables_is_unknown_for_ipv6(collect):
    evidence = collect(IPV6, network(lb_host={}))
    del evidence["hosts"]["helper"]["survey"]["ip6tables-save"]
    assert_fires(judged(evidence), "firewall.balancer", "unknown", "ip6tables")
