"""What an OpenShift 4 cluster needs from its site. Source: Red Hat's manual on user-provisioned infrastructure."""

from __future__ import annotations

import re
from typing import NamedTuple

from .releases4 import Minors

ROLES = ("bootstrap", "master", "arbiter", "worker")
# An arbiter is the third etcd member beside two masters. It runs no API server, machine config server or router.
# Source: machine-config-operator, templates/arbiter and manifests/machineconfigserver/daemonset.yaml.
JOINING_ROLES = ("master", "arbiter", "worker")  # these become nodes of the cluster
API_ROLES = ("bootstrap", "master")
ETCD_ROLES = (*API_ROLES, "arbiter")
GROUP_ROLES = {
    "bootstrap": "bootstrap",
    "masters": "master",
    "control_plane": "master",
    "arbiters": "arbiter",
    "arbiter": "arbiter",
    "workers": "worker",
}

IN_PLACE_FILE = "bootstrap-in-place-for-live-iso.ign"  # from `create single-node-ignition-config`

API, API_INT, APPS = "api", "api-int", "*.apps"
ETCD_SERVICE, ETCD_PEER_PORT = "_etcd-server-ssl._tcp", 2380
NEEDED_ROUTES = ("console-openshift-console", "oauth-openshift")  # the install waits for these
IF_UNRESOLVED = {
    API: 'The installer times out "waiting for the Kubernetes API".',
    API_INT: 'Masters and workers loop on "lookup api-int: no such host" and never fetch their configuration.',
    APPS: "The authentication and console operators never become available, so the install does not complete.",
}
# Where the nodes answer these names themselves.
IF_UNRESOLVED_OUTSIDE = {
    API: "The nodes resolve it themselves, but `agent wait-for` and oc need it, and time out.",
    APPS: "The nodes resolve it themselves, so the install completes, but no one can open the console or log in.",
}


class Service(NamedTuple):
    port: int
    name: str
    endpoints: tuple[str, ...]
    if_lost: str

    @property
    def is_control_plane(self) -> bool:
        return API_INT in self.endpoints

    @property
    def backends(self) -> str:
        return "the bootstrap machine and every master" if self.is_control_plane else "the nodes that run routers"

    @property
    def is_essential(self) -> bool:
        """An install completes without plain HTTP."""
        return self.speaks_tls

    @property
    def speaks_tls(self) -> bool:
        return self.port != 80


MACHINE_CONFIG = Service(
    22623, "the machine config server", (API_INT,), "Masters and workers never fetch their configuration."
)
SERVICES = (
    Service(6443, "the API", (API, API_INT), 'The installer times out "waiting for the Kubernetes API".'),
    MACHINE_CONFIG,
    Service(443, "the routers", (APPS,), IF_UNRESOLVED[APPS]),
    Service(80, "the routers", (APPS,), "Plain HTTP routes do not work."),
)
HEALTH_PATHS = {6443: ("/readyz", "/healthz", "/livez", "/version"), 22623: ("/healthz", "/config/")}
HEALTH_PORTS = {6443: (6080,), 22623: (22624, 6443), 443: (80, 1936), 80: (443, 1936)}  # in addition to the port itself
SELINUX_BOOLEANS = {"haproxy": "haproxy_connect_any", "nginx": "httpd_can_network_connect"}
WEB_SERVERS = ("httpd", "apache2", "lighttpd")
# The issuers of the certificates that a running cluster presents on these ports.
CLUSTER_ISSUERS = re.compile(
    r"kube-apiserver-[\w-]+|root-ca|(?:[\w-]+_)?machine-config-server-ca(?:@\d+)?|ingress-operator@\d+|kube-ca"
)

PARTITION = r"(?:/dev/)?(?:(?:[shv]|xv)d[a-z]+\d+|(?:nvme\d+n|mmcblk)\d+p\d+|sr\d+)|/dev/disk/.*-part\d+"  # or a CD

ADVISED_HOURS_LEFT = 12  # of 24: the certificates rotate from the 16th hour on
MOST_CLOCK_SKEW = 240  # seconds; the limit of assisted-service

DEFAULT_NETWORKS = {
    "machineNetwork": "10.0.0.0/16",
    "clusterNetwork": "10.128.0.0/14",
    "serviceNetwork": "172.30.0.0/16",
}
DEFAULT_HOST_PREFIX = 23
LONGEST_HOST_PREFIX = 25  # the limit of assisted-service
JOIN_NETWORK = "100.64.0.0/16"
OVN_NETWORKS = {
    JOIN_NETWORK: Minors(),
    "fd98::/64": Minors(),
    "100.88.0.0/16": Minors(14),
    "fd97::/64": Minors(14),
    "169.254.169.0/29": Minors(last=16),
    "fd69::/125": Minors(last=16),
    "169.254.0.0/17": Minors(17),
    "fd69::/112": Minors(17),
}

# Short forms count only with an index, as in cp-1 or wrk-a.
_INDEX = r"(?:[-_]?\d|[-_][a-z](?![a-z]))"
_ROLE_WORDS = {
    "bootstrap": r"bootstrap",
    "master": rf"master|control[-_]?plane|(?<![a-z])(?:control|ctl|ctrl|cp|mstr|mst|m){_INDEX}",
    "arbiter": rf"arbiter|(?<![a-z])arb(?:{_INDEX}|$)",
    "worker": rf"worker|(?<![a-z])(?:compute|infra|wrk|wkr|app|w){_INDEX}|^compute$",
}
_ROLE_PATTERNS = {role: re.compile(words) for role, words in _ROLE_WORDS.items()}


def role_in_name(name: str) -> str:
    """The role that a host name, label or file name suggests. Empty if it suggests none or several."""
    name = name.lower()
    roles = [role for role, words in _ROLE_PATTERNS.items() if words.search(name)]
    if roles == ["master", "arbiter"]:  # as in control-plane-arbiter
        return "arbiter"
    return roles[0] if len(roles) == 1 else ""


def a_role(role: str) -> str:
    return f"{'an' if role == 'arbiter' else 'a'} {role}"
