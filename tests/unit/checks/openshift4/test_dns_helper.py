"""A name server on the machine that runs preflight, whose answers to itself may not be those that the nodes get."""

from email.utils import formatdate

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.collect.openshift4.file_reader import FileReader

from tests.rules.dns_access_cases import named_conf
from tests.rules.dns_rules import NO_API_INT, named, split_horizon
from tests.rules.site_changes import ZONE
from tests.rules.sites import of_site
from tests.support.fake_site import HELPER_LISTENERS, RECORDS, on_helper
from tests.support.judging import assert_fires, assert_quiet, judged
from tests.support.site4 import FILES, HELPER, given, put

ID, PROCESSES, OUTER = "dns.access", "name server processes", "203.0.113.5"
RANGE = "dhcp-range=192.0.2.200,192.0.2.220"


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *steps: judged(of_site(*steps))


def finding(run, check_id):
    (found,) = (each for each in run.findings if each["id"] == check_id)
    return found


def masq_alone(*lines):
    kept = [line for line in FILES["dnsmasq.conf"].splitlines() if not line.startswith(("dhcp-option", "dhcp-range"))]
    return put("dnsmasq.conf", "\n".join([*kept, *lines, ""])), given(dns_files="dnsmasq.conf", boot_files=[])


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
def test_dnsmasq_hands_itself_out_as_name_server(check, tmp_path, monkeypatch, lines, status):
    monkeypatch.setattr(FileReader, "is_installed", lambda *_: True)
    rules = "*filter\n:INPUT ACCEPT [0:0]\n-A INPUT ! -i lo -p udp --dport 53 -j DROP\nCOMMIT\n"
    helper = on_helper({PROCESSES: f"7 1 dnsmasq -C {tmp_path}/dnsmasq.conf", "iptables-save": rules})
    run = check(*masq_alone("no-hosts", "interface=lo", *lines), helper)
    assert_fires(run, ID, status, "interface")
    assert_fires(run, "firewall.helper", status, "53/udp")


def test_running_dnsmasq_that_hands_itself_out_fails_without_given_files(check, tmp_path):
    helper = on_helper({PROCESSES: f"7 1 dnsmasq -C {tmp_path}/dnsmasq.conf"})
    assert_fires(check(*masq_alone("interface=lo", RANGE), given(dns_files=[]), helper), ID, "fail", "interface")


def test_view_of_the_office_is_not_compared_with_the_answers(check):
    run = check(split_horizon("10/8", FILES[ZONE].replace(HELPER, OUTER), outer_first=True), on_helper())
    assert_quiet(run, "dns.differs_from_files")


@pytest.mark.parametrize("told", [{name: OUTER for name in RECORDS if "api-int" not in name}, "REFUSED"])
def test_answers_from_another_view_are_not_held_against_the_nodes(check, told):
    views = split_horizon("localhost", NO_API_INT.replace(HELPER, OUTER), outer_first=True)
    run = check(views, on_helper(servers={HELPER: told}, own_lookup=[] if told == "REFUSED" else [OUTER]))
    faults = {each["id"] for each in run.findings if each["status"] != "pass" and each["id"].startswith(("dns", "res"))}
    assert faults == ({"resolver.installer_host"} if told == "REFUSED" else set())
    assert_quiet(run, "dns.differs_from_files", left_out=True)


def test_answers_from_another_view_earn_no_pass(check, tmp_path):
    helper = on_helper({PROCESSES: f"7 1 named -c {tmp_path}/named.conf"})
    run = check(split_horizon("localhost", NO_API_INT), given(dns_files=[]), helper)
    assert_fires(run, "dns.entrance", "unknown", "different BIND view")


def running(program, flag, file, written, rndc=""):
    """It started at the time 1000."""
    times = {"start of 7": f"7 ({program}){' 0' * 19} 0", "boot time": "btime 999", "file times": f"{written} {file}"}
    return {PROCESSES: f"7 1 {program} {flag} {file}", "rndc status": rndc, **times}


def status_of(booted, configured):
    return f"boot time: {formatdate(booted, usegmt=True)}\nlast configured: {formatdate(configured, usegmt=True)}\n"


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
