"""What the installer refuses in install-config.yaml, by release.

Source: pkg/types/validation, pkg/types/conversion, pkg/asset/installconfig and pkg/asset/agent/installconfig.go of
openshift/installer, and config/v1 and features of openshift/api. The release branches were read for 4.10 to 4.19,
and pre-releases for 4.20 to 4.22.
"""

from __future__ import annotations

from typing import NamedTuple

from .install_config import VIP_PLATFORMS
from .releases4 import ANY_4X, Minors


class Refusal(NamedTuple):
    """The releases whose installer has a rule."""

    certain: Minors | None
    possible: Minors | None = None  # the rule came or went there, and the final source was not read


ALWAYS = Refusal(ANY_4X)

# Keys.
UNKNOWN_KEY = (Minors(10, 11), Minors(22))  # the others only warn
REPEATED_KEY = Minors(10)
BAD_KEY_AMONG_SSH_KEYS = Minors(20)  # before, one good line was enough
KEYS_SINCE = {
    "capabilities": 11,
    "platform.nutanix": 11,
    **{f"platform.{name}.{key}": 12 for name in VIP_PLATFORMS for key in ("apiVIPs", "ingressVIPs")},
    **dict.fromkeys(("platform.ovirt.api_vips", "platform.ovirt.ingress_vips"), 12),
    **dict.fromkeys(("platform.vsphere.vcenters", "platform.vsphere.failureDomains"), 12),
    "featureSet": 12,
    "additionalTrustBundlePolicy": 12,
    "cpuPartitioningMode": 13,
    **{f"platform.{name}.loadBalancer": 13 for name in VIP_PLATFORMS},
    "featureGates": 14,
    "platform.external": 14,
    "platform.vsphere.hosts": 14,
    "networking.clusterNetworkMTU": 15,
    "operatorPublishingStrategy": 15,
    "networking.ovnKubernetesConfig": 18,
    "arbiter": 19,
    "controlPlane.fencing": 19,
    **dict.fromkeys(("controlPlane.diskSetup", "compute.0.diskSetup"), 20),
    "platform.powervc": 21,
    **{f"platform.{name}.dnsRecordsType": 21 for name in VIP_PLATFORMS},
    "osImageStream": 22,
}
CPU_PARTITIONING_MODES = ("None", "AllNodes")  # any other value counts as the first

# Networks.
CASE_OF_OVN_MATTERS = Minors(last=18)
MIXED_HOST_PREFIXES = Minors(19)
CLUSTER_MTU_OFF_AWS = Refusal(Minors(15))
OVN_CONFIG = Refusal(Minors(18))
_NEVER_IPV6_FIRST = Refusal(Minors(10), Minors(8, 9))
IPV6_FIRST = {
    "baremetal": Refusal(Minors(10, 12)),
    "vsphere": Refusal(Minors(10, 13)),
    "openstack": Refusal(Minors(10, 14)),
    **dict.fromkeys(("none", "external"), Refusal(Minors(10, 19), Minors(20, 20))),
    **dict.fromkeys(("nutanix", "ovirt"), _NEVER_IPV6_FIRST),
}
SOURCE_POLICY = Refusal(Minors(21))
SOURCE_POLICIES = ("NeverContactSource", "AllowContactingSource")

# VIPs.
VIP_LISTS = Refusal(Minors(12))
FIRST_VIP_FAMILY = Refusal(Minors(20))  # before, only a lone VIP was compared, and only with machineNetwork
# Where the installer accepts a VIP outside machineNetwork. The agent-based one never does.
ACCEPTS_VIP_OUTSIDE = {"nutanix": ANY_4X, "vsphere": ANY_4X, "ovirt": Minors(last=11)}
REORDERS_VIPS = ("nutanix", "ovirt")
DEFAULTS_VIPS = ("baremetal", "openstack", "powervc")  # from DNS on baremetal, else from machineNetwork
LOAD_BALANCER_TYPE = Refusal(Minors(13))
LOAD_BALANCER_TYPES = ("OpenShiftManagedDefault", "UserManaged")

# Platforms.
CREDENTIALS_MODE = Refusal(Minors(10), Minors(6, 9))
CREDENTIALS_MODES = {  # it cannot be set on other platforms
    **dict.fromkeys(("aws", "gcp"), ("Mint", "Passthrough", "Manual")),
    **dict.fromkeys(("alibabacloud", "ibmcloud", "nutanix", "powervs"), ("Manual",)),
    **dict.fromkeys(("openstack", "powervc"), ("Passthrough",)),
    "azure": ("Passthrough", "Manual"),
}
AZURE_STACK = "AzureStackCloud"  # a cloudName, which allows only Manual
AZURE_STACK_MODE = Refusal(Minors(15), Minors(9, 14))
OPERATOR_PUBLISHING = Refusal(Minors(15))
PROVISIONING_NETWORK = Refusal(Minors(10), Minors(6, 9))
PROVISIONING_NETWORKS = ("Managed", "Unmanaged", "Disabled")
HOSTS_DEPEND_ON_MACHINE_API = Minors(17)
ARM_WORKERS_ON_BAREMETAL = Refusal(Minors(last=19), Minors(20, 20))

# Two masters.
TWO_NODES = Refusal(Minors(19))
TWO_NODE_PLATFORMS = ("baremetal", "external", "none")
ARBITER_OFF_BAREMETAL = Refusal(Minors(19, 20), Minors(21, 21))
FENCING_WITHOUT_REDFISH = Refusal(Minors(22), Minors(19, 21))

# Capabilities: the release that knows each, and the first baseline that has it. Every later baseline has it too.
CAPABILITIES = {
    **dict.fromkeys(("baremetal", "marketplace", "openshift-samples"), (11, 11)),
    **dict.fromkeys(("Console", "CSISnapshot", "Insights", "Storage"), (12, 12)),
    "NodeTuning": (13, 13),
    "MachineAPI": (14, 11),
    **dict.fromkeys(("Build", "DeploymentConfig", "ImageRegistry"), (14, 14)),
    **dict.fromkeys(("CloudCredential", "OperatorLifecycleManager"), (15, 15)),
    **dict.fromkeys(("CloudControllerManager", "Ingress"), (16, 16)),
    "OperatorLifecycleManagerV1": (18, 18),
}
BASELINES = {"None": 11, "vCurrent": 11, **{f"v4.{minor}": minor for minor in range(11, 19)}}  # by first release
NEEDS_INGRESS = Refusal(Minors(16))
CAPABILITY_NEEDS = {
    "marketplace": ("OperatorLifecycleManager", Refusal(Minors(15))),
    "baremetal": ("MachineAPI", Refusal(Minors(14, 16))),
}
BAREMETAL_NEEDS_CAPABILITY = Refusal(Minors(16))
NEEDS_CLOUD_CREDENTIAL = Refusal(Minors(15))
NEEDS_CLOUD_CONTROLLER = Refusal(Minors(16))

# Features.
CUSTOM_FEATURES = "CustomNoUpgrade"
PREVIEWS = ("TechPreviewNoUpgrade", "DevPreviewNoUpgrade")
UNKNOWN_FEATURE_SET = Refusal(Minors(12))
FEATURE_SETS = {
    "TechPreviewNoUpgrade": Refusal(None),
    CUSTOM_FEATURES: Refusal(None),
    "DevPreviewNoUpgrade": Refusal(Minors(12, 15)),
    "LatencySensitive": Refusal(Minors(16)),
    "OKD": Refusal(Minors(12, 20), Minors(21, 21)),
}
FEATURE_GATES = Refusal(Minors(14))
GATE_ON, GATE_OFF = ("true", "True", "TRUE", "t", "T", "1"), ("false", "False", "FALSE", "f", "F", "0")
OS_IMAGE_STREAM = Refusal(Minors(22))
OS_IMAGE_STREAMS = ("rhel-9", "rhel-10")
# The gate of a key, and the releases where that gate is off by default.
GATED_KEYS = {
    "arbiter": ("HighlyAvailableArbiter", Refusal(Minors(19, 19))),
    "controlPlane.fencing": ("DualReplica", Refusal(Minors(19, 21))),
    **dict.fromkeys(
        ("controlPlane.diskSetup", "compute.0.diskSetup"), ("MultiDiskSetup", Refusal(Minors(20, 21), Minors(22)))
    ),
    "osImageStream": ("OSStreams", Refusal(None, Minors(22))),
}

# The agent-based installer.
AGENT_PLATFORMS = {
    **dict.fromkeys(("baremetal", "none", "vsphere"), Refusal(None)),
    "external": Refusal(Minors(last=13)),
    "nutanix": Refusal(Minors(last=18)),
}
AGENT_ONLY_ON_NONE = ("ppc64le", "s390x")
AGENT_ARCHITECTURE = Refusal(Minors(15))
AGENT_CLUSTER_ON_NONE = Refusal(Minors(12, 13))  # there, none means a single node
AGENT_FOUR_OR_FIVE_MASTERS = Refusal(Minors(14, 17))
AGENT_TWO_MASTERS = Refusal(Minors(14, 18))
AGENT_TWO_WITHOUT_ARBITER = Refusal(Minors(14, 19), Minors(20, 21))
AGENT_REPLICAS = Refusal(Minors(14))
AGENT_SEVERAL_ARBITERS = Refusal(Minors(22))
AGENT_FEATURE_SET = Refusal(Minors(15, 18), Minors(19, 19))
AGENT_VSPHERE = Refusal(Minors(15))
AGENT_WITHOUT_VIPS = Minors(19)  # on vSphere and Nutanix. Before, only assisted-service waits for them
