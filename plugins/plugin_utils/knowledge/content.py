"""The images and packages that an install fetches.

Source: roles/openshift_facts, openshift_repos and openshift_health_checker of openshift-ansible; for 4.x, the mirror
lists that `oc adm release mirror` and oc-mirror print.
"""

from __future__ import annotations

from typing import NamedTuple

from .releases import Span, since, until

ENTERPRISE = "openshift-enterprise"
# The default of oreg_url, for Origin and for the enterprise product.
IMAGE_PATTERNS = (
    (since("3.11.335"), "quay.io/openshift/origin-", "registry.redhat.io/openshift3/ose-"),
    (Span("3.11"), "docker.io/openshift/origin-", "registry.redhat.io/openshift3/ose-"),
    (Span("3.10"), "docker.io/openshift/origin-", "registry.access.redhat.com/openshift3/ose-"),
    (until("3.9"), "openshift/origin-", "openshift3/ose-"),
)
NODE_IMAGES = ("pod", "haproxy-router", "docker-registry", "deployer")
STATIC_POD_IMAGES = {"node": "node", "master": "control-plane"}
ETCD_VERSIONS = {
    "3.2.22": Span("3.10..3.11.161"),
    "3.2.26": Span("3.11.162..3.11.219"),
    "3.2.28": Span("3.11.220..3.11.439"),
    "3.2.32": since("3.11.440"),
}
ORIGIN_ETCD_REGISTRY, ORIGIN_ETCD, ENTERPRISE_ETCD = "quay.io", "coreos/etcd:v{}", "rhel7/etcd:{}"
RED_HAT_REGISTRY, DOCKER_HUB, DOCKER_HUB_API = "registry.access.redhat.com", "docker.io", "registry-1.docker.io"
PUBLIC_REGISTRIES = (DOCKER_HUB, RED_HAT_REGISTRY, "quay.io", "registry.redhat.io", "registry.ci.openshift.org")
MANIFEST_TYPES = (
    "application/vnd.docker.distribution.manifest.v2+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
    "application/vnd.oci.image.manifest.v1+json",
    "application/vnd.oci.image.index.v1+json",
)


class Product(NamedTuple):
    """Of OpenShift 4. A release image only lists the images that make up the cluster: its payload."""

    releases: tuple[str, ...]  # the usual repository first
    payloads: tuple[str, ...]
    needs_login: bool = False


OCP = Product(
    ("quay.io/openshift-release-dev/ocp-release", "quay.io/openshift-release-dev/ocp-release-nightly"),
    ("quay.io/openshift-release-dev/ocp-v4.0-art-dev", "quay.io/openshift-release-dev/ocp-v5.0-art-dev"),
    needs_login=True,
)
OKD = Product(("quay.io/openshift/okd",), ("quay.io/openshift/okd-content",))
OKD_SCOS = Product(
    ("quay.io/okd/scos-release", "registry.ci.openshift.org/origin/release-scos"), ("quay.io/okd/scos-content",)
)
PRODUCTS = (OCP, OKD, OKD_SCOS)

PACKAGE_PREFIXES = {"origin": "origin", ENTERPRISE: "atomic-openshift"}
# A name that starts with a dash, or is empty, follows the prefix.
RELEASE_PACKAGES = ("", "-node")
OTHER_PACKAGES = {
    "master": ("-clients", "bash-completion", "httpd-tools"),
    "node": (
        *("bind", "ceph-common", "dnsmasq", "docker", "firewalld", "flannel", "glusterfs-fuse", "iptables"),
        *("iptables-services", "iscsi-initiator-utils", "libselinux-python", "nfs-utils", "ntp", "openssl"),
        *("pyparted", "python-httplib2", "PyYAML", "yum-utils"),
    ),
}
ALL_PACKAGES = tuple(
    dict.fromkeys(
        prefix + name if name[:1] in ("", "-") else name
        for prefix in PACKAGE_PREFIXES.values()
        for name in (*RELEASE_PACKAGES, *OTHER_PACKAGES["master"], *OTHER_PACKAGES["node"])
    )
)
ORIGIN_REPOSITORY = "http://mirror.centos.org/centos/7/paas/x86_64/openshift-origin{}/"
ADDS_ORIGIN_REPOSITORY = since("3.4")
EPEL_PACKAGE = "https://dl.fedoraproject.org/pub/epel/epel-release-latest-7.noarch.rpm"
INSTALLS_EPEL = since("3.11.218")
