"""OpenShift 4 nodes that run a temporary system, behind a load balancer whose configuration is not given."""

import time

from tests.lab.site import LiveSite
from tests.support.ansible_run import names
from tests.support.installer_output import DOMAIN
from tests.support.site4 import HELPER, NODES, edit, given, without

HAPROXY = "haproxy.cfg"
UNMODELLED = ["registry", "system.cpu", "system.memory", "system.disk", "time.sync", "time.ntp_servers"]
# As in the manual's sample.
SLOW_CHECKS = (
    edit(HAPROXY, "verify none", "verify none inter 10s fall 2 rise 3"),
    edit(HAPROXY, "192.0.2.20:6443 check", "192.0.2.20:6443 check backup"),
)


def booted_site(lab, *steps, **options):
    site, inventory = LiveSite(lab, given(lb_config=[], nodes_booted=True, version="4.16"), *steps), ""
    for node in NODES:
        name, group = node["name"], {"bootstrap": "bootstrap"}.get(node["role"], f"{node['role']}s")
        settings = {"hostname": f"{name}.{DOMAIN}", "resolv_conf": f"nameserver {HELPER}\n", **options.get(name, {})}
        host = lab.add_host(name, node["address"], **settings)
        host.run("[ ! -d /sys/class/rtc ] || mount -t tmpfs none /sys/class/rtc")  # the real machine's may be off
        inventory += f"[{group}]\n{name}.{DOMAIN} ansible_host={node['address']}\n"
    (lab.dir / "hosts").write_text(f"{inventory}[all:vars]\nansible_ssh_common_args='{' '.join(lab.ssh_args)}'\n")
    return site


def set_hardware_clock(host, lead):
    host.run("mount -t tmpfs none /sys/class")
    host.write("/sys/class/rtc/rtc0/since_epoch", f"{int(time.time() + lead)}\n")


def test_healthy_nodes_prove_the_pools(lab, old_pythons):
    site = booted_site(lab, master0={"python": "2.7"})
    run = site.preflight("-i", "hosts", skip=UNMODELLED)
    proved = {"lb.pool", "lb.from_nodes", "lb.proxy_protocol", "firewall.blocked", "dns.from_nodes", "time.skew"}
    proved |= {"address.default_route", "address.host_subnets", "system.cpu_level"}
    assert run.ids("pass") >= {*proved, "address.mtu", "address.not_on_host", "hostname.on_node"}, run.output
    assert run.ids("fail", "warn") == set(), run.output
    assert "".join(lab.hosts[node["name"]].run("ss -Hlntu 'sport != :22'").stdout for node in NODES) == ""


def test_faults_of_nodes_and_pools(lab):
    faults = (
        without(HAPROXY, "master2", ":6443"),
        edit(HAPROXY, "192.0.2.31:443 check", "192.0.2.31:443 check send-proxy"),
    )
    site = booted_site(lab, *SLOW_CHECKS, *faults, worker1={"resolv_conf": "nameserver 192.0.2.1\n"})
    lab.filter_between_hosts(
        "ip saddr 192.0.2.21 ip daddr 192.0.2.22 tcp dport 2380 drop\nip saddr 192.0.2.31 tcp dport 22623 drop"
    )
    set_hardware_clock(lab.hosts["master1"], -5 * 3600)
    run = site.preflight("-i", "hosts", skip=UNMODELLED)
    assert names(run.only("firewall.blocked", "fail"), 2380, "master0", "master1")
    assert run.only("lb.pool", "fail")["hosts"] == [f"master2.{DOMAIN}"]
    assert names(run.only("lb.from_nodes", "fail"), 22623, "worker0")
    assert names(run.only("lb.proxy_protocol", "warn"), 443)
    assert run.only("time.hardware_clock", "fail")["hosts"] == [f"master1.{DOMAIN}"]
    assert {tuple(each["hosts"]) for each in run.with_status("fail") if each["id"] == "dns.from_nodes"} == {
        (f"worker1.{DOMAIN}",)
    }


def test_faults_of_the_temporary_systems(lab):
    site = booted_site(lab, given(boot_files=[]), worker0={"hostname": "localhost"})
    lab.hosts["master0"].run("ip route del default")
    lab.hosts["master1"].add_nic("eth1", "192.0.2.222/25")
    lab.hosts["worker1"].run("ip link set eth0 mtu 1400")
    lab.hosts["bootstrap"].run("ip addr del 192.0.2.20/24 dev eth0; ip addr add 192.0.2.19/24 dev eth0")
    inventory = lab.dir / "hosts"
    inventory.write_text(inventory.read_text().replace("192.0.2.20", "192.0.2.19"))
    run = site.preflight("-i", "hosts", skip=[*UNMODELLED, "lb"])
    for check_id, status, name in (
        ("address.default_route", "fail", "master0"),
        ("address.host_subnets", "warn", "master1"),
        ("address.not_on_host", "fail", "bootstrap"),
        ("hostname.on_node", "warn", "worker0"),
        ("address.mtu", "fail", "worker1"),
    ):
        assert f"{name}.{DOMAIN}" in run.only(check_id, status)["hosts"]


def test_booted_needs_an_inventory(lab):
    run = LiveSite(lab).preflight(nodes_booted=True, nodes=NODES)
    assert run.status
    assert "needs an inventory" in run.output
