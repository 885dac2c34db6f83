"""The keys of install-config.yaml and their types. Source: pkg/types/installconfig.go and machinepools.go."""

from __future__ import annotations

from typing import Any

# A dict means a mapping with those keys, a list means a list of its item, and `object` is not checked.
_POOL = {
    "name": str,
    "replicas": int,
    "hyperthreading": str,
    "architecture": str,
    "platform": object,
    "fencing": object,
    "diskSetup": object,
    "management": object,
}
_CLUSTER_NETWORKS = [{"cidr": str, "hostPrefix": int, "hostSubnetLength": int}]
_MIRRORS = [{"source": str, "mirrors": [str], "sourcePolicy": str}]
OPEN = "..."  # marks a mapping that may have other keys

CLOUD_PLATFORMS = ("alibabacloud", "aws", "azure", "gcp", "ibmcloud", "powervs")
VIP_PLATFORMS = ("baremetal", "nutanix", "openstack", "ovirt", "powervc", "vsphere")
PLATFORMS = ("none", "external", "libvirt", "kubevirt", *CLOUD_PLATFORMS, *VIP_PLATFORMS)
_PLATFORM = {
    "apiVIP": str,
    "apiVIPs": [str],
    "api_vip": str,
    "api_vips": [str],
    "ingressVIP": str,
    "ingressVIPs": [str],
    "ingress_vip": str,
    "ingress_vips": [str],
    "loadBalancer": {"type": str},
    "cloudName": str,
    "userProvisionedDNS": str,
    OPEN: object,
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
    "platform": dict.fromkeys(PLATFORMS, _PLATFORM),
    "proxy": {"httpProxy": str, "httpsProxy": str, "noProxy": str},
    "imageContentSources": _MIRRORS,
    "imageDigestSources": _MIRRORS,
    "pullSecret": str,
    "sshKey": str,
    "additionalTrustBundle": str,
    "additionalTrustBundlePolicy": str,
    "publish": str,
    "fips": bool,
    "credentialsMode": str,
    "bootstrapInPlace": {"installationDisk": str},
    **dict.fromkeys(
        ("capabilities", "cpuPartitioningMode", "featureGates", "featureSet", "operatorPublishingStrategy"), object
    ),
    "osImageStream": object,
    "pki": object,
}
