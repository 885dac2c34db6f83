"""The services of a 3.x cluster, with their ports and their clients.

Source: the role defaults of etcd, openshift_control_plane, openshift_node, openshift_loadbalancer,
openshift_storage_nfs and openshift_storage_glusterfs.
"""

from __future__ import annotations

from dataclasses import dataclass

from .releases import ANY_3X, Span, since, until

ROLES = ("master", "etcd", "node", "router", "lb", "nfs", "glusterfs")
OPENSHIFT_PROCESSES = ("openshift", "hyperkube", "openshift-sdn", "openshift-route", "kubelet", "origin")


@dataclass(frozen=True)
class Service:
    name: str
    role: str
    port: int
    protocol: str = "tcp"
    clients: tuple[str, ...] = ()  # roles that connect from other hosts
    installers: Span = ANY_3X
    port_variable: str = ""
    feature: str = ""  # needed only where this feature is in use
    takes_over: tuple[str, ...] = ()  # programs that the installer takes over and reconfigures
    leftovers: tuple[str, ...] = ()  # programs that hold the port after an earlier run
    essential: bool = True  # the install fails without it
    balanced: bool = False  # a load balancer may send real traffic to whatever listens here
    if_blocked: str = ""


API = Service(
    "the API",
    "master",
    8443,
    clients=("node", "lb"),
    port_variable="openshift_master_api_port",
    balanced=True,
    if_blocked="nodes cannot join and pods cannot reach the API",
)
LOAD_BALANCER = Service(
    "the API load balancer",
    "lb",
    8443,
    clients=("node",),
    port_variable="openshift_master_api_port",
    takes_over=("haproxy",),
    balanced=True,
    if_blocked="nodes cannot reach the API and never join",
)
ETCD_CLIENT = Service(
    "etcd",
    "etcd",
    2379,
    clients=("master",),
    port_variable="etcd_client_port",
    leftovers=("etcd",),
    if_blocked="the API on that master hangs at start and the installer times out waiting for it",
)
ETCD_PEER = Service(
    "etcd peers",
    "etcd",
    2380,
    clients=("etcd",),
    port_variable="etcd_peer_port",
    leftovers=("etcd",),
    if_blocked="the etcd members cannot form a cluster",
)
_DNS_PORT = "openshift_master_dns_port"
_NO_DNS = "pods cannot look up services through the masters"
_NO_OVERLAY = "pods on different nodes cannot reach each other, so the registry and the console stay unreachable"

SERVICES = (
    API,
    Service("the controllers", "master", 8444),
    *(
        Service("cluster DNS", "master", port, protocol, ("node",), span, _DNS_PORT, if_blocked=_NO_DNS)
        for port, span in ((8053, since("3.2")), (53, until("3.1")))
        for protocol in ("tcp", "udp")
    ),
    Service("embedded etcd", "master", 4001, installers=until("3.6"), feature="embedded_etcd"),
    ETCD_CLIENT,
    ETCD_PEER,
    Service(
        "the kubelet",
        "node",
        10250,
        clients=("master",),
        if_blocked="the masters cannot check the node, and oc logs and oc exec fail",
    ),
    Service("the proxy's health check", "node", 10256, installers=since("3.7")),
    Service(
        "the VXLAN overlay",
        "node",
        4789,
        "udp",
        ("node",),
        port_variable="openshift_sdn_vxlan_port",
        feature="openshift_sdn",
        leftovers=("",),  # the kernel's socket has no process
        if_blocked=_NO_OVERLAY,
    ),
    Service(
        "Calico's BGP", "node", 179, clients=("node",), feature="calico", leftovers=("bird",), if_blocked=_NO_OVERLAY
    ),
    *(
        Service("dnsmasq", "node", 53, protocol, installers=since("3.2"), feature="dnsmasq", takes_over=("dnsmasq",))
        for protocol in ("tcp", "udp")
    ),
    Service(
        "the node exporter",
        "node",
        9100,
        clients=("router",),
        installers=Span("3.11"),
        feature="monitoring",
        leftovers=("kube-rbac-proxy", "node_exporter"),
        essential=False,
        if_blocked="monitoring shows the node as down",
    ),
    *(Service("the router", "router", port, leftovers=("haproxy",), balanced=True) for port in (80, 443)),
    Service("the router's statistics", "router", 1936, leftovers=("haproxy",)),
    LOAD_BALANCER,
    Service("the load balancer's statistics", "lb", 9000, takes_over=("haproxy",)),
    Service(
        "NFS",
        "nfs",
        2049,
        clients=("node",),
        takes_over=("", "nfsd", "ganesha.nfsd"),
        if_blocked="the registry and other pods cannot mount their volumes",
    ),
    Service(
        "GlusterFS",
        "glusterfs",
        24007,
        clients=("node", "glusterfs"),
        takes_over=("glusterd",),
        if_blocked="the storage cluster cannot form and volumes cannot be mounted",
    ),
)

DEFAULT_FEATURES = frozenset({"openshift_sdn", "dnsmasq", "monitoring"})
