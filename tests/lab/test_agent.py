"""The example of an agent-based install, against dnsmasq, chronyd and a registry.

The lab has no bonds or VLANs, so the vantage host's link stands for the nodes' VLAN.
"""

import json
import re
import textwrap
from functools import partial

import pytest

from tests.lab import content, release
from tests.lab.clocks import chronyd
from tests.lab.network import PATH
from tests.lab.site import add_server
from tests.support.agent_example import (
    AGENT_CONFIG,
    API_VIP,
    FILES,
    INGRESS_VIP,
    MACS,
    MASTER0,
    MASTER1,
    STRANGER,
    agent_example,
)
from tests.support.ansible_run import BIN, check_report, names, run_playbook
from tests.support.command import run_command
from tests.support.pki import CA
from tests.support.site4 import CONFIG, HELPER, edit, given, planned

GATEWAY, DEAD, SECOND = "192.0.2.1", "192.0.2.6", "192.0.2.7"
ROUTER, ELSEWHERE = "198.51.100.1", "198.51.100.9"


def _with_the_labs_ca(plan):
    plan.files[CONFIG] = re.sub(r"(?s)  -----BEGIN.*", lambda _: textwrap.indent(CA.pem, "  "), plan.files[CONFIG])


class AgentSite:
    def __init__(self, lab):
        self.lab, self._runs = lab, 0
        helper = add_server(lab, "helper", HELPER, {"dnsmasq.conf": FILES["dnsmasq.conf"]}, ["dnsmasq"])
        chronyd(helper, "local stratum 8", "allow 192.0.2.0/24")
        lab.controller.write("/etc/resolv.conf", f"nameserver {HELPER}\n")
        # Only to give up sooner on a free address.
        lab.run("sysctl -q net.ipv4.neigh.br0.retrans_time_ms=300 net.ipv6.neigh.br0.retrans_time_ms=300")
        self.mirror = content.add_content_server(lab)
        self.mirror.run(["htpasswd", "-Bb", "/srv/registry.users", "nobody", "not-a-real-password"])
        release.mirror_release(self.mirror, f"{planned(agent_example).options['version']}-x86_64")
        # It drops every packet, and has no address of the site until a test gives it one.
        self.other = lab.add_host("other", "192.0.2.99")
        self.other.run(f"ip link set eth0 address {STRANGER}")
        self.other.nft("icmpv6 type { nd-neighbor-solicit, nd-neighbor-advert } accept\ndrop")

    def _prepare(self, steps):
        self._runs += 1
        folder, plan = self.lab.dir / f"run{self._runs}", planned(agent_example, _with_the_labs_ca, *steps)
        plan.write(folder)
        self.lab.run("ip neigh flush all")
        execute = partial(self.lab.run, cwd=folder, env={"PATH": f"{BIN}:{PATH}"}, check=False)
        return execute, folder, plan.options | {"offline": False}

    def playbook(self):
        execute, folder, options = self._prepare(())
        return run_playbook(execute, folder, **options)

    def command(self, *steps):
        execute, folder, options = self._prepare(steps)
        variables = json.dumps({f"shiftready_{name}": value for name, value in options.items()})
        run = run_command(execute, folder, "preflight", "-e", variables)
        assert run.report, run.output
        check_report(folder / "shiftready-report/report.json")
        return run


@pytest.fixture(scope="module")
def running_site(shared_lab):
    return AgentSite(shared_lab)


@pytest.fixture
def site(running_site):
    yield running_site
    running_site.other.run("ip addr flush dev eth0 scope global")


def test_healthy_site_has_no_fault(site):
    by_playbook = site.playbook()
    node = site.lab.add_host("master1", MASTER1)  # with its old system, and the bond's second port in use
    node.run(f"ip link set eth0 address {MACS[MASTER1][1]}")
    for run in (by_playbook, site.command()):
        assert (run.status, run.ids("fail", "warn", "unknown")) == (0, set()), run.output
        assert {"address.taken", "time.ntp_sources", "dns.server", "registry.image"} <= run.ids("pass"), run.output
        assert names(run.only("registry.image", "pass"), "190 of 190")
    assert names(run.only("address.taken", "pass"), MACS[MASTER1][1])


def _with_ipv6(plan):
    """Dual stack, in which the AAAA record of api misses its VIP by one."""
    for old, new in (
        ("    - cidr: 192.0.2.0/24\n", "    - cidr: 2001:db8::/64\n"),
        ("      hostPrefix: 23\n", "    - cidr: fd01::/48\n      hostPrefix: 64\n"),
        ("    - 172.30.0.0/16\n", "    - fd02::/112\n"),
        (f"      - {API_VIP}\n", "      - 2001:db8::10\n"),
        (f"      - {INGRESS_VIP}\n", "      - 2001:db8::11\n"),
    ):
        edit(CONFIG, old, old + new)(plan)
    static = r"\1          ipv6: {enabled: true, address: [{ip: '2001:db8::\2', prefix-length: 64}]}\n"
    pattern = r"(- ip: 192.0.2.(\d+)\n.*\n) +ipv6:\n.*\n"
    plan.files[AGENT_CONFIG] = re.sub(pattern, static, plan.files[AGENT_CONFIG])


def test_each_fault_is_caught(site):
    """In one run, since none hides another."""
    site.lab.run("ip addr add 2001:db8::1/64 dev br0 nodad")
    site.other.run(f"for each in {API_VIP}/24 {MASTER0}/24; do ip addr add $each dev eth0; done")
    site.other.run("ip addr add 2001:db8::11/64 dev eth0 nodad")
    wrong = FILES["dnsmasq.conf"].replace("address=/apps", "#").replace(API_VIP, f"{API_VIP},2001:db8::12")
    add_server(site.lab, "second", SECOND, {"dnsmasq.conf": wrong}, ["dnsmasq"])
    release.push_release(site.mirror, release.RELEASE_PATH, "4.18.4-x86_64", [*release.PAYLOAD_NAMES[1:], "console"])
    run = site.command(
        _with_ipv6,
        edit(AGENT_CONFIG, f"server: [{HELPER}]", f"server: [{DEAD}]", 1),
        edit(AGENT_CONFIG, f"server: [{HELPER}]", f"server: [{SECOND}]", 1),
        edit(AGENT_CONFIG, "  - ntp.example.test\n", f"  - ntp.example.test\n  - {SECOND}\n"),
        given(version="4.18.4"),
    )
    for check_id, status, *words in (
        ("address.taken", "fail", API_VIP, "API VIP", STRANGER),
        ("address.taken", "fail", "2001:db8::11", "ingress VIP"),
        ("address.taken", "fail", MASTER0, "master0", STRANGER),
        ("dns.server", "fail", DEAD, "agent-config.yaml"),
        ("dns.entrance", "warn", SECOND, "apps"),
        ("dns.entrance_target", "warn", "2001:db8::12", "2001:db8::10"),
        ("time.ntp_sources", "warn", SECOND, "refused"),
        ("registry.image", "fail", "1 of the 190", "console"),
    ):
        found = [each for each in run.with_status(status) if each["id"] == check_id]
        assert any(names(each, *words) and each["fix"] for each in found), f"{check_id}\n{run.output}"
    assert not re.search(r"(?i)bootstrap machine|Ignition file", run.output), run.output


def test_silence_from_another_subnet_is_no_pass(site):
    """The controller moves behind a router, so this comes last."""
    site.other.run(f"ip addr add {MASTER0}/24 dev eth0; ip route replace default via {GATEWAY}")
    site.lab.run(f"ip addr flush dev br0; ip addr add {ELSEWHERE}/24 dev br0; ip route add default via {ROUTER}")
    router = site.lab.add_host("router", "192.0.2.2")
    router.run(f"ip route del default; ip addr add {GATEWAY}/24 dev eth0; ip addr add {ROUTER}/24 dev eth0")
    router.run("sysctl -q net.ipv4.ip_forward=1")
    for host in site.lab.hosts.values():
        host.run("ip neigh flush all")
    run = site.command()
    assert run.ids("fail", "warn") == set(), run.output
    unproven = [each for each in run.findings if each["id"] == "address.taken"]
    assert {each["status"] for each in unproven} == {"unknown"}
    for address in (MASTER0, API_VIP):
        assert any(names(each, address, "silence", "vantage host") for each in unproven), run.output
    assert names(run.only("time.ntp_sources", "unknown"), "ntp.example.test")
