"""Ports and firewalls, against nftables, iptables and firewalld."""

import pytest

from tests.lab.cluster import ADDRESSES, SMALL, Cluster
from tests.lab.network import wait_until
from tests.support.ansible_run import names

RECORDER = """
import socket, sys
open("/proc/self/comm", "w").write(sys.argv[1])
server = socket.create_server(("", int(sys.argv[2])))
while True:
    open("/run/received", "ab", 0).write(server.accept()[0].recv(99))
"""


def serve(host, program, port):
    host.write("/run/received", "")
    host.spawn(["python3", "-c", RECORDER, program, str(port)], port=port)


def test_taken_port_names_its_process_and_openshifts_own_is_left_in_peace(lab):
    cluster = Cluster(lab, SMALL)
    serve(cluster["master1"], "tomcat", 8443)
    serve(cluster["node1"], "hyperkube", 10250)
    run = cluster.preflight()
    assert names(run.only("ports.taken", "fail"), "tomcat", "8443/tcp")
    assert run.ids("fail") == {"ports.taken"}
    assert [cluster[name].run("cat /run/received").stdout for name in SMALL] == ["", ""]


def test_dropped_udp_between_hosts(lab):
    cluster = Cluster(lab, SMALL)
    lab.filter_between_hosts("udp dport 4789 drop")
    assert names(cluster.preflight().only("firewall.blocked", "fail"), "4789/udp", "dropped")


def test_refused_by_a_router_on_the_way(lab):
    cluster = Cluster(lab, SMALL)
    cluster["master1"].run(f"ip route add {ADDRESSES['node1']} via {lab.controller.ip}")
    lab.run("sysctl -qw net.ipv4.ip_forward=1 net.ipv4.conf.all.send_redirects=0 net.ipv4.conf.br0.send_redirects=0")
    lab.run("iptables -A FORWARD -p tcp --dport 10250 -j REJECT --reject-with tcp-reset")
    assert names(cluster.preflight().only("firewall.blocked", "fail"), "10250/tcp", "refused", "between")


def close_with_iptables(host):
    host.run(
        "iptables -A INPUT -m state --state RELATED,ESTABLISHED -j ACCEPT; iptables -A INPUT -i lo -j ACCEPT\n"
        "iptables -A INPUT -p tcp --dport 22 -j ACCEPT; iptables -A INPUT -j REJECT --reject-with icmp-host-prohibited"
    )


def close_with_nftables(host):
    host.nft("ct state established,related accept\ntcp dport 22 accept\ndrop")


def close_with_firewalld(host):
    host.run(
        "mkdir -p /run/dbus; dbus-daemon --system; sed -i s/^IPv6_rpfilter=.*/IPv6_rpfilter=no/ /etc/firewalld/*.conf"
    )
    host.spawn("firewalld --nofork --nopid")
    wait_until(lambda: host.succeeds("firewall-cmd --state"), host)


@pytest.mark.parametrize("close", [close_with_iptables, close_with_nftables, close_with_firewalld])
def test_hosts_own_firewall_is_a_fault_only_if_the_installer_leaves_it_alone(lab, close):
    cluster = Cluster(lab, SMALL)
    close(cluster["master1"])
    run = cluster.preflight()
    assert run.ids("fail") == set(), run.output
    assert names(run.only("firewall.blocked", "unknown"), "own firewall")

    cluster.variables = "os_firewall_enabled=false"
    cause = cluster.preflight().findings[0]
    assert (cause["id"], cause["status"]) == ("firewall.host_rules", "fail")
    assert names(cause, close.__name__.removeprefix("close_with_"), "8443/tcp")


def test_rule_against_one_peer_is_a_fault(lab):
    cluster = Cluster(lab, SMALL)
    cluster["master1"].nft(f"ip saddr {ADDRESSES['node1']} tcp dport 8443 drop")
    assert names(cluster.preflight().only("firewall.blocked", "fail"), "8443/tcp", "source address")


def test_check_mode_opens_no_listener(lab):
    cluster = Cluster(lab, SMALL)
    lab.filter_between_hosts("tcp dport { 8443, 10250 } counter")
    run = cluster.preflight("--check")
    assert (run.status, run.ids("fail", "warn")) == (0, set())
    assert "firewall.blocked" in run.ids("skipped")
    assert "packets 0 " in lab.run("nft list ruleset").stdout
