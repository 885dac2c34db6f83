"""The ports between OpenShift 4 nodes. Source: Red Hat's "Network connectivity requirements"."""

from __future__ import annotations

from typing import NamedTuple

from .site4 import ETCD_ROLES, JOINING_ROLES

_CONTROL_PLANE, _JOINED = ETCD_ROLES, JOINING_ROLES


class NodeService(NamedTuple):
    name: str
    port: int  # 0 for the overlay network, whose port depends on its type
    protocol: str
    servers: tuple[str, ...]
    clients: tuple[str, ...]
    if_blocked: str
    essential: bool = True
    allow: str = ""  # the range to open


_NO_ETCD = "etcd does not form a cluster, and bootstrap never completes"
# What is tested: of each required range, one port that is known to be in use.
NODE_SERVICES = (
    NodeService("the API", 6443, "tcp", ("master",), _JOINED, "pods cannot reach the API through its service"),
    NodeService("etcd", 2379, "tcp", _CONTROL_PLANE, _CONTROL_PLANE, _NO_ETCD, allow="2379-2380/tcp"),
    NodeService("etcd peers", 2380, "tcp", _CONTROL_PLANE, _CONTROL_PLANE, _NO_ETCD, allow="2379-2380/tcp"),
    NodeService("the kubelet", 10250, "tcp", _JOINED, _JOINED, "logs, exec and metrics fail", allow="10250-10259/tcp"),
    NodeService("the overlay", 0, "udp", _JOINED, _JOINED, "pods on different nodes cannot reach each other"),
    NodeService(
        "host services", 9100, "tcp", _JOINED, _JOINED, "monitoring shows the node as down", False, "9000-9999"
    ),
    NodeService("router metrics", 1936, "tcp", _JOINED, _JOINED, "monitoring shows routers as down", False),
    *(
        NodeService("node ports", 30000, protocol, _JOINED, _JOINED, "NodePort services fail", False, "30000-32767")
        for protocol in ("tcp", "udp")
    ),
)

EVERY_MACHINE, CONTROL_PLANE = "every machine", "control plane"
# What the network request lists: from, to, ports, purpose.
BETWEEN_MACHINES = (
    (EVERY_MACHINE, EVERY_MACHINE, "ICMP", "reachability tests"),
    (EVERY_MACHINE, EVERY_MACHINE, "1936/tcp", "router metrics"),
    (EVERY_MACHINE, EVERY_MACHINE, "9000-9999/tcp, 9000-9999/udp", "host services, such as the node exporter"),
    (EVERY_MACHINE, EVERY_MACHINE, "10250-10259/tcp", "the kubelet and other Kubernetes services"),
    (EVERY_MACHINE, EVERY_MACHINE, "4789/udp, 6081/udp", "the pod network: VXLAN and Geneve"),
    (EVERY_MACHINE, EVERY_MACHINE, "500/udp, 4500/udp, ESP", "IPsec, if enabled"),
    (EVERY_MACHINE, EVERY_MACHINE, "30000-32767/tcp, 30000-32767/udp", "NodePort services"),
    (EVERY_MACHINE, CONTROL_PLANE, "6443/tcp", "the API"),
    (CONTROL_PLANE, CONTROL_PLANE, "2379-2380/tcp", "etcd"),
    (EVERY_MACHINE, "name servers", "53/udp, 53/tcp", "DNS"),
    (EVERY_MACHINE, "time servers", "123/udp", "NTP"),
)
ARBITER = "arbiter"
WITH_ARBITER = ((CONTROL_PLANE, ARBITER, "2379-2380/tcp", "etcd"), (ARBITER, CONTROL_PLANE, "2379-2380/tcp", "etcd"))

LB = "lb"
_API, _ETCD, _ROUTER = ("6443", "22623"), ("2379-2380",), ("80", "443")
SHARED_RANGES = ("9000-9999/tcp", "9000-9999/udp", "30000-32767/tcp", "30000-32767/udp")  # few of these are ever bound
_NODE = ("1936", "10250-10259", *SHARED_RANGES)
# On which each role accepts connections, from the nodes or the load balancer. Joined nodes add the overlay's port.
ROLE_PORTS = {
    "bootstrap": (*_API, *_ETCD),
    "master": (*_API, *_ETCD, *_NODE),
    "arbiter": (*_ETCD, *_NODE),
    "worker": (*_ROUTER, *_NODE),
    "etcd": _ETCD,
    "router": _ROUTER,
    LB: (*_API, *_ROUTER),
}
