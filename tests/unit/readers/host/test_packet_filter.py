import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.iptables import read_iptables
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.nftables import read_nftables
from ansible_collections.shiftready.openshift.plugins.plugin_utils.readers.host.packet_filter import Packet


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
