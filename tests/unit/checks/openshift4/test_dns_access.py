"""Whom the name server answers. tests/lab/test_dns_access.py holds the same cases against the real programs."""

import pytest

from tests.rules import dns_access_cases as cases
from tests.rules.dns_access_cases import FORWARD, PACKAGED_NAMED_CONF, apply_fix, named_conf
from tests.rules.dns_rules import masq, named
from tests.rules.site_changes import DHCP, ZONE, mirror, more, proxy
from tests.rules.sites import of_site
from tests.support.fake_site import listeners, network, on_helper
from tests.support.installer_output import DOMAIN
from tests.support.judging import assert_fires, assert_quiet, judged
from tests.support.site4 import FILES, HELPER, both, given, put, without

ID, PROCESSES = "dns.access", "name server processes"
TWO_DEVICES = on_helper({"ip addr": "2: eth0 inet 192.0.2.5/24\n3: eth1 inet 203.0.113.5/24", PROCESSES: ""})
NO_FILES = given(dns_files=[])


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *steps: judged(of_site(*steps))


def findings(run):
    return [each for each in run.findings if each["id"] == ID]


@pytest.mark.parametrize(
    ("make", "case"), [*((named, each) for each in cases.BIND), *((masq, each) for each in cases.DNSMASQ)]
)
def test_rule_that_turns_the_nodes_away_is_named(check, make, case):
    run = check(make(*case.parts), TWO_DEVICES)
    if case.cause:
        assert_fires(run, ID, "fail", case.cause)
    else:
        assert_quiet(run, ID)


def test_packaged_named_conf_has_two_faults_which_the_fixes_cure(check):
    text, steps = PACKAGED_NAMED_CONF, given(dns_files="named.conf")
    for finding in findings(check(steps, put("named.conf", text))):
        text = apply_fix(text, finding["fix"])
    assert "\nlisten-on port 53 { 127.0.0.1; 192.0.2.5; };\n" in text
    assert "\nallow-query { localhost; 192.0.2.0/24; };\n" in text
    assert_quiet(check(steps, put("named.conf", text)), ID)


@pytest.mark.parametrize("options", ["allow-query { !192.0.2.21; any; };", "blackhole { 192.0.2.16/28; };"])
def test_fix_goes_before_what_denies(check, options):
    (finding,) = findings(check(named(options)))
    assert_quiet(check(named(""), put("named.conf", apply_fix(named_conf(options), finding["fix"]))), ID)


@pytest.mark.parametrize(
    ("steps", "status"),
    [
        pytest.param(both(named("allow-query { localnets; };"), given(boot_files=[])), "unknown", id="no subnet known"),
        pytest.param(named("allow-query { localnets; };"), "pass", id="DHCP gives the subnet"),
        pytest.param(both(named(""), on_helper({"ip addr": f"2: eth0 inet {HELPER}/29"})), "fail", id="routed nodes"),
        pytest.param(named("allow-query { geoip country DE; };"), "unknown", id="geoip"),
        pytest.param(named("allow-query { nodes; };", 'include "/etc/named/acls.conf";'), "unknown", id="unread acl"),
        pytest.param(named('include "more.conf";'), "unknown", id="unread options"),
        pytest.param(
            both(named("allow-query { nodes; };", 'include "/etc/named/acls";'), put("acls", "acl nodes { 10/8; };")),
            "fail",
            id="included acl",
        ),
        pytest.param(both(named(""), put("named.conf", FORWARD)), "unknown", id="only zones"),
        pytest.param(
            both(named("allow-query { localhost; };"), given(nameservers="192.0.2.9")), "warn", id="forwarder"
        ),
        pytest.param(both(named("recursion no;"), given(nameservers=[HELPER, "192.0.2.9"])), "warn", id="two servers"),
        pytest.param(both(named("recursion no;"), mirror(f"helper.{DOMAIN}:8443/ocp")), "pass", id="own mirror"),
        pytest.param(
            both(named("recursion no;"), more("proxy: {httpsProxy: 'http://192.0.2.9:3128'}")), "pass", id="proxy"
        ),
        pytest.param(both(named("recursion no;"), proxy(".other")), "fail", id="proxy by an outside name"),
        pytest.param(
            both(named("listen-on-v6 { ::1; }; allow-query { any; };"), given(nameservers="2001:db8::5")),
            "warn",
            id="IPv6",
        ),
        pytest.param(named("allow-query { any; };", "", 'include "zones.conf";'), "unknown", id="unread zones"),
        pytest.param(
            both(named("allow-query { any; };", "", ""), given(dns_files=["named.conf", ZONE])), "warn", id="no zone"
        ),
        pytest.param(masq("interface=lo", "conf-dir=/etc/dnsmasq.d"), "unknown", id="copy without its folder"),
        pytest.param(
            both(put("dnsmasq.d/a", FILES["dnsmasq.conf"]), given(dns_files="dnsmasq.d")), "unknown", id="drop-in alone"
        ),
        pytest.param(both(), "skipped", id="no configuration"),
        pytest.param(on_helper({PROCESSES: ""}), "unknown", id="no configuration on the name server"),
    ],
)
def test_verdict(check, steps, status):
    assert {each["status"] for each in findings(check(steps))} == {status}


def test_server_on_another_machine_needs_no_configuration(check):
    assert_quiet(check(network()), ID, left_out=True)


@pytest.mark.parametrize(("options", "status"), [("allow-query { localhost; };", "fail"), ("", "pass")])
def test_running_named_is_judged_by_the_file_on_its_command_line(check, tmp_path, options, status):
    running = on_helper({PROCESSES: f"7 1 /usr/sbin/named -u named -c {tmp_path}/live.conf"})
    (finding,) = findings(check(NO_FILES, put("live.conf", named_conf(options)), running))
    assert (finding["status"], finding["evidence"][0]["file"]) == (status, "live.conf")


def test_running_dnsmasq_is_judged_with_the_main_file_that_was_not_given(check, tmp_path):
    main = put(
        "main.conf", f"interface=lo\nbind-interfaces\nconf-file={tmp_path}/dnsmasq.conf\nconf-dir={tmp_path}/none\n"
    )
    running = on_helper({PROCESSES: f"7 1 dnsmasq -k -C {tmp_path}/main.conf"})
    assert_fires(check(masq(), main, running), ID, "fail", "interface=lo")


def test_dnsmasq_of_libvirt_is_not_taken_for_the_name_server(check, tmp_path):
    rows = f"7 1 named -c {tmp_path}/live.conf\n8 1 dnsmasq --conf-file={tmp_path}/virt.conf\n9 8 dnsmasq"
    sockets = listeners("named", [53]) + listeners("dnsmasq", [53], address="192.168.122.1").replace("=7", "=8")
    files = put("live.conf", named_conf("")), put("virt.conf", "interface=virbr0\nbind-dynamic\n")
    assert_quiet(check(NO_FILES, *files, on_helper({PROCESSES: rows, "ss": sockets})), ID)


@pytest.mark.parametrize(
    ("options", "word"),
    [("allow-query { any; }", "semicolon"), ("allow-query { nodes; };", "acl"), ("allow-query { a b; };", "acl")],
)
def test_list_that_named_refuses_is_a_fault_of_the_file(check, options, word):
    assert_fires(check(named(options)), "dns.file", "fail", word)


def test_nodes_without_addresses_are_judged_by_their_network(check):
    unnamed = both(*(without(name, role) for name in (ZONE, DHCP) for role in ("bootstrap", "master", "worker")))
    steps = unnamed, given(lb_config=[])
    assert_fires(check(*steps, named("allow-query { 10/8; };")), ID, "fail", "192.0.2.0/24")
