"""Preflight for OpenShift 4 against real name servers, balancers and a web server."""

import json

import pytest

from tests.lab.clocks import shifted
from tests.lab.site import ROOT, LiveSite, add_server
from tests.support.installer_output import DOMAIN, PRIVATE_KEY, SECRETS, certificate
from tests.support.judging import assert_fires
from tests.support.site4 import CONFIG, HELPER, NODES, append, both, edit, generated, given, put, remove, without

SECOND = "192.0.2.6"
NO_FILES = given(lb_config=[], dns_files=[], boot_files=[], nodes=NODES, nameservers=HELPER)
PRIVATE = both(edit(CONFIG, "none: {}", "azure: {cloudName: AzureStackCloud}"), append(CONFIG, "publish: Internal"))


def assert_all_passes_but_the_registry(run):
    """The lab has no way out to it."""
    others = [each for each in run.findings if not (each["id"].startswith("registry.") and each["status"] == "skipped")]
    assert (run.status, {each["status"] for each in others}) == (0, {"pass"}), others[:3]


def test_healthy_with_bind_and_haproxy(lab):
    site = LiveSite(lab)
    run = site.preflight("-i", "hosts")
    assert_all_passes_but_the_registry(run)
    requests = site.helper.run("cat /run/access.log").stdout
    assert "HEAD /live-rootfs.img" in requests
    assert "GET /live" not in requests


def test_healthy_with_dnsmasq_and_nginx(lab):
    options = given(lb_config="nginx.conf", dns_files="dnsmasq.conf", boot_files="boot.ipxe")
    run = LiveSite(lab, options, programs=("dnsmasq", "nginx", "web")).preflight()
    assert_all_passes_but_the_registry(run)


@pytest.mark.parametrize("python", ["2.7", "3.6"])
def test_vantage_host_with_an_old_python_shows_no_secret(lab, old_pythons, python):
    site = LiveSite(lab, edit("pxelinux.cfg", "//", "//user:hunter2@"), python=python)
    lab.controller.run("ip route add prohibit 192.0.2.5/32 table 7; ip rule add not dport 22 table 7")
    run = site.from_helper("-vvv")
    assert_all_passes_but_the_registry(run)
    assert not [secret for secret in SECRETS if secret in run.output + json.dumps(run.report)]


def test_dead_vantage_host_stops_the_play(lab):
    site = LiveSite(lab, programs=())
    site.helper.nft("tcp dport 22 reject with tcp reset")
    run = site.from_helper()
    assert (run.status, run.ids("fail"), run.ids("pass")) == (2, {"installer.unreachable"}, set()), run.output


# The faults of Red Hat's ten-stage troubleshooting guide that exist before any machine boots.
STAGES = {
    "1 unreadable install-config": (edit(CONFIG, "\nmetadata", "\n metadata"), "install_config.file", "line 3"),
    "1 old files": (both(generated(hours_old=26), generated(hours_old=26, folder="www")), "certs.expired", "ago"),
    "2 no Ignition file": (remove("www/master.ign"), "boot.download", 404),
    "2 stale Ignition file": (generated("master.ign", folder="www", run=2), "ignition.served", "another run"),
    "2 wrong disk": (edit("pxelinux.cfg", "/dev/sda", "/dev/sda3"), "boot.disk", "/dev/sda3"),
    "2 no address": (without("dhcpd.conf", "master1"), "boot.dhcp", "master1"),
    "4 port not balanced": (both(edit("haproxy.cfg", "*:22623", "*:22632"), NO_FILES), "lb.unreachable", 22623),
    "4 no api-int": (both(without("forward.zone", "api-int"), NO_FILES), "dns.entrance", "NXDOMAIN"),
    "4 api-int elsewhere": (
        edit("forward.zone", "int IN A 192.0.2.5", "int IN A 192.0.2.9"),
        "lb.unreachable",
        "192.0.2.9",
    ),
    "4 files from the future": (generated(hours_old=-2), "time.certificates", "clock"),
    "5 no SRV records": (both(NO_FILES, given(version="4.3")), "dns.etcd", "_etcd-server-ssl"),
    "5 dead name server": (given(nameservers=[HELPER, "192.0.2.1"]), "dns.server", "192.0.2.1"),
    "5 master not in the pool": (without("haproxy.cfg", "master2", "6443"), "lb.control_plane_pool", "master2"),
    "5 localhost": (without("reverse.zone", "master1"), "hostname.localhost", "master1"),
    "5 one name twice": (both(edit("reverse.zone", "master1", "master0"), NO_FILES), "hostname.duplicate", "master0"),
    "6 no api": (both(without("forward.zone", "api IN"), NO_FILES), "dns.entrance", f"api.{DOMAIN}"),
    "6 bootstrap not in the pool": (without("haproxy.cfg", "bootstrap", "6443"), "lb.control_plane_pool", "bootstrap"),
    "9 worker fetches master.ign": (edit("pxelinux.cfg", "worker.ign", "master.ign"), "boot.ignition", "worker"),
}


@pytest.mark.parametrize(("plant", "check_id", "word"), STAGES.values(), ids=STAGES)
def test_planted_fault_is_caught(lab, plant, check_id, word):
    run = LiveSite(lab, plant).command()
    assert run.status == 1
    assert_fires(run, check_id, "fail", word)


def test_web_server_down_or_forbidding(lab):
    site = LiveSite(lab)
    site.helper.run(f"chmod 600 {ROOT}/www/bootstrap.ign")
    assert_fires(site.command(), "boot.download", "fail", 403)
    site.helper.nft("tcp dport 8080 reject with tcp reset")
    assert "refused" in site.command().only("boot.download", "fail")["message"]


def test_web_server_with_a_wrong_clock(lab):
    site = LiveSite(lab, programs=("named", "haproxy"))
    site.helper.spawn(f"{shifted('-3h')} nginx -c {ROOT}/web.conf -e stderr -g 'daemon off;'", port=8080)
    assert_fires(site.command(), "time.clock", "warn", "before the certificates")


def test_private_cluster_without_its_records(lab):
    none_made = both(*(without("forward.zone", name) for name in ("api", "*.apps")))
    site = LiveSite(lab, PRIVATE, NO_FILES, none_made, programs=["named"])
    from_outside = site.command()
    assert from_outside.ids("fail", "warn") == set(), from_outside.output
    assert_fires(from_outside, "dns.entrance", "unknown", f"api-int.{DOMAIN}")
    assert_fires(site.command(dns_files="forward.zone"), "dns.entrance", "fail", f"api-int.{DOMAIN}")


def test_private_cluster_with_all_but_api(lab):
    run = LiveSite(lab, PRIVATE, NO_FILES, without("forward.zone", "api IN"), programs=["named"]).command()
    assert f"api.{DOMAIN}" in run.only("dns.entrance", "fail")["message"]


@pytest.mark.parametrize(
    ("change", "rules", "check_id", "word"),
    [
        (edit("forward.zone", "192.0.2.22", "192.0.2.256"), "", "dns.server", "SERVFAIL"),
        (both(), "udp dport 53 drop", "dns.server", "timeout"),
        (without("forward.zone", "api-int"), "", "dns.entrance", "NXDOMAIN"),
        (edit("forward.zone", "int IN A 192.0.2.5", "int IN A 192.0.2.9"), "", "dns.servers_disagree", "split DNS"),
    ],
    ids=["SERVFAIL", "timeout", "NXDOMAIN", "split DNS"],
)
def test_second_name_server(lab, change, rules, check_id, word):
    site = LiveSite(lab)
    change(site.plan)
    add_server(lab, "second", SECOND, site.plan.files, ["named"]).nft(rules)
    run = site.command(nameservers=[HELPER, SECOND])
    assert run.findings[0]["id"] == check_id, run.output
    assert_fires(run, check_id, "fail", word)
    assert SECOND in json.dumps(run.findings[0])


def test_appliance_that_resets_is_no_proof_of_a_fault(lab):
    run = LiveSite(lab, NO_FILES, programs=["named"]).command()
    assert (run.ids("fail"), run.ids("warn")) == (set(), {"lb.unreachable"}), run.output
    assert "lb.control_plane_pool" in run.ids("unknown")


@pytest.mark.parametrize(
    ("listener", "word"),
    [(f"*:22623 ssl crt {ROOT}/lb.pem", "lb.example.test"), ("*:22623\n  mode http", "plain HTTP")],
)
def test_balancer_that_does_not_pass_tls_through(lab, listener, word):
    own = put("lb.pem", certificate("lb.example.test") + PRIVATE_KEY)
    run = LiveSite(lab, NO_FILES, own, edit("haproxy.cfg", "*:22623", listener)).command()
    assert_fires(run, "lb.ends_tls", "fail", word)


def test_certificate_of_a_running_member_is_not_the_balancers(lab):
    site = LiveSite(
        lab, NO_FILES, edit("haproxy.cfg", ":22623 check", ":22623"), without("haproxy.cfg", "master", ":22623")
    )
    bootstrap = add_server(lab, "bootstrap", "192.0.2.20", {"own.pem": certificate("custom") + PRIVATE_KEY}, [])
    bootstrap.spawn(f"openssl s_server -www -accept 22623 -cert {ROOT}/own.pem", port=22623)
    assert "lb.ends_tls" in site.command().ids("pass")


def test_firewall_on_the_balancer_host(lab):
    site = LiveSite(lab)
    site.helper.nft("tcp dport 22623 drop")
    run = site.preflight("-i", "hosts")
    assert run.ids("fail") == {"firewall.balancer", "lb.unreachable"}, run.output
    assert run.findings[0]["id"] == "firewall.balancer"


def test_nodes_in_the_inventory_are_never_contacted(lab):
    site = LiveSite(lab, without("haproxy.cfg", "master2"))
    groups = {"bootstrap": "bootstrap", "master": "control_plane", "worker": "workers"}
    (lab.dir / "nodes").write_text("".join(f"[{groups[n['role']]}]\n{n['name']}.{DOMAIN}\n" for n in NODES))
    chain = "chain out { type filter hook output priority 0; tcp dport 22 counter drop; }"
    lab.run(["nft", f"table ip watch {{ {chain}; }}"])
    run = site.preflight("-i", "nodes")
    assert run.ids("fail") == {"lb.control_plane_pool"}, run.output
    assert "unreachable=1" not in run.output
    assert "packets 0 " in lab.run("nft list ruleset").stdout
