"""Faults and healthy look-alikes for the hosts that serve the nodes, on OpenShift 4."""

from tests.rules.site_changes import DHCP, PXE, Rule, closed, input_rules, selinux
from tests.support.fake_machine import NO_LISTENERS
from tests.support.fake_site import HELPER_LISTENERS, listeners, network, on_helper
from tests.support.site4 import HELPER, NODES, both, edit, generated, given, published

HELPER6 = "2001:db8::5"
NODES6 = [node | {"address": node["address"].replace("192.0.2.", "2001:db8::")} for node in NODES]
IPV6 = given(nodes=NODES6, address=HELPER6)


def saved(*rules, table="filter", policy="ACCEPT"):
    chains = [f":INPUT {policy} [0:0]", ":PREROUTING ACCEPT [0:0]", ":FORWARD ACCEPT [0:0]"]
    return "\n".join([f"*{table}", *chains, *rules, "COMMIT", ""])


def helper(output=None, **state):
    return both(generated(), published, on_helper(output, **state))


def rules(*lines, **options):
    return helper({"iptables-save": saved(*lines, **options)})


def sockets(*replaced, more=""):
    """The helper's, without those of the processes named."""
    rows = [row for row in HELPER_LISTENERS.splitlines(keepends=True) if not any(name in row for name in replaced)]
    return {"ss": NO_LISTENERS.join(rows) + more}


def named_at(address):
    return helper(sockets("named", more="".join(listeners("named", [53], p, address) for p in ("udp", "tcp"))))


def lb6(**output):
    return both(IPV6, network(lb_host={"ip addr": f"2: eth0    inet6 {HELPER6}/64", **output}))


def redirected(port, to, **output):
    rule = f"-A PREROUTING -p tcp -m tcp --dport {port} -j REDIRECT --to-ports {to}"
    return helper({"iptables-save": saved(rule, table="nat"), **output})


def nft(family, hook, rule, name="edge", **output):
    chain = f"chain first {{\ntype filter hook {hook} priority 0; policy accept;\n{rule}\n}}"
    return helper({"nft": f"table {family} {name} {{\n{chain}\n}}\n", **output})


def routes(*lines, **state):
    return helper({"ip route": "\n".join(lines)}, **state)


NARROW = {"ip addr": f"2: eth0    inet {HELPER}/29"}
DROP_MCS = "tcp dport 22623 drop"
DENIED = {"text": "", "rc": 4, "stderr": "Permission denied (you must be root)"}
NO_MCS = saved("-A INPUT -p tcp --dport 22623 -j DROP")
UEFI_TOO = both(edit(DHCP, "subnet 192", "option arch code 93 = unsigned integer 16;\nsubnet 192"), edit(DHCP, 'filename "pxelinux.0";', 'if option arch = 00:07 { filename "EFI/shimx64.efi"; } else { filename "pxelinux.0"; }'))  # fmt: skip
IN_A_FOLDER = edit(DHCP, "pxelinux.0", "bios/pxelinux.0")
BIOS = {f"bios/{name}": "image" for name in ("pxelinux.0", "live-kernel", "live-initramfs.img")}

# fmt: off
RULES = [
    Rule("lb.selinux", "fail", "setsebool", selinux("off", ss=NO_LISTENERS), selinux("on")),
    Rule("ports.balancer", "fail", "httpd", network(lb_host={"ss": listeners(ports=(6443, 22623, 80)) + listeners("httpd", [443])}), network(lb_host={"ss": listeners() + listeners("httpd", [8080])})),
    Rule("ports.balancer", "fail", 22623, closed("refused", 22623, lb_host={"ss": listeners(ports=(6443, 443, 80))}), network(lb_host={"ss": NO_LISTENERS})),
    Rule("ports.balancer", "fail", "Bind", lb6(ss=listeners(address="0.0.0.0")), lb6(ss=listeners(address="[::]"))),
    Rule("firewall.balancer", "fail", 22623, input_rules("-A INPUT -p tcp --dport 22623 -j DROP"), input_rules("-A INPUT -s 192.0.2.0/24 -j ACCEPT", "-A INPUT -p tcp --dport 22623 -j DROP")),
    Rule("firewall.balancer", "fail", "ip6tables", lb6(**{"ip6tables-save": NO_MCS}), lb6(**{"iptables-save": NO_MCS})),
    Rule("firewall.helper", "fail", "53/udp", rules(policy="DROP"), rules("-A INPUT -s 192.0.2.0/24 -j ACCEPT", policy="DROP")),
    Rule("firewall.helper", "fail", "69/udp", rules("-A INPUT -p udp --dport 67:69 -j DROP"), rules("-A INPUT -p udp --dport 67 -j DROP")),
    Rule("firewall.helper", "fail", "narrow", rules("-A INPUT -s 192.0.2.32 -j DROP"), rules("-A INPUT -s 192.0.2.33 -j DROP")),
    Rule("firewall.helper", "fail", "mangle", rules("-A PREROUTING -p tcp --dport 8080 -j DROP", table="mangle"), rules("-A PREROUTING -m rpfilter --invert -j DROP", table="raw")),
    Rule("firewall.helper", "warn", "53/tcp", rules("-A INPUT -p tcp --dport 53 -j REJECT"), rules("-A INPUT -i eth1 -j REJECT")),
    Rule("firewall.helper", "unknown", "condition", rules("-A INPUT -m set --match-set nodes src -j ACCEPT", policy="DROP"), helper()),
    Rule("firewall.helper", "unknown", "--become", helper({"iptables-save": DENIED}, uid=1000), helper()),
    Rule("firewall.helper", "fail", 8080, rules("-A INPUT -p tcp --dport 8080 -j DROP"), network(), left_out=True),
    Rule("firewall.helper", "fail", "nothing listens", redirected(8080, 3129), redirected(8080, 3129, **sockets(more=listeners("httpd", [3129])))),
    Rule("firewall.helper", "unknown", "may redirect", redirected(8080, 3129, **sockets(more=listeners("squid", [3129]))), redirected(8081, 3129)),
    Rule("firewall.helper", "fail", 2262, nft("inet", "prerouting", "meta nfproto 2 tcp dport 22623 redirect to :2262", "firewalld"), nft("inet", "prerouting", "tcp dport 2262 redirect to :22623", "firewalld")),
    Rule("firewall.helper", "unknown", "192.0.2.99", nft("ip", "prerouting", "tcp dport 22623 dnat to 192.0.2.99"), nft("ip", "prerouting", "ip daddr 192.0.2.6 tcp dport 22623 dnat to 192.0.2.99")),
    Rule("firewall.helper", "fail", "netdev edge first", nft("netdev", 'ingress device "eth0"', DROP_MCS), nft("netdev", 'ingress device "eth0"', "tcp dport 23 drop")),
    Rule("firewall.helper", "unknown", 22623, nft("netdev", "ingress devices = { eno1, eno2 }", DROP_MCS), nft("netdev", 'ingress device "eth1"', DROP_MCS, **{"ip addr": f"2: eth0    inet {HELPER}/24\n3: eth1    inet 203.0.113.5/24"})),
    Rule("firewall.helper", "unknown", 22623, nft("bridge", "input", DROP_MCS), nft("bridge", "forward", DROP_MCS)),
    Rule("firewall.helper", "unknown", "banned", rules("-A PREROUTING -m set --match-set banned src -j DROP", table="raw"), nft("inet", "prerouting", "fib saddr . mark . iif oif 0 drop")),
    Rule("firewall.helper", "fail", "blackhole", routes("192.0.2.0/24 dev eth0", "blackhole 192.0.2.16/29"), routes("192.0.2.0/24 dev eth0", "blackhole 192.0.0.0/16")),
    Rule("firewall.helper", "unknown", "has no route to", helper(NARROW), helper(NARROW | {"ip route": "default via 192.0.2.1 dev eth0"})),
    Rule("firewall.helper", "fail", "iptables-save >", rules("-A INPUT -p tcp --dport 22623 -j REJECT"), helper()),
    Rule("ports.helper", "fail", "127.0.0.1:53", named_at("127.0.0.1"), named_at(HELPER)),
    Rule("ports.helper", "fail", "virbr0", named_at("0.0.0.0%virbr0"), named_at("0.0.0.0%eth0")),
    Rule("boot.server", "fail", "dhcpd", helper(sockets("dhcpd")), helper()),
    Rule("boot.server", "fail", "dnsmasq", helper(sockets("dhcpd", more=listeners("dnsmasq", [67], "udp", "0.0.0.0%virbr0"))), helper({"packet sockets": 'p_raw UNCONN 0 0 *:eth0 * users:(("dhcpd",pid=7,fd=5))'})),
    Rule("boot.server", "fail", "eth1", helper({"packet sockets": 'p_raw UNCONN 0 0 *:eth1 * users:(("dhcpd",pid=7,fd=5))'}), helper()),
    Rule("boot.server", "unknown", "not installed", helper(sockets("dhcpd") | {"programs": {"paths": []}}), helper()),
    Rule("boot.server", "fail", "tftp.socket", helper(sockets("tftpd")), helper(sockets("tftpd", more=listeners("systemd", [69], "udp")))),
    Rule("boot.tftp", "fail", "pxelinux.0", helper(tftp={"pxelinux.0": None}), helper()),
    Rule("boot.tftp", "fail", "other-kernel", both(helper(), edit(PXE, "live-kernel", "other-kernel")), both(helper(), edit(PXE, "live-kernel", f"tftp://{HELPER}/live-kernel"))),
    Rule("boot.tftp", "fail", "bios/live-kernel", both(IN_A_FOLDER, helper(tftp={"bios/pxelinux.0": "loader"})), both(IN_A_FOLDER, helper(tftp=BIOS))),
    Rule("boot.tftp", "fail", "chmod", helper(tftp={"live-kernel": {"outcome": "refused", "code": 0, "said": "Permission denied"}}), helper()),
    Rule("boot.tftp", "warn", "EFI/shimx64.efi", both(UEFI_TOO, helper()), both(UEFI_TOO, helper(tftp={"EFI/shimx64.efi": "loader"}))),
    Rule("boot.tftp", "unknown", "did not answer", helper(tftp={"pxelinux.0": {"outcome": "dropped"}}), both(edit(DHCP, f"next-server {HELPER}", "next-server 192.0.2.9"), helper(sockets("tftpd"))), left_out=True),
]
# fmt: on
