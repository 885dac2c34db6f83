"""Which clients the name server answers. tests/lab/test_dns_access.py runs the same cases against the real programs."""

from email.utils import formatdate

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.openshift4.file_reader import FileReader

from tests.rules import dns_access_cases as cases
from tests.rules.dns_access_cases import FORWARD, PACKAGED_NAMED_CONF, apply_fix, named_conf
from tests.rules.dns_rules import masq, named
from tests.rules.site_changes import DHCP, ZONE, mirror, more, proxy
from tests.support.fake_site import HELPER_LISTENERS, listeners, network, on_helper
from tests.support.installer_output import DOMAIN
from tests.support.judging import assert_fires, assert_quiet
from tests.support.site4 import FILES, HELPER, both, given, put, without

ID, PROCESSES = "dns.access", "name server processes"


TWO_DEVICES = on_helper({"ip addr": "2: eth0 inet 192.0.2.5/24\n3: eth1 inet 203.0.113.5/24", PROCESSES: ""})


def findings(run):
    return [each for each in run.findings if each["id"] == ID]


NO_FILES = given(dns_files=[])


RANGE = "dhcp-range=192.0.2.200,192.0.2.220"


def masq_alone(*lines):
    kept = [line for line in FILES["dnsmasq.conf"].splitlines() if not line.startswith(("dhcp-option", "dhcp-range"))]
    return put("dnsmasq.conf", "\n".join([*kept, *lines, ""])), given(dns_files="dnsmasq.conf", boot_files=[])


def finding(run, check_id):
    (found,) = (each for each in run.findings if each["id"] == check_id)
    return found


def running(program, flag, file, written, rndc=""):
    """It started at the time 1000."""
    times = {"start of 7": f"7 ({program}){' 0' * 19} 0", "boot time": "btime 999", "file times": f"{written} {file}"}
    return {PROCESSES: f"7 1 {program} {flag} {file}", "rndc status": rndc, **times}


def status_of(booted, configured):
    return f"boot time: {formatdate(booted, usegmt=True)}\nlast configured: {formatdate(configured, usegmt=True)}\n"


@pytest.mark.parametrize(
    ("make", "case"), [*((named, each) for each in cases.BIND), *((masq, each) for each in cases.DNSMASQ)]
)
def test_rule_that_denies_the_nodes_is_named(check, make, case):
    run = check(make(*case.parts), TWO_DEVICES)
    if case.cause:
        assert_fires(run, ID, "fail", case.cause)
    else:
        assert_quiet(run, ID)


def test_packaged_named_conf_has_two_faults_that_the_fixes_remove(check):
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
def test_running_named_is_checked_by_the_file_on_its_command_line(check, tmp_path, options, status):
    running = on_helper({PROCESSES: f"7 1 /usr/sbin/named -u named -c {tmp_path}/live.conf"})
    (finding,) = findings(check(NO_FILES, put("live.conf", named_conf(options)), running))
    assert (finding["status"], finding["evidence"][0]["file"]) == (status, "live.conf")


def test_running_dnsmasq_is_checked_with_the_main_file_that_was_not_given(check, tmp_path):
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


def test_nodes_without_addresses_are_checked_by_their_network(check):
    unnamed = both(*(without(name, role) for name in (ZONE, DHCP) for role in ("bootstrap", "master", "worker")))
    steps = unnamed, given(lb_config=[])
    assert_fires(check(*steps, named("allow-query { 10/8; };")), ID, "fail", "192.0.2.0/24")


@pytest.mark.parametrize(
    ("lines", "status"),
    [
        ([RANGE], "fail"),
        (["dhcp-range=set:a,192.0.2.0,static"], "fail"),
        ([RANGE, "dhcp-option=option:dns-server,0.0.0.0"], "fail"),
        ([RANGE, "dhcp-option=3,192.0.2.1"], "fail"),
        ([RANGE, "dhcp-option=6"], "warn"),
        ([RANGE, "dhcp-optsfile=/etc/options"], "warn"),
        ([RANGE, "port=0"], "warn"),
        (["dhcp-range=192.0.2.0,proxy"], "warn"),
        (["dhcp-range=198.51.100.10,198.51.100.20"], "warn"),
        ([], "warn"),
    ],
)
def test_dnsmasq_advertises_itself_as_name_server(check, tmp_path, monkeypatch, lines, status):
    monkeypatch.setattr(FileReader, "is_installed", lambda *_: True)
    rules = "*filter\n:INPUT ACCEPT [0:0]\n-A INPUT ! -i lo -p udp --dport 53 -j DROP\nCOMMIT\n"
    helper = on_helper({PROCESSES: f"7 1 dnsmasq -C {tmp_path}/dnsmasq.conf", "iptables-save": rules})
    run = check(*masq_alone("no-hosts", "interface=lo", *lines), helper)
    assert_fires(run, ID, status, "interface")
    assert_fires(run, "firewall.helper", status, "53/udp")


def test_running_dnsmasq_that_advertises_itself_fails_without_given_files(check, tmp_path):
    helper = on_helper({PROCESSES: f"7 1 dnsmasq -C {tmp_path}/dnsmasq.conf"})
    assert_fires(check(*masq_alone("interface=lo", RANGE), given(dns_files=[]), helper), ID, "fail", "interface")


@pytest.mark.parametrize(
    ("written", "rndc", "status"),
    [
        pytest.param(1000, "", "pass", id="restarted"),
        pytest.param(2000, "", "unknown", id="no rndc"),
        pytest.param(2000, status_of(1000, 1500), "unknown", id="reloaded before"),
        pytest.param(2000, status_of(1000, 2000), "pass", id="reloaded"),
        pytest.param(2000, status_of(2500, 2500), "unknown", id="another named"),
        pytest.param(10**11, "", "pass", id="dated in the future"),
    ],
)
def test_named_must_have_read_its_configuration(check, tmp_path, written, rndc, status):
    helper = on_helper(running("named", "-c", tmp_path / "named.conf", written, rndc))
    found = finding(check(named("allow-query { any; };"), helper), ID)
    assert (found["status"], "restart named" in found["fix"]) == (status, status == "unknown")


@pytest.mark.parametrize(("changed", "status"), [("more.conf", "unknown"), ("hosts", "pass")])
def test_dnsmasq_rereads_only_its_hosts(check, tmp_path, changed, status):
    output = running("dnsmasq", "-C", tmp_path / "dnsmasq.conf", 0) | {"file times": f"2000 {tmp_path / changed}"}
    files = put("more.conf", "no-resolv\n"), put("hosts", "192.0.2.77 printer\n")
    steps = masq_alone(f"conf-file={tmp_path}/more.conf", f"addn-hosts={tmp_path}/hosts")
    assert finding(check(*steps, *files, on_helper(output)), ID)["status"] == status


@pytest.mark.parametrize(("listened", "written", "cause"), [("127.0.0.1", 0, ID), ("any", 2000, "dns.server")])
def test_server_that_listens_only_on_loopback_is_one_fault(check, tmp_path, listened, written, cause):
    output = running("named", "-c", tmp_path / "named.conf", written)
    output["ss"] = HELPER_LISTENERS.replace("*:53 ", "127.0.0.1:53 ")
    conf = put("named.conf", named_conf(f"listen-on {{ {listened}; }}; allow-query {{ any; }};"))
    run = check(
        named(""),
        conf,
        given(boot_files=[], nameservers=HELPER),
        on_helper(output, servers={HELPER: "refused"}, own_lookup=[]),
    )
    assert run.ids("fail") | run.ids("warn") == {cause}
    assert "estart named" in finding(run, cause)["fix"]
    assert finding(run, "resolver.installer_host")["caused_by"] == cause
