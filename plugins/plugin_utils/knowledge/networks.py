"""Default networks and resolver limits. Source: roles/openshift_facts, resolv.conf(5), the kubelet's DNS set-up."""

from __future__ import annotations

from .releases import until

POD_NETWORK, HOST_SUBNET_BITS = "10.128.0.0/14", 9
EARLY_POD_NETWORK, EARLY_HOST_SUBNET_BITS = "10.1.0.0/16", 8
EARLY_DEFAULTS = until("3.3")
SERVICE_NETWORK = "172.30.0.0/16"
DOCKER_BRIDGE = "172.17.0.0/16"

# Devices that OpenShift's network plugins create; their routes are the cluster's own.
CLUSTER_DEVICES = ("tun0", "lbr0", "vovsbr", "vxlan_sys", "ovs-", "cali", "tunl", "flannel", "cni")
# Bridges that carry the same address on every host and lead nowhere.
LOCAL_BRIDGES = ("docker", "virbr", "podman", "br-")

CLUSTER_DOMAIN = "cluster.local"
MAX_NAMESERVERS = 3
MAX_SEARCH_DOMAINS = 6
MAX_SEARCH_LENGTH = 256
POD_SEARCH_DOMAINS = 3  # what the kubelet puts in front of the host's list

# Public DNS services that answer with the address that is embedded in the name.
NIP_DOMAINS = ("nip.io", "xip.io", "sslip.io")
