"""The files of the agent-based installer, and the keys of NMState.

Sources: the installer's pkg/types/agent and pkg/asset/agent in 4.18 and 4.22, assisted-service's
pkg/staticnetworkconfig, and nmstate's rust/src/lib in 2.2.
"""

from __future__ import annotations

from .releases4 import Minors

AGENT_CONFIG_FILE, NODES_CONFIG_FILE = "agent-config.yaml", "nodes-config.yaml"
MANIFESTS_FOLDER, RENDEZVOUS_FILE = "cluster-manifests", "rendezvousIP"
AGENT_IMAGES = r"agent\.\w+\.iso|agentconfig\.noarch\.iso"
API_VERSIONS = ("v1beta1", "v1alpha1")
HOST_ROLES = ("master", "arbiter", "worker")  # in the order in which hosts without a role fill them
SERVICE_PORT = 8090  # of the rendezvous host
ONE_MACHINE_NETWORK = Minors(13)  # in a single-stack cluster. Dual stack has always needed exactly two
WORKERS_FOR_ROUTERS = 2  # with fewer, assisted-service makes the masters schedulable

CONFIG_KEYS = (
    *("apiVersion", "kind", "metadata", "rendezvousIP", "additionalNTPSources", "bootArtifactsBaseURL"),
    *("minimalISO", "hosts"),
)
NODES_CONFIG_KEYS = ("apiVersion", "kind", "metadata", "cpuArchitecture", "sshKey", "bootArtifactsBaseURL", "hosts")
METADATA_KEYS = (
    *("name", "namespace", "labels", "annotations", "creationTimestamp", "generateName", "uid", "resourceVersion"),
    *("generation", "selfLink", "deletionTimestamp", "deletionGracePeriodSeconds", "ownerReferences", "finalizers"),
    "managedFields",
)
HOST_KEYS = ("hostname", "role", "rootDeviceHints", "interfaces", "networkConfig", "bmc")
NIC_KEYS = ("name", "macAddress")
REFUSED_HINTS = ("wwnWithExtension", "wwnVendorExtension")
HINT_KEYS = (
    *("deviceName", "hctl", "model", "vendor", "serialNumber", "minSizeGigabytes", "wwn", "rotational"),
    *REFUSED_HINTS,
)

# The manifests that the installer needs if it has no install-config, by kind.
NEEDED_MANIFESTS = {
    "AgentClusterInstall": "agent-cluster-install.yaml",
    "ClusterDeployment": "cluster-deployment.yaml",
    "ClusterImageSet": "cluster-image-set.yaml",
    "InfraEnv": "infraenv.yaml",
    "Secret": "pull-secret.yaml",
}
# It goes by the file's name, so the kind may be left out.
MANIFEST_KINDS = {name: kind for kind, name in NEEDED_MANIFESTS.items()} | {"nmstateconfig.yaml": "NMStateConfig"}
# Of AgentClusterInstall's spec. The installer refuses others, but its releases add some.
CLUSTER_INSTALL_KEYS = (
    "imageSetRef clusterDeploymentRef clusterMetadata manifestsConfigMapRef manifestsConfigMapRefs networking "
    "sshPublicKey ntpSources provisionRequirements controlPlane compute arbiter apiVIP apiVIPs ingressVIP ingressVIPs "
    "holdInstallation ignitionEndpoint diskEncryption proxy platformType external mastersSchedulable mirrorRegistryRef "
    "loadBalancer"
)

# assisted-service accepts an Ethernet interface without a MAC address only if the kernel could give it its name.
PREDICTABLE_NAME = r"en[PsvxXbucaipod]"
REFUSES_OTHER_NAMES = Minors(17)
KERNEL_NAME = r"(?:en[PsvxXbucaipod]|eth\d|em\d|p\d+p\d|ib)[^.]*"
LONGEST_INTERFACE_NAME = 15
MAIN_TABLES = (0, 254)
BOND_MODES = ("balance-rr", "active-backup", "balance-xor", "broadcast", "802.3ad", "balance-tlb", "balance-alb")
HASH_POLICIES = ("layer2", "layer2+3", "layer3+4", "encap2+3", "encap3+4", "vlan+srcmac")
INTERFACE_STATES = ("up", "down", "absent", "ignore", "unknown")

# Each section's keys. nmstate refuses others, but its releases add some.
NMSTATE_KEYS = {
    "the top": "description hostname dns-resolver route-rules routes interfaces ovs-db ovn",
    "an interface": (
        "name profile-name description type driver state identifier mac-address permanent-mac-address mtu min-mtu "
        "max-mtu wait-ip ipv4 ipv6 mptcp controller accept-all-mac-addresses copy-mac-from ovs-db 802.1x lldp ethtool "
        "dispatch ethernet veth link-aggregation vlan bridge"
    ),
    "ipv4 or ipv6": (
        "enabled dhcp autoconf dhcp-client-id dhcp-duid address auto-dns auto-gateway auto-routes auto-route-table-id "
        "auto-route-metric addr-gen-mode allow-extra-address token dhcp-send-hostname dhcp-custom-hostname"
    ),
    "an address": "ip prefix-length mptcp-flags valid-life-time preferred-life-time",
    "routes or dns-resolver": "config running",
    "a route": "state destination next-hop-interface next-hop-address metric table-id weight route-type cwnd source",
    "dns-resolver's config": "server search options",
    "link-aggregation": "mode options port ports slaves ports-config",
    "a bond's options": (
        "ad_actor_sys_prio ad_actor_system ad_select ad_user_port_key all_slaves_active arp_all_targets arp_interval "
        "arp_ip_target arp_validate downdelay fail_over_mac lacp_rate lp_interval miimon min_links num_grat_arp "
        "num_unsol_na packets_per_slave primary primary_reselect resend_igmp tlb_dynamic_lb updelay use_carrier "
        "xmit_hash_policy balance-slb balance_slb arp_missed_max"
    ),
    "vlan": "base-iface id protocol registration-protocol reorder-headers loose-binding",
}
# Words of other tools, and what NMState has in their place.
OTHER_TOOLS_KEYS = {
    "addresses": "address",
    "dns": "dns-resolver",
    "gateway": "next-hop-address",
    "macAddress": "mac-address",
    "nameserver": "server",
    "nameservers": "server",
    "netmask": "prefix-length",
    "prefix": "prefix-length",
}

NEVER_STARTS = "The install waits for it and never starts."  # a host that fails a validation
