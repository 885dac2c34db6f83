"""The rules that only a module's task runs on a 4.x host: what it asks, a faulty host and a healthy look-alike."""

from typing import Any, NamedTuple

from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.openshift4.role_ports import role_ports
from ansible_collections.shiftready.openshift.plugins.plugin_utils.model.requirements import (
    Requirements,
    Target,
    parse_ports,
)


class Rule(NamedTuple):
    id: str
    status: str
    word: str
    wants: Requirements
    fault: dict[str, Any]
    healthy: dict[str, Any]


def listed(**options):
    return Requirements(**{name: parse_ports([text]) for name, text in options.items()})


def role(name, version="4.16"):
    return Requirements(roles=(name,), role_ports=role_ports([name], version))


def sockets(process, *ports, address="*", protocol="tcp LISTEN"):
    users = f'users:(("{process}",pid=7,fd=3))' if process else ""
    return {"ss": "\n".join(f"{protocol} 0 128 {address}:{port} *:* {users}" for port in ports)}


def iptables(*rules, policy="DROP"):
    return {
        "iptables-save": "\n".join(
            ["*filter", f":INPUT {policy} [0:0]", *(f"-A INPUT {rule}" for rule in rules), "COMMIT"]
        )
    }


def allows(*ranges, protocol="tcp"):
    return iptables(*(f"-p {protocol} -m {protocol} --dport {ports} -j ACCEPT" for ports in ranges))


def outcomes(outcome, *ports):
    return {"outcomes": dict.fromkeys(ports, outcome)}


NODE_PORTS, TARGET = "30000-32767", Requirements(targets=(Target.parse("10.0.0.9:8000-8099"),))
RULES = [
    Rule(
        "ports.taken",
        "fail",
        "Port 32767/tcp of 30000-32767/tcp is in use by java",
        listed(free_ports=NODE_PORTS),
        sockets("java", 32767),
        sockets("java", 29999, 32768),
    ),
    Rule(
        "ports.taken",
        "fail",
        "Ports 30000-30999/tcp of",
        listed(free_ports=NODE_PORTS),
        sockets("java", *range(30000, 31000)),
        sockets("java", 30000, protocol="udp UNCONN"),
    ),
    Rule("ports.taken", "fail", "httpd", role("lb"), sockets("httpd", 80), sockets("haproxy", 80, 443, 6443, 22623)),
    Rule("ports.taken", "unknown", "become", role("lb"), sockets("", 80), sockets("", 8080)),
    Rule("ports.taken", "warn", "2380/tcp", role("master"), sockets("etcd", 2380), sockets("systemd", 9090, 8443)),
    Rule(
        "ports.not_listening",
        "fail",
        "port 2380/tcp of 2379-2380/tcp",
        listed(listening_ports="2379-2380"),
        sockets("etcd", 2379),
        sockets("etcd", 2379, 2380),
    ),
    Rule(
        "ports.not_listening",
        "warn",
        "loopback",
        listed(listening_ports="2379-2380"),
        sockets("etcd", 2379, 2380, address="127.0.0.1"),
        sockets("etcd", 2379, 2380),
    ),
    Rule(
        "firewall.host_rules",
        "fail",
        "port 31000/tcp of",
        listed(allowed_ports=NODE_PORTS),
        allows("30000:30999", "31001:32767"),
        allows("30000:30999", "31000:32767"),
    ),
    Rule(
        "firewall.host_rules",
        "fail",
        "--dport 30000:32767",
        listed(allowed_ports=NODE_PORTS),
        allows("30000:32766"),
        allows("1024:65535"),
    ),
    Rule(
        "firewall.host_rules",
        "fail",
        "block ports 9000-9999/udp.",
        listed(allowed_ports="9000-9999/udp"),
        allows("9000:9999"),
        allows("9000:9999", protocol="udp"),
    ),
    Rule(
        "firewall.host_rules",
        "unknown",
        "depends on the client",
        listed(allowed_ports="1-65535"),
        iptables("-s 10.9.0.0/16 -p tcp --dport 77 -j DROP", policy="ACCEPT"),
        {},
    ),
    Rule("firewall.host_rules", "fail", "22623", role("lb"), allows(80, 443, 6443), allows(80, 443, 6443, 22623)),
    Rule(
        "firewall.host_rules",
        "warn",
        "6081/udp",
        role("worker"),
        iptables("-p udp --dport 6081 -j DROP", policy="ACCEPT"),
        iptables("-p udp --dport 4789 -j DROP", policy="ACCEPT"),
    ),
    Rule(
        "firewall.target",
        "fail",
        "10.0.0.9:8050-8059/tcp are dropped",
        TARGET,
        outcomes("dropped", *range(8050, 8060)),
        outcomes("dropped", 8100),
    ),
]
