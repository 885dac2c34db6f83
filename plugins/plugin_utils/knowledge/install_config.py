"""The keys of install-config.yaml and their types. Source: pkg/types/installconfig.go and machinepools.go."""

from __future__ import annotations

from typing import Any

CLOUD_PLATFORMS = ("alibabacloud", "aws", "azure", "gcp", "ibmcloud", "powervs")
VIP_PLATFORMS = ("baremetal", "nutanix", "openstack", "ovirt", "powervc", "vsphere")
PLATFORMS = ("none", "external", "libvirt", "kubevirt", *CLOUD_PLATFORMS, *VIP_PLATFORMS)

# A dict means a mapping with those keys, a list means a list of its item, and `object` is not checked.
OPEN = "..."  # marks a mapping that may have other keys
IS_SET = "is set"  # in place of a type: only whether the value is empty is kept, as for a password
URL = "URL"  # text, from which a login is removed

_FENCING_CREDENTIAL = {
    "hostName": str,
    "address": URL,
    "username": IS_SET,
    "password": IS_SET,
    "certificateVerification": str,
    OPEN: object,
}
_POOL = {
    "name": str,
    "replicas": int,
    "hyperthreading": str,
    "architecture": str,
    "platform": {name: {OPEN: object} for name in PLATFORMS if name not in ("none", "external")},
    "fencing": {"credentials": [_FENCING_CREDENTIAL]},
    "diskSetup": IS_SET,
    "management": object,
}
_CLUSTER_NETWORKS = [{"cidr": str, "hostPrefix": int, "hostSubnetLength": int}]
_MIRRORS = {"source": str, "mirrors": [str]}

VIP_KEYS = {"apiVIP": str, "apiVIPs": [str], "ingressVIP": str, "ingressVIPs": [str]}
_WITH_VIPS = {**VIP_KEYS, "loadBalancer": {"type": str}, OPEN: object}
# The keys of a vCenter's login: in an entry of vcenters, and the older ones directly in the section.
VCENTER_KEYS = ("server", "user", "password", "datacenters")
OLD_VCENTER_KEYS = ("vCenter", "username", "password", "datacenter")
_PLATFORM = {
    **dict.fromkeys(PLATFORMS, _WITH_VIPS | {"cloudName": str, "userProvisionedDNS": str}),
    "none": {},
    "external": {"platformName": str, "cloudControllerManager": str, OPEN: object},
    "baremetal": _WITH_VIPS | {"provisioningNetwork": str, "hosts": IS_SET},
    "ovirt": _WITH_VIPS | {"api_vip": str, "api_vips": [str], "ingress_vip": str, "ingress_vips": [str]},
    "nutanix": _WITH_VIPS | {"prismCentral": {"endpoint": {"address": URL, "port": int, OPEN: object}, OPEN: object}},
    "vsphere": {
        **_WITH_VIPS,
        **dict.fromkeys((*OLD_VCENTER_KEYS, "folder"), IS_SET),
        "vCenter": URL,
        "vcenters": [{**dict.fromkeys(VCENTER_KEYS, IS_SET), "server": URL, "port": int, OPEN: object}],
        "failureDomains": [{"topology": {"folder": IS_SET, OPEN: object}, OPEN: object}],
    },
}

SCHEMA: dict[str, Any] = {
    "apiVersion": str,
    "kind": str,
    "metadata": {"name": str, OPEN: object},
    "baseDomain": str,
    "controlPlane": _POOL,
    "arbiter": _POOL,
    "compute": [_POOL],
    "networking": {
        "networkType": str,
        "type": str,
        "machineNetwork": [{"cidr": str}],
        "machineCIDR": str,
        "clusterNetwork": _CLUSTER_NETWORKS,
        "clusterNetworks": _CLUSTER_NETWORKS,
        "serviceNetwork": [str],
        "serviceCIDR": str,
        "clusterNetworkMTU": int,
        "ovnKubernetesConfig": {"ipv4": {"internalJoinSubnet": str, OPEN: object}, OPEN: object},
    },
    "platform": _PLATFORM,
    "proxy": {"httpProxy": str, "httpsProxy": str, "noProxy": str},
    "imageContentSources": [_MIRRORS],
    "imageDigestSources": [_MIRRORS | {"sourcePolicy": str}],
    "pullSecret": str,
    "sshKey": str,
    "additionalTrustBundle": str,
    "additionalTrustBundlePolicy": str,
    "publish": str,
    "fips": bool,
    "credentialsMode": str,
    "bootstrapInPlace": {"installationDisk": str},
    "capabilities": {"baselineCapabilitySet": str, "additionalEnabledCapabilities": [str]},
    "featureSet": str,
    "featureGates": [str],
    "operatorPublishingStrategy": {"apiserver": str, "ingress": str},
    "cpuPartitioningMode": str,
    "osImageStream": str,
    "pki": object,
}

# The lists of mirror sets, which people paste, and the keys that take the same entries.
MIRROR_SET_KEYS = {"imageDigestMirrors": "imageDigestSources", "repositoryDigestMirrors": "imageContentSources"}
