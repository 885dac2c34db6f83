import base64
import ssl

import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.pulls import Source
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.boot.menu import read_boot_menu
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.dns.dnsmasq import read_dnsmasq
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.hosts_file import read_hosts_file
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.iproute import (
    read_addresses,
    read_routes,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.iptables import read_iptables
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.listeners import (
    Listener,
    read_listeners,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.nftables import read_nftables
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.packet_filter import Packet
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.resolv_conf import read_resolv_conf
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.installer.credentials import read_ssh_keys
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.installer.install_config import (
    read_with_secrets,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.inventory.key_pairs import (
    KeyPair,
    read_key_pair,
)
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.load_balancer.haproxy import read_haproxy
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.load_balancer.nginx import read_nginx
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from tests.support.kubeconfigs import issue, signing_request

AS_SAVED = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "blank lines": lambda text: text.replace("\n", "\n \n"),
    "prompt": lambda text: f"[root@m1 ~]# command\n{text}[root@m1 ~]# ",
    "colours": lambda text: "".join(f"\x1b[1;32m{line}\x1b[0m\n" for line in text.splitlines()),
}
as_saved = pytest.mark.parametrize("saved", AS_SAVED.values(), ids=AS_SAVED)

SS = """\
Netid State  Recv-Q Send-Q Local Address:Port Peer Address:Port
udp   UNCONN 0      0      *:4789             *:*
tcp   LISTEN 0      128    10.0.2.15:2379     0.0.0.0:*   users:(("etcd",pid=812,fd=5))
tcp   LISTEN 0      128    :::8444            :::*        users:(("openshift",9,3))
tcp   ESTAB  0      0      10.0.2.15:22       10.0.2.2:50 users:(("sshd",pid=4,fd=3))
"""
NETSTAT = """\
Active Internet connections (only servers)
Proto Recv-Q Send-Q Local Address         Foreign Address State       PID/Program name
udp        0      0 0.0.0.0:4789          0.0.0.0:*                   -
tcp        0      0 10.0.2.15:etcd-client 0.0.0.0:*       LISTEN      812/etcd
tcp6       0      0 [::]:8444             [::]:*          LISTEN      9/openshift
tcp        0      0 10.0.2.15:22          10.0.2.2:50     ESTABLISHED 4/sshd: root
"""


@as_saved
@pytest.mark.parametrize("text", [SS, NETSTAT], ids=["ss", "netstat"])
def test_listeners(saved, text):
    assert read_listeners(saved(text)) == [
        Listener("udp", "*", 4789),
        Listener("tcp", "10.0.2.15", 2379, "etcd", 812),
        Listener("tcp", "*", 8444, "openshift", 9),
    ]


@as_saved
def test_resolv_conf(saved):
    conf = read_resolv_conf(
        saved("domain old\nsearch A.test. b.test\nnameserver 10.0.0.1 # é\noptions ndots:2 rotate\n")
    )
    assert (list(conf.nameservers), conf.search) == (["10.0.0.1"], ["a.test", "b.test"])
    assert conf.options == {"ndots": 2, "rotate": True}


@pytest.mark.parametrize("line", [" nameserver 10.0.0.1", "NAMESERVER 10.0.0.1", "nameserver ns1", "search a,b"])
def test_line_that_the_resolver_misreads(line):
    assert list(read_resolv_conf(f"# ours\n{line}\n").misread) == [2]


@as_saved
def test_hosts_file(saved):
    entries = read_hosts_file(saved("# 10.0.0.2 old\n10.0.0.1\tM1.test m1 # first\n"))
    assert [(entry.address, entry.names) for entry in entries] == [("10.0.0.1", ("m1.test", "m1"))]


@as_saved
def test_addresses_and_routes(saved):
    text = "2: eth0@if5: <UP> mtu 1500\n    link/ether 02:00:00:00:00:01\n    inet 10.0.0.5/24 scope global eth0\n"
    assert list(map(str, read_addresses(saved(text)))) == ["10.0.0.5/24 on eth0"]
    routes = read_routes(saved("default via 10.0.0.1 dev eth0\nblackhole 10.9.0.0/16\n"))
    assert [(route.destination, route.gateway, route.device) for route in routes] == [("default", "10.0.0.1", "eth0")]


def verdict(tables):
    blocks = [block for table in tables for block in table.blocks("input", Packet("tcp", 8443, "10.0.0.2", "", "eth0"))]
    return "open" if not blocks else "closed" if blocks[0].certain else "undecided"


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("", "closed"),
        ("-A INPUT -p tcp -m multiport --dports 22,8000:9000 -j ACCEPT", "open"),
        ("-A INPUT -p udp -m udp --dport 8443 -j ACCEPT", "closed"),
        ("-A INPUT -m state --state RELATED,ESTABLISHED -j ACCEPT", "closed"),
        ("-A INPUT -j ALLOW\n-A ALLOW -s 10.0.0.0/24 -j ACCEPT", "open"),
        ("-A INPUT ! -s 10.0.0.0/24 -j ACCEPT", "closed"),
        ("-A INPUT -j LOG --log-prefix x\n-A INPUT -i eth+ -j ACCEPT", "open"),
        ("-A INPUT -m set --match-set friends src -j ACCEPT", "undecided"),
        ("-A INPUT -j LOOP\n-A LOOP -j LOOP", "closed"),
    ],
)
def test_iptables(rules, expected):
    assert verdict(read_iptables(f"*filter\n:INPUT DROP [0:0]\n{rules}\nCOMMIT\n")) == expected


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("", "closed"),
        ("tcp dport { 22, 8000-9000 } counter packets 1 bytes 60 accept", "open"),
        ("tcp dport != 8443 accept", "closed"),
        ("ct state established,related accept", "closed"),
        ("ct state 0x2,0x4 accept", "closed"),
        ("tcp dport 8443 ct state { 0x8, 0x40 } accept", "open"),
        ("meta nfproto 2 meta l4proto { 6, 17 } accept", "open"),
        ("meta nfproto 10 accept", "closed"),
        ("tcp dport vmap @services", "open"),
        ("jump log_and_accept", "open"),
        ("ip saddr @friends accept", "open"),
        ("ip6 saddr ::1 accept", "closed"),
        ('iifname vmap { "lo" : drop, "eth0" : accept }', "open"),
        ("meta mark 0x1 accept", "undecided"),
    ],
)
def test_nftables(rule, expected):
    friends = "set friends {\ntype ipv4_addr\nelements = { 10.0.0.1,\n10.0.0.2 }\n}"
    services = "map services {\ntype inet_service : verdict\nelements = { 22 : drop, 8443 : accept }\n}"
    other = 'chain log_and_accept {\nlog prefix "a b" counter packets 0 bytes 0 accept\n}'
    chain = f"chain input {{\ntype filter hook input priority 0; policy drop;\n{rule}\n}}"
    assert verdict(read_nftables(f"table inet own {{\n{friends}\n{services}\n{other}\n{chain}\n}}\n")) == expected


@pytest.mark.parametrize(("own", "sends"), [("", True), ("proxy_protocol off;", False)])
def test_nginx_server_inherits_from_its_stream(own, sends):
    text = f"stream {{ server {{ listen 6443; proxy_pass 192.0.2.1:6443; {own} }} proxy_protocol on; }}"
    (frontend,) = read_nginx({"a": text}, dict).frontends
    assert frontend.pools[0].members[0].sends_proxy_header == sends


@pytest.mark.parametrize(("own", "path"), [("option tcplog", "/ready"), ("option ssl-hello-chk", "")])
def test_haproxy_goes_by_the_last_kind_of_check(own, path):
    (frontend,) = read_haproxy({"a": f"defaults\noption httpchk GET /ready\nlisten api\n{own}\n"}).frontends
    assert frontend.pools[0].check_path == path


def test_proxy_dhcp_hands_out_no_address():
    dhcp = read_dnsmasq({"a": "dhcp-range=192.0.2.0,proxy,255.255.255.0\n"}, dict).dhcp
    assert dhcp.ranges == []


@pytest.mark.parametrize("line", ["# append the URL", "# menuentry as in GRUB", ":label"])
def test_comment_or_label_does_not_choose_the_boot_loader(line):
    (entry,), _ = read_boot_menu(f"#!ipxe\n{line}\nkernel rhcos ip=dhcp\n", "a")
    assert (entry.loader, entry.arguments) == ("iPXE", ["ip=dhcp"])


@pytest.mark.parametrize("merged", ["*a", "[*a, {replicas: 1}]"])
@pytest.mark.parametrize("pool", ["<<: {}, name: worker", "name: worker, <<: {}"])
def test_own_key_overrides_a_merged_one(pool, merged):
    text = f"controlPlane: &a {{name: master, replicas: 3}}\ncompute:\n- {{{pool.format(merged)}}}\n"
    config, _ = read_with_secrets(text, "a")
    assert (config.get("compute.0"), config.problems) == ({"name": "worker", "replicas": 3}, [])
    assert [line.line for line in config.location("compute.0.name", "compute.0.replicas")] == [3, 1]


AUTHORITY = issue("signer")
SERVER = issue("api.example.test", AUTHORITY)


def key_pair(**contents):
    pair = KeyPair("a", dict.fromkeys(contents, "a"))
    read_key_pair(pair, {kind: text.encode() for kind, text in contents.items()})
    return pair


def point_of(pair):
    return pair.private.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)


def with_damaged_key(pair):
    point = point_of(pair)
    return ssl.DER_cert_to_PEM_cert(pair.signed.public_bytes(Encoding.DER).replace(point, point[:-8] + bytes(8)))


def test_damaged_key_in_a_signer_ends_the_chain_and_does_not_blame_the_keyfile():
    pair = key_pair(certfile=SERVER.certificate + with_damaged_key(AUTHORITY), keyfile=SERVER.key)
    assert (len(pair.chain), pair.key_position, pair.malformed) == (1, 0, {})


def test_signing_request_is_no_damaged_certificate():
    request = signing_request("api.example.test")
    assert key_pair(certfile=request + SERVER.certificate).malformed == {}
    assert "no certificate" in key_pair(certfile=request).malformed["certfile"]


def test_ssh_key_with_a_damaged_point():
    kind, data = SERVER.private.public_key().public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH).split()
    damaged = base64.b64decode(data).replace(point_of(SERVER), b"\x02" + point_of(SERVER)[1:])
    assert read_ssh_keys(f"{kind.decode()} {base64.b64encode(damaged).decode()}").faults


def test_registry_at_a_mistyped_address():
    assert Source("[fd00:1]:5000", ()).host in ("", "fd00:1")  # Python checks the brackets from 3.11.4 on
