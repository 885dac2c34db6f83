"""For each rule that needs the hosts or the installer: a site on which it fires, and a healthy look-alike.

Each is a set of keywords for FakeCluster, with `inventory` lines to append, what a task `wants`, and the `installer`.
"""

import base64

from tests.rules import readiness_rules
from tests.rules.inventory_rules import Rule, on
from tests.support.fake_cluster import RECORDS, SERVER


def n1(**fields):
    return {"n1": fields}


def m1(**fields):
    return {"m1": fields}


def resolver(*lines):
    return n1(resolv_conf="".join(f"{line}\n" for line in lines))


def listening(process, endpoint, **output):
    return {"output": {"ss": f'tcp LISTEN 0 128 {endpoint} *:* users:(("{process}",pid=7,fd=3))', **output}}


def iptables(*rules):
    return {"output": {"iptables-save": "\n".join(["*filter", ":INPUT ACCEPT [0:0]", ":OUTPUT ACCEPT [0:0]", *rules])}}


def instance(name):
    data = {"cloud-init": {"fields": {"ds.meta_data.name": name}}}
    return {"inventory": on("m1", "openshift_cloudprovider_kind=openstack"), **m1(output=data)}


def load_balancer(members, reply=b"", turns=None):
    turns = (18 if members > 1 else 0) if turns is None else turns
    answer = {"outcome": "open", "turns": turns, "reply": base64.b64encode(reply).decode()}
    return {**OUTSIDE, "load_balancer": lambda marks: answer | {"heard": marks[:members]}}


def health_checks(count, kind="strangers", masters=("m1",)):
    return {"listeners": {name: {kind: ["10.0.0.8"] * count} for name in masters}}


def saved_address(address):
    return n1(output={"saved facts": {"fields": {"common.ip": address}}})


def ansible(version, inventory=""):
    return {"installer": {"program": "ansible-playbook", "ansible": version}, "inventory": inventory}


def name(variable, value, **records):
    return {"inventory": f"openshift_master_{variable}={value}", "records": records}


NAMESERVER = f"nameserver {SERVER}"
NAT = ("10.0.2.15", "10.0.0.11")
OUTSIDE = {"without": "[lb]\nlb.example.com", "records": {"lb.example.com": "10.0.0.8"}}
TRACES = {"install traces": {"paths": ["/etc/origin/node"]}}
OWN_FIREWALL = {"inventory": "os_firewall_enabled=false"}
REJECT = "-A INPUT -j REJECT --reject-with icmp-host-prohibited"
PEER = "-A INPUT -s 10.0.0.11/32 -j DROP"
CLOSED = {"blocked": [("10.0.0.22", 10250)]}
FLOATING = on("n1", "openshift_public_ip=10.9.0.22")
ECHO = "openshift_master_default_subdomain=10.0.0.21.nip.io"
PUBLIC_ECHO = {"1.1.1.1.nip.io": "1.1.1.1"}
NM_STATE, NM_DEVICE = "systemctl show NetworkManager", "GENERAL.DEVICE:eth0\nGENERAL.STATE:"
TWO_SERVERS = resolver(NAMESERVER, "nameserver 10.0.0.2")

NOT_RELIED_ON = [
    ("firewall.blocked", "hosts/*/rehearsal/listen *", "The caller heard the listener's mark, which is proof enough."),
    *(
        (check, "hosts/*/rehearsal/query *", "Any one answer shows that a name server is alive.")
        for check in ("resolver.nameserver_dead", "resolver.search_wildcard")
    ),
]

# fmt: off
RULES = [
    Rule("hostname.pod_name", "fail", "master-etcd-m1.example.com", m1(hostname="m1"), n1(hostname="n1"), "3.10.50"),
    Rule("hostname.pod_name", "warn", "3.10.42 to 3.10.57", m1(hostname="m1"), {}, "3.10"),
    Rule("hostname.pod_name", "fail", "master-etcd-m1.", instance("m1"), instance("M1.example.com"), "3.10.21"),
    Rule("hostname.pod_name", "warn", "shiftready_instance_name", instance(None), {"inventory": "openshift_cloudprovider_kind=openstack\nshiftready_instance_name={{ inventory_hostname }}"}),
    Rule("hostname.localhost", "fail", "localhost.localdomain", n1(hostname="localhost.localdomain"), n1(hostname="local-host")),
    Rule("hostname.duplicate", "fail", "i1.example.com", n1(hostname="I1.example.com"), {"lb": {"hostname": "i1.example.com"}}),
    Rule("hostname.machine_id", "warn", "machine-id", n1(machine_id="i1" * 16), n1(machine_id="i1" * 15 + "n1")),
    Rule("hostname.machine_id", "unknown", "no machine ID", n1(machine_id=""), {}),
    Rule("resolver.network_manager", "unknown", "nmcli", n1(output={"nmcli": ""}), {}),
    Rule("address.default_route", "unknown", "ip route get", n1(output={"ip route get": {"late": True}}), {}),
    Rule("address.route_overlap", "unknown", "no route", n1(output={"ip route": ""}), {}),
    Rule("address.not_on_host", "warn", "openshift_ip_check", {"inventory": on("n1", "openshift_ip=10.9.0.22 openshift_ip_check=false")}, {"inventory": on("n1", "openshift_ip=10.0.0.22")}, "3.9"),
    Rule("firewall.host_rules", "unknown", "source address", {**CLOSED, "n1": iptables(PEER, REJECT)}, {"n1": iptables(PEER.replace("0.11", "0.99"), REJECT)}),
    Rule("hostname.characters", "fail", "underscore", n1(hostname="n_1"), n1(hostname="n-1")),
    Rule("hostname.capitals", "warn", "N1", n1(hostname="N1.example.com"), n1(hostname="n1")),
    Rule("hostname.length", "fail", "64 characters", n1(hostname="n" * 64), n1(hostname="n" * 63)),
    Rule("hostname.not_persistent", "warn", "template", n1(output={"/etc/hostname": "template"}), n1(output={"/etc/hostname": "localhost.localdomain"})),
    Rule("resolver.syntax", "warn", "carriage return", resolver(f"{NAMESERVER}\r"), resolver("# ours\r", NAMESERVER)),
    Rule("resolver.no_nameserver", "fail", "no name server", resolver(f"#{NAMESERVER}"), resolver(NAMESERVER)),
    Rule("resolver.no_nameserver", "warn", "loop", resolver("nameserver 10.0.0.22"), resolver("# updated by 99-origin-dns.sh", "nameserver 10.0.0.22")),
    Rule("resolver.nameserver_dead", "fail", "10.0.0.2", resolver("nameserver 10.0.0.2"), {**TWO_SERVERS, "zones": {"10.0.0.2": {}}}),
    Rule("resolver.search_length", "warn", "at most 3", resolver("search a b c d", NAMESERVER), resolver("search cluster.local a b c", NAMESERVER)),
    Rule("resolver.search_wildcard", "fail", "ndots", {"records": {"*.example.com": "10.0.0.21"}}, {"records": {"*.apps.example.com": "10.0.0.21"}}),
    Rule("resolver.search_required", "fail", "corp.test", {"wants": {"search": ("corp.test",)}}, {"wants": {"search": ("example.com",)}}),
    Rule("resolver.search_missing", "fail", "search example.com", {**m1(hostname="m1", hosts_file="10.0.0.11 m1"), **resolver(NAMESERVER)}, m1(hostname="m1", hosts_file="10.0.0.11 m1")),
    Rule("resolver.loopback_name", "fail", "127.0.1.1", m1(hosts_file="127.0.1.1 m1.example.com"), m1(hosts_file="10.0.0.11 m1.example.com")),
    Rule("resolver.filters_private", "warn", "rebind", {"inventory": ECHO, "records": PUBLIC_ECHO}, {"inventory": ECHO, "records": PUBLIC_ECHO | {"*.10.0.0.21.nip.io": "10.0.0.21"}}),
    Rule("resolver.network_manager", "fail", "not running", n1(output={NM_STATE: "ActiveState=inactive"}), {"lb": {"output": {NM_STATE: "ActiveState=inactive"}}}),
    Rule("resolver.network_manager", "fail", "unmanaged", n1(output={"nmcli": f"{NM_DEVICE}10 (unmanaged)"}), n1(output={"nmcli": f"{NM_DEVICE}100 (connected)"})),
    Rule("resolver.network_manager", "warn", "10.0.0.2", n1(output={"nmcli": f"{NM_DEVICE}100\nIP4.DNS[1]:10.0.0.2"}), n1(output={"nmcli": f"{NM_DEVICE}100\nIP4.DNS[1]:{SERVER}"})),
    Rule("resolver.network_manager", "unknown", "systemctl", n1(output={NM_STATE: {"error": "No such file", "missing": True}}), {}),
    Rule("dns.host_record", "fail", "10.0.0.99", n1(hosts_file="10.0.0.99 m2.example.com"), n1(hosts_file="10.0.0.12 m2.example.com")),
    Rule("dns.host_record", "fail", "does not resolve", {"records": {"n1.example.com": None}}, {"records": {"n1.example.com": None}, "everywhere": {"hosts_file": "10.0.0.22 n1.example.com"}}),
    Rule("dns.servers_disagree", "fail", "NXDOMAIN", {**TWO_SERVERS, "zones": {"10.0.0.2": {}}}, {**TWO_SERVERS, "zones": {"10.0.0.2": RECORDS}}),
    Rule("dns.servers_disagree", "unknown", "no answers", TWO_SERVERS, {**TWO_SERVERS, "zones": {"10.0.0.2": RECORDS}}),
    Rule("dns.cluster_name", "fail", "neither the load balancer", name("cluster_hostname", "api.x", **{"api.x": "10.0.0.7"}), name("cluster_hostname", "api.x", **{"api.x": "10.0.0.9"})),
    Rule("dns.public_name", "warn", "www.x", name("cluster_public_hostname", "www.x"), name("cluster_public_hostname", "www.x", **{"www.x": "10.9.9.9"})),
    Rule("dns.apps_wildcard", "warn", "only the API", name("default_subdomain", "a.x", **{"*.a.x": "10.0.0.9"}), name("default_subdomain", "a.x", **{"*.a.x": "10.0.0.21"})),
    Rule("dns.required_name", "fail", "10.0.0.9", {"wants": {"names": {"lb.example.com": ("10.0.0.8",)}}}, {"wants": {"names": {"lb": ("10.0.0.8", "10.0.0.9")}}}),
    Rule("address.default_route", "fail", "default", n1(has_default_route=False), n1(addresses=("10.0.2.15", "10.0.0.22"))),
    Rule("address.not_on_host", "fail", "etcd_ip", {"inventory": on("m1", "etcd_ip=10.0.0.12")}, {"inventory": on("m1", "etcd_ip=10.0.0.11")}),
    Rule("address.etcd_interface", "fail", "etcd_ip=10.0.0.11", m1(addresses=NAT), m1(addresses=NAT[::-1])),
    Rule("address.etcd_interface", "fail", "ignored from 3.11.116", {**m1(addresses=NAT), "inventory": on("m1", "openshift_ip=10.0.0.11")}, {**m1(addresses=NAT), "inventory": on("m1", "etcd_ip=10.0.0.11")}),
    Rule("address.etcd_interface", "fail", "openshift_ip=10.0.0.11", m1(addresses=NAT), {**m1(addresses=NAT), "inventory": on("m1", "openshift_ip=10.0.0.11")}, "3.9"),
    Rule("address.wrong_interface", "fail", "balancer", {**m1(addresses=NAT), **n1(addresses=("10.0.2.15", "10.0.0.22"))}, m1(addresses=NAT[::-1])),
    Rule("address.wrong_interface", "unknown", "none of them", {**n1(addresses=("10.0.2.15", "10.0.0.22")), "records": {"n1.example.com": None}}, {"records": {"n1.example.com": None}}),
    Rule("address.duplicate", "fail", "10.0.0.21", n1(addresses=("10.0.0.21",)), {**m1(addresses=NAT), **n1(addresses=("10.0.2.15", "10.0.0.22"))}),
    Rule("address.route_overlap", "fail", "172.30.8.0/24", n1(routes="172.30.8.0/24 via 10.0.0.1 dev eth0"), n1(routes="172.30.0.0/16 dev tun0\ndefault via 10.0.0.1 dev eth0")),
    Rule("ports.taken", "fail", "httpd", {"i1": listening("httpd", "*:443")}, {"n1": listening("httpd", "*:443")}),
    Rule("ports.taken", "fail", "haproxy", {"i1": listening("haproxy", "*:80")}, {"i1": listening("haproxy", "*:80", **TRACES)}),
    Rule("ports.taken", "fail", "named", {"n1": listening("named", "10.0.0.22:53")}, {"n1": listening("systemd-resolve", "127.0.0.53%lo:53")}),
    Rule("ports.not_listening", "fail", "22/tcp", {"wants": {"listening_ports": (22,)}}, {"wants": {"listening_ports": (22,)}, "everywhere": listening("sshd", "[::]:22")}),
    Rule("firewall.blocked", "fail", "between them", {"blocked": [("10.0.0.11", 2380)]}, {"blocked": [("10.0.0.22", 2380)]}),
    Rule("firewall.blocked", "unknown", "own firewall", {"blocked": [("10.0.0.22", 10250)], "n1": iptables(REJECT)}, {}),
    Rule("firewall.blocked", "fail", "source host", {"blocked": [("10.0.0.22", 10250)], "m1": iptables("-A OUTPUT -p tcp --dport 10250 -j DROP")}, {"m1": iptables("-A OUTPUT -p tcp --dport 25 -j DROP")}),
    Rule("firewall.host_rules", "fail", "will not open", {**OWN_FIREWALL, "blocked": [("10.0.0.22", 10250)], "n1": iptables(REJECT)}, {"blocked": [("10.0.0.22", 10250)], "n1": iptables(REJECT)}),
    Rule("firewall.host_rules", "unknown", "etcd_peer_port", {"inventory": "etcd_peer_port=peers"}, {"inventory": "etcd_peer_port=2381"}),
    Rule("firewall.target", "fail", "dropped", {"wants": {"targets": ("10.0.0.9:443",)}, "blocked": [("10.0.0.9", 443)]}, {"wants": {"targets": ("10.0.0.9:80",)}, "blocked": [("10.0.0.9", 443)]}),
    Rule("firewall.blocked", "fail", "source address", {**CLOSED, "n1": iptables(PEER, REJECT)}, {"n1": iptables(PEER.replace("0.11", "0.99"), REJECT)}),
    Rule("firewall.blocked", "unknown", "installer will open", {**CLOSED, "n1": iptables("-A INPUT -s 10.0.0.0/24 -j DROP")}, {}),
    Rule("firewall.host_rules", "warn", "last rule", {**CLOSED, "n1": iptables(REJECT, "-A INPUT -j LOG")}, {**CLOSED, "n1": iptables("-A INPUT -j LOG", REJECT)}),
    Rule("address.not_on_host", "fail", "earlier install", saved_address("10.0.0.99"), saved_address("10.0.0.22")),
    Rule("dns.host_record", "warn", "NAT", {"inventory": FLOATING, "records": {"n1.example.com": "10.9.0.22"}}, {"inventory": FLOATING}),
    Rule("dns.cluster_name", "warn", "that master is down", {**OUTSIDE, **name("cluster_hostname", "api.x", **{"api.x": "10.0.0.11"})}, load_balancer(3)),
    Rule("lb.proxy_protocol", "fail", "PROXY", {**load_balancer(3), "listeners": {"m1": {"strangers": ["10.0.0.8"], "proxy_header": True}}}, {**load_balancer(3), **health_checks(1)}),
    Rule("lb.proxy_protocol", "unknown", "Nothing", {**load_balancer(0), "listeners": {"m1": {"heard": ["a node's own call"]}}}, {**load_balancer(3), **health_checks(1)}),
    Rule("lb.pool", "unknown", "too rarely", {**load_balancer(2), **health_checks(1)}, {**load_balancer(3), **health_checks(1)}),
    Rule("lb.pool", "fail", "m2.example.com", {**load_balancer(1), **health_checks(2)}, {**load_balancer(3), **health_checks(2)}),
    Rule("lb.unreachable", "fail", "refused", OUTSIDE, load_balancer(3)),
    Rule("lb.pool", "fail", "m3.example.com", load_balancer(2), load_balancer(3)),
    Rule("lb.pool", "unknown", "no health check", load_balancer(1), load_balancer(3)),
    Rule("lb.pool", "unknown", "did not rotate", load_balancer(2, turns=2), load_balancer(3, turns=2)),
    Rule("lb.pool", "unknown", "root", {**load_balancer(2), "listeners": {"m3": {"misses_half_open": True}}}, {**load_balancer(3), "listeners": {"m3": {"misses_half_open": True}}}),
    Rule("lb.pool", "fail", "m3.example.com", {**load_balancer(1), **health_checks(2, "half_open", ("m1", "m2"))}, {**load_balancer(1), **health_checks(2, "half_open", ("m1", "m2", "m3"))}),
    Rule("lb.proxy_protocol", "unknown", "received nothing", {**load_balancer(0), **health_checks(2, "half_open")}, {**load_balancer(0), **health_checks(2)}),
    Rule("lb.ends_tls", "fail", "terminates TLS", load_balancer(0, b"\x16\x03\x03"), load_balancer(3, b"HTTP/1.0 200")),
    Rule("installer.unreachable", "fail", "n1.example.com", {"down": ["n1"]}, {}),
    Rule("installer.become", "fail", "ansible_become", n1(uid=1000), {}),
    Rule("installer.version", "unknown", "shiftready_version", {}, {"inventory": "openshift_release=3.11"}, None),
    Rule("installer.command", "fail", "nowhere", {"installer": {"program": "nowhere", "missing": True}}, ansible("2.9.13")),
    Rule("installer.ansible_version", "fail", "2.8", ansible("2.8.0"), ansible("2.7.10"), "3.10"),
    Rule("installer.ansible_version", "warn", "3.11.118", ansible("2.9.27"), ansible("2.6.20"), "3.11"),
    Rule("installer.ansible_version", "unknown", "shiftready_installer_command", {}, ansible("2.9.27")),
    Rule("installer.old_become", "warn", "ansible_sudo", ansible("2.9.27", "ansible_sudo=true"), ansible("2.6.20", "ansible_sudo=true")),
    *readiness_rules.RULES,
]
# fmt: on
