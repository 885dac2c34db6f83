"""A dual-stack site, against BIND, dnsmasq and HAProxy."""

from tests.lab.site import ROOT, LiveSite, start
from tests.rules.shape_rules import BINDS_BOTH, DUAL, DUAL_DNS, DUAL_NODES
from tests.rules.site_changes import DNSMASQ, ZONE
from tests.support.installer_output import DOMAIN
from tests.support.judging import assert_fires
from tests.support.site4 import append, edit, given, without

HELPER6 = "2001:db8::5"


def dual_stack_site(lab, *steps, **options):
    site = LiveSite(lab, given(nodes=DUAL_NODES), *steps, **options)
    lab.controller.run("ip addr add 2001:db8::1/64 dev br0 nodad")
    site.helper.run(f"ip addr add {HELPER6}/64 dev eth0 nodad")
    return site


def test_healthy_site_is_reached_over_both_families(lab):
    run = dual_stack_site(lab, DUAL_DNS, BINDS_BOTH).command()
    assert run.ids("fail", "warn") == set(), run.output
    assert {"dns.ip_family", "dns.node_record", "dns.pointer", "lb.ip_family"} <= run.ids("pass")
    assert HELPER6 in str(run.only("lb.unreachable", "pass")["evidence"])


def test_name_server_alone_shows_stale_and_missing_aaaa_records(lab):
    faults = edit(ZONE, "::22", "::42"), without(ZONE, "apps", "AAAA")
    run = dual_stack_site(lab, DUAL_DNS, *faults).command(dns_files=[], discover=False)
    assert run.ids("fail") == set(), run.output
    assert_fires(run, "dns.node_record", "warn", "2001:db8::42")
    assert_fires(run, "dns.ip_family", "warn", "*.apps")
    assert_fires(run, "lb.ip_family", "warn", HELPER6)
    assert_fires(run, "lb.unreachable", "warn", "IPv4 works")


def test_dnsmasq_serves_the_generated_aaaa_record(lab):
    api = append("dnsmasq.conf", f"host-record=api.{DOMAIN},{HELPER6}")
    site = dual_stack_site(lab, DUAL, DNSMASQ, BINDS_BOTH, api, programs=("haproxy", "web"))
    assert_fires(site.command(offline=True), "dns.ip_family", "warn", "*.apps")
    made = (lab.dir / "shiftready-report/fixes/dns/dnsmasq.conf").read_text()
    site.helper.write(f"{ROOT}/dnsmasq.conf", site.plan.files["dnsmasq.conf"] + made)
    start(site.helper, "dnsmasq")
    run = site.command(dns_files=[], discover=False)
    assert run.ids("fail", "warn") == set(), run.output
    assert "dns.ip_family" in run.ids("pass")
